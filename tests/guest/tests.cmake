if(EXISTS "${BUILD_DIR}/tests/guest/openmp")
  set(openmp OMP_PROC_BIND=close OMP_PLACES=threads OMP_WAIT_POLICY=passive OMP_NUM_THREADS=2)
  coppice_test(NAME guest.openmp ENV ${openmp} COMMAND "${BUILD_DIR}/tests/guest/openmp" openmp)
  # LLVM's OpenMP binds each thread when that first calls it. GCC's must not see the setting.
  file(GLOB llvm_openmp /usr/lib/*/libomp.so.5)
  if(llvm_openmp)
    coppice_test(NAME guest.openmp.llvm
                 ENV KMP_AFFINITY=granularity=fine,compact "LD_PRELOAD=${llvm_openmp}"
                 COMMAND "${BUILD_DIR}/tests/guest/openmp" openmp)
  endif()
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
