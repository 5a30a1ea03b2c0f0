coppice_test(NAME examples.solve COMMAND "${BUILD_DIR}/examples/solve")
coppice_test(NAME examples.chain COMMAND "${BUILD_DIR}/examples/chain")
coppice_test(NAME examples.loadflow COMMAND "${BUILD_DIR}/examples/loadflow")
