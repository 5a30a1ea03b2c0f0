set(launcher_if_any "")
if(HAVE_MPI)
  set(launcher_if_any "${MPIEXEC}")
endif()
# The watchdog would delay each shutdown.
coppice_test(NAME manual TIMEOUT 300 LABELS command
  ENV STARPU_NCUDA=0 STARPU_NCPU=1 "MPIEXEC=${launcher_if_any}" "CALLS=${BUILD_DIR}/tests/manual/calls"
  COMMAND env -u STARPU_WATCHDOG_TIMEOUT python3 -B "${SOURCE_DIR}/tests/manual/pages.py")
