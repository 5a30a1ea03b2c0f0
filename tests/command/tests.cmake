# StarPU's watchdog delays each shutdown by up to a second, and these tests start many processes.
# -B keeps Python's cache out of the source tree.
set(python env -u STARPU_WATCHDOG_TIMEOUT python3 -B)

foreach(script usage solve public_data)
  coppice_test(NAME command.${script} LABELS command
    COMMAND ${python} "${SOURCE_DIR}/tests/command/${script}.py")
endforeach()

if(HAVE_MPI)
  coppice_test(NAME command.ranks LABELS command mpi ENV "MPIEXEC=${MPIEXEC}" STARPU_NCPU=2
    COMMAND ${python} "${SOURCE_DIR}/tests/command/ranks.py")
endif()
