if(EXISTS "${BUILD_DIR}/tests/guest/openmp")
  set(openmp OMP_PROC_BIND=close OMP_PLACES=cores OMP_WAIT_POLICY=passive OMP_NUM_THREADS=2)
  coppice_test(NAME guest.openmp ENV ${openmp} COMMAND "${BUILD_DIR}/tests/guest/openmp" openmp)
  # Where Debian and Ubuntu put libopenblas0-openmp.
  file(GLOB openmp_blas /usr/lib/*/openblas-openmp)
  if(openmp_blas)
    coppice_test(NAME guest.openmp.blas ENV ${openmp} "LD_LIBRARY_PATH=${openmp_blas}"
                 COMMAND "${BUILD_DIR}/tests/guest/openmp" openmp)
  endif()
endif()

if(HAVE_CUDA)
  coppice_test(NAME guest.mock_cuda ENV STARPU_NCUDA=0
               COMMAND "${BUILD_DIR}/tests/guest/mock_cuda" mock_cuda)
endif()
