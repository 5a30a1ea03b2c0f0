# The short forms; docs/building.md has the long ones. The watchdog would delay each shutdown.
set(faults_suite env -u STARPU_WATCHDOG_TIMEOUT "${BUILD_DIR}/tests/faults/suite")
set(faults_groups runtime solvers indefinite graphs others graph_files)
coppice_test(NAME faults.lws TIMEOUT 240 ENV STARPU_NCUDA=0
             COMMAND ${faults_suite} --draws 20 ${faults_groups} files)
coppice_test(NAME faults.ranks2 RANKS 2 TIMEOUT 400 ENV STARPU_NCUDA=0 STARPU_NCPU=1
             COMMAND ${faults_suite} --draws 2 ${faults_groups})
coppice_test(NAME faults.starvation ENV STARPU_NCUDA=0 COPPICE_TASKS_ONLY=1
             COMMAND sh -c "ulimit -c 0 && \"$0\" starvation 2>&1 | grep 'out of host memory: a task'"
                     "${BUILD_DIR}/tests/faults/suite")
coppice_test(NAME faults.limits TIMEOUT 240
             COMMAND env -u STARPU_WATCHDOG_TIMEOUT python3 -B "${SOURCE_DIR}/tests/faults/limits.py")

if(HAVE_CUDA)
  coppice_test(NAME faults.full_gpu LABELS gpu
               COMMAND "${BUILD_DIR}/tests/faults/full_gpu" --gpu full_gpu)
  # It takes the whole card.
  set_tests_properties(faults.full_gpu PROPERTIES RUN_SERIAL TRUE)
endif()
