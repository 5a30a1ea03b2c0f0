include("${SOURCE_DIR}/tests/indefinite/layouts.cmake")
solver_tests(indefinite 5000 wide_scales loose_ties)

# Only from four ranks on are a tile's turns used by a rank that did not make them.
set(suite indefinite)
solver_test(failure.ranks4 GROUPS --only a_failure_leaves_no_turn_undefined methods RANKS 4)

# The scales of other values feign a small eigenvalue, which must excuse no poor factor.
seed_test(stale_scales random 104860)

# The second scaling finds fewer null pivots than there are, or gives a poorer factor.
seed_test(second_opinion random 311670 518656)

# Only the second scaling shows that b is outside the range.
seed_test(range random 800504)

# Null vectors are small in the rows of their many pivots.
seed_test(many_nulls random 509206 525742)

# In a task graph, x grows along a null vector; or a matrix is not quasi-definite as claimed.
seed_test(straying random 401627 413455)
seed_test(false_claim random 411542 600756 607701)

# The rank, the small elements of a null vector, and a basis of several slabs.
seed_test(wild wild 15517 1332 5034)

# The scales inflate a load far from the null vector; and a task graph meets wild scales.
seed_test(range wild 1506393)
seed_test(wild_graph wild 1517264)
