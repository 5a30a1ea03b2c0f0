include("${SOURCE_DIR}/tests/support/gpu_layouts.cmake")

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
  coppice_test(NAME paths.gpu LABELS gpu
               COMMAND ${paths_suite} --gpu --draws 42 cpu_against_cuda ${paths_groups})
  coppice_test_gpu_layouts(paths ${paths_suite} --gpu --draws 42 ${paths_groups})
endif()

set(paths_command env -u STARPU_WATCHDOG_TIMEOUT python3 -B "${SOURCE_DIR}/tests/command/paths.py")
coppice_test(NAME command.paths LABELS command ENV STARPU_NCUDA=0 COMMAND ${paths_command})
if(HAVE_MPI)
  coppice_test(NAME command.paths.3_ranks LABELS command mpi
               ENV "LAUNCHER=${MPIEXEC} -n 3" STARPU_NCPU=1 STARPU_NCUDA=0
               COMMAND ${paths_command} OnAnyRanks)
endif()
