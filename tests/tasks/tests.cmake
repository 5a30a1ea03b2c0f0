# StarPU's watchdog is off: it delays each shutdown by up to a second.
set(tasks_suite env -u STARPU_WATCHDOG_TIMEOUT "${BUILD_DIR}/tests/tasks/suite" --draws 8)
set(tasks_groups programs parts errors)

coppice_test(NAME tasks.lws ENV STARPU_NCUDA=0
             COMMAND ${tasks_suite} ${tasks_groups} overlap handles pictures)
coppice_test(NAME tasks.dmdas ENV STARPU_NCUDA=0 STARPU_SCHED=dmdas
             COMMAND ${tasks_suite} ${tasks_groups} overlap)
coppice_test(NAME tasks.ranks2 RANKS 2 ENV STARPU_NCUDA=0 STARPU_SCHED=prio
             COMMAND ${tasks_suite} ${tasks_groups} lockstep handles)
coppice_test(NAME tasks.ranks3 RANKS 3 ENV STARPU_NCUDA=0 TEST_MPI_LEVEL=multiple
             COMMAND ${tasks_suite} ${tasks_groups} lockstep overlap pictures)

set(examples env -u STARPU_WATCHDOG_TIMEOUT python3 -B "${SOURCE_DIR}/tests/tasks/examples.py")
if(HAVE_MPI)
  coppice_test(NAME tasks.examples INSTALLED TIMEOUT 240 LABELS mpi ENV STARPU_NCUDA=0
               COMMAND ${examples} OnCores)
endif()

if(HAVE_CUDA)
  include("${SOURCE_DIR}/tests/support/gpu_layouts.cmake")
  coppice_test(NAME tasks.gpu LABELS gpu ENV STARPU_LIMIT_CUDA_MEM=1000
               COMMAND ${tasks_suite} --gpu ${tasks_groups} overlap)
  coppice_test_gpu_layouts(tasks ${tasks_suite} --gpu ${tasks_groups})
  if(HAVE_MPI)
    coppice_test(NAME tasks.examples.gpu INSTALLED TIMEOUT 240 LABELS gpu
                 ENV "PRESENTED_GPUS=${BUILD_DIR}/tests/support/.libs/presented_gpus.so"
                 COMMAND ${examples} OnGpus)
  endif()
endif()

coppice_test(NAME tasks.benchmark ENV STARPU_NCUDA=0 COMMAND "${BUILD_DIR}/bench/tasks" 1)
