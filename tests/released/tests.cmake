set(here "${SOURCE_DIR}/tests/released")

# This one needs no compiler, so a changed example is noticed even where the others are skipped.
coppice_test(NAME released.files LABELS build COMMAND bash "${here}/gather.sh")

function(released_test kind labels)
  coppice_test(NAME released.${kind} INSTALLED LABELS build ${labels} ENV STARPU_NCPU=1
    COMMAND bash "${here}/run.sh" ${kind} ${ARGN})
endfunction()

released_test(c "" ${BLAS_FLAGS})
released_test(cmake "")
released_test(fortran fortran)
released_test(python python "${BUILD_DIR}/Testing/python")
set_tests_properties(released.python PROPERTIES FIXTURES_REQUIRED "installed;python_package")
if(HAVE_MPI)
  released_test(mpi mpi)
endif()
if(HAVE_MPI AND HAVE_CUDA)
  released_test(device "gpu;mpi" ${CUDA_FLAGS})
endif()
