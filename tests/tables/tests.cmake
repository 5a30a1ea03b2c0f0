coppice_test(NAME tables.random LABELS formats ENV STARPU_NCUDA=0
  COMMAND "${BUILD_DIR}/tests/tables/suite" random)
