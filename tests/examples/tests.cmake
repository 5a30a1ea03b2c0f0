coppice_test(NAME examples.solve COMMAND "${BUILD_DIR}/examples/solve")
coppice_test(NAME examples.chain COMMAND "${BUILD_DIR}/examples/chain")
coppice_test(NAME examples.loadflow COMMAND "${BUILD_DIR}/examples/loadflow")

set(installed bash "${SOURCE_DIR}/tests/examples/installed.sh")
foreach(example pipeline poisson cmake)
  coppice_test(NAME examples.${example} INSTALLED COMMAND ${installed} ${example})
endforeach()
if(HAVE_MPI)
  coppice_test(NAME examples.heat INSTALLED LABELS mpi ENV STARPU_NCPU=1 COMMAND ${installed} heat)
endif()
if(HAVE_MPI AND HAVE_CUDA)
  coppice_test(NAME examples.heat_device INSTALLED LABELS gpu mpi ENV STARPU_NCPU=1
    COMMAND ${installed} heat_device ${CUDA_FLAGS})
  coppice_test(NAME examples.heat_device.prebuilt LABELS gpu
    COMMAND "${BUILD_DIR}/examples/heat_device")
endif()
