# The short forms; docs/building.md has the long ones. The watchdog would delay each shutdown.
set(soak env -u STARPU_WATCHDOG_TIMEOUT python3 -B "${SOURCE_DIR}/tests/soak/soak.py"
         "${BUILD_DIR}" "--mpiexec=${MPIEXEC}" --most-ranks 2 --timeout 100)
# glibc counts as in use what its threads' caches hold, and those fill over thousands of rounds.
set(rounds env GLIBC_TUNABLES=glibc.malloc.tcache_count=0 "${BUILD_DIR}/tests/soak/rounds")
coppice_test(NAME soak.schedules TIMEOUT 240 COMMAND ${soak} --cases 48 --batch 2)
coppice_test(NAME soak.rounds ENV STARPU_NCUDA=0 COMMAND ${rounds} --draws 300 rounds)

if(HAVE_CUDA)
  coppice_test(NAME soak.schedules.gpu TIMEOUT 240 LABELS gpu
               COMMAND ${soak} --gpu --cases 120 --batch 10)
  coppice_test(NAME soak.rounds.gpu LABELS gpu COMMAND ${rounds} --gpu --draws 300 rounds)
  # It watches the free memory of the card, which other tests would change.
  set_tests_properties(soak.rounds.gpu PROPERTIES RUN_SERIAL TRUE)
endif()
