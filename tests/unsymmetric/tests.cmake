include("${SOURCE_DIR}/tests/indefinite/layouts.cmake")
solver_tests(unsymmetric 3000)
