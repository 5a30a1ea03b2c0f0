coppice_test(NAME examples.solve COMMAND "${BUILD_DIR}/examples/solve")
