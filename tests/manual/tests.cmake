set(pages "${SOURCE_DIR}/tests/manual/pages.py")
set(launcher_if_any "")
if(HAVE_MPI)
  set(launcher_if_any "${MPIEXEC}")
endif()
# The watchdog would delay each shutdown.
set(unwatched env -u STARPU_WATCHDOG_TIMEOUT)
coppice_test(NAME manual TIMEOUT 300 LABELS command
  ENV STARPU_NCUDA=0 STARPU_NCPU=1 "MPIEXEC=${launcher_if_any}" "CALLS=${BUILD_DIR}/tests/manual/calls"
  COMMAND ${unwatched} python3 -B "${pages}" Reading Running)

coppice_test(NAME manual.first_program INSTALLED COMMAND python3 -B "${pages}" FirstProgram)

coppice_test(NAME manual.python INSTALLED TIMEOUT 300 LABELS python ENV STARPU_NCUDA=0 STARPU_NCPU=1
  COMMAND ${unwatched} bash "${SOURCE_DIR}/tests/python/run.sh" "${BUILD_DIR}/Testing/python" scipy
          "${pages}" Python)
set_tests_properties(manual.python PROPERTIES FIXTURES_REQUIRED "installed;python_package")
