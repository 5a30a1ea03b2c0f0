coppice_test(NAME bench.scripts LABELS python ENV "BENCHMARK=${BUILD_DIR}/bench/cholesky"
  COMMAND bash "${SOURCE_DIR}/tests/python/run.sh" "${SOURCE_DIR}/bench" scipy
          "${SOURCE_DIR}/tests/bench/scripts.py")
