if(EXISTS "${BUILD_DIR}/tests/guest/openmp")
  coppice_test(NAME guest.openmp ENV OMP_PROC_BIND=close OMP_PLACES=threads OMP_WAIT_POLICY=passive
               COMMAND "${BUILD_DIR}/tests/guest/openmp" openmp)
endif()
