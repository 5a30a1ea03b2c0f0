include("${SOURCE_DIR}/tests/indefinite/layouts.cmake")
solver_tests(indefinite 5000 wide_scales loose_ties)

# Only from four ranks on are a tile's turns used by a rank that did not make them.
set(suite indefinite)
solver_test(failure.ranks4 GROUPS --only a_failure_leaves_no_turn_undefined methods RANKS 4)

# The scales of other values feign a small eigenvalue here, which must excuse no poor factor.
coppice_test(NAME indefinite.stale_scales ENV STARPU_NCUDA=0
             COMMAND "${BUILD_DIR}/tests/indefinite/suite" --seed 104860 --draws 1 random)

# The second scaling finds fewer null pivots than there are.
coppice_test(NAME indefinite.second_opinion ENV STARPU_NCUDA=0 STARPU_NCPU=1
             COMMAND "${BUILD_DIR}/tests/indefinite/suite" --seed 311670 --draws 1 random)
