set(paths_suite "${BUILD_DIR}/tests/paths/suite")
set(paths_groups interface known large random)
coppice_test(NAME paths.lws ENV STARPU_NCUDA=0 STARPU_SCHED=lws
             COMMAND ${paths_suite} --draws 42 ${paths_groups})
coppice_test(NAME paths.dmdas ENV STARPU_NCUDA=0 STARPU_SCHED=dmdas
             COMMAND ${paths_suite} --draws 14 random)
coppice_test(NAME paths.ranks2 RANKS 2 ENV STARPU_NCUDA=0 STARPU_SCHED=eager
             COMMAND ${paths_suite} --draws 14 large random)
coppice_test(NAME paths.ranks3 RANKS 3 ENV STARPU_NCUDA=0
             COMMAND ${paths_suite} interface known)
coppice_test(NAME paths.ranks4 RANKS 4 ENV STARPU_NCUDA=0
             COMMAND ${paths_suite} --draws 8 random)

if(HAVE_CUDA)
  set(on_gpu ${paths_suite} --gpu --draws 42 ${paths_groups})
  coppice_test(NAME paths.gpu LABELS gpu
               COMMAND ${paths_suite} --gpu --draws 42 cpu_against_cuda ${paths_groups})
  coppice_test(NAME paths.any LABELS gpu ENV COPPICE_PLACE=any STARPU_SCHED=eager
               COMMAND ${on_gpu})
  # One rank has the GPU and the other only cores, and with this placement both have parts.
  coppice_test(NAME paths.gpu.unequal.ranks2 RANKS 2 LABELS gpu ENV COPPICE_PLACE=any
               COMMAND ${on_gpu})
  coppice_test(NAME paths.gpu.shared.ranks2 RANKS 2 LABELS gpu
               ENV COPPICE_SHARE_GPU=1 STARPU_LIMIT_CUDA_MEM=2000 COMMAND ${on_gpu})
  coppice_test(NAME paths.gpu.presented3 LABELS gpu
               ENV "LD_PRELOAD=${BUILD_DIR}/tests/support/.libs/presented_gpus.so"
                   COPPICE_PRESENTED_GPUS=3 STARPU_LIMIT_CUDA_MEM=2000
                   "STARPU_PERF_MODEL_DIR=${BUILD_DIR}/Testing/starpu-presented3"
               COMMAND ${on_gpu})
endif()

set(paths_command env -u STARPU_WATCHDOG_TIMEOUT python3 -B "${SOURCE_DIR}/tests/command/paths.py")
coppice_test(NAME command.paths LABELS command ENV STARPU_NCUDA=0 COMMAND ${paths_command})
if(HAVE_MPI)
  coppice_test(NAME command.paths.3_ranks LABELS command mpi
               ENV "LAUNCHER=${MPIEXEC} -n 3" STARPU_NCPU=1 STARPU_NCUDA=0
               COMMAND ${paths_command} OnAnyRanks)
endif()
