coppice_test(NAME indefinite.random TIMEOUT 400 ENV STARPU_NCUDA=0 STARPU_NCPU=2
             COMMAND "${BUILD_DIR}/tests/indefinite/suite" --draws 5000 random)
