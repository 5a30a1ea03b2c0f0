include("${SOURCE_DIR}/tests/indefinite/layouts.cmake")
solver_tests(indefinite 5000)
