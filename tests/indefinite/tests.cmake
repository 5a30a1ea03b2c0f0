include("${SOURCE_DIR}/tests/indefinite/layouts.cmake")
solver_tests(indefinite 5000)

# Only from four ranks on are a tile's turns used by a rank that did not make them.
set(suite indefinite)
solver_test(failure.ranks4 GROUPS --only a_failure_leaves_no_turn_undefined methods RANKS 4)
