# StarPU's watchdog delays each shutdown by up to a second, and these tests start many processes.
# -B keeps Python's cache out of the source tree.
set(python env -u STARPU_WATCHDOG_TIMEOUT python3 -B)

foreach(script usage solve spmv public_data public_products)
  coppice_test(NAME command.${script} LABELS command
    COMMAND ${python} "${SOURCE_DIR}/tests/command/${script}.py")
endforeach()

coppice_test(NAME command.products TIMEOUT 60 LABELS command
  COMMAND "${BUILD_DIR}/tests/command/products")

if(HAVE_MPI)
  coppice_test(NAME command.ranks LABELS command mpi ENV "MPIEXEC=${MPIEXEC}" STARPU_NCPU=2
    COMMAND ${python} "${SOURCE_DIR}/tests/command/ranks.py")
  foreach(script spmv public_products)
    coppice_test(NAME command.${script}.3_ranks LABELS command mpi
      ENV "LAUNCHER=${MPIEXEC} -n 3" STARPU_NCPU=1
      COMMAND ${python} "${SOURCE_DIR}/tests/command/${script}.py")
  endforeach()
endif()
