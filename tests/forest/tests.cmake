set(forest_suite "${BUILD_DIR}/tests/forest/suite")
set(forest_groups interface known random)
coppice_test(NAME forest.lws ENV STARPU_NCUDA=0 STARPU_SCHED=lws
             COMMAND ${forest_suite} --draws 42 large ${forest_groups})
coppice_test(NAME forest.dmdas ENV STARPU_NCUDA=0 STARPU_SCHED=dmdas
             COMMAND ${forest_suite} --draws 14 random)
coppice_test(NAME forest.ranks2 RANKS 2 ENV STARPU_NCUDA=0 STARPU_SCHED=eager
             COMMAND ${forest_suite} --draws 7 random large)
coppice_test(NAME forest.ranks3 RANKS 3 ENV STARPU_NCUDA=0
             COMMAND ${forest_suite} interface known)
coppice_test(NAME forest.ranks4 RANKS 4 ENV STARPU_NCUDA=0
             COMMAND ${forest_suite} --draws 7 random)

if(HAVE_CUDA)
  set(on_gpu ${forest_suite} --gpu --draws 14 ${forest_groups})
  coppice_test(NAME forest.gpu LABELS gpu
               COMMAND ${forest_suite} --gpu --draws 42 cpu_against_cuda large ${forest_groups})
  coppice_test(NAME forest.any LABELS gpu ENV COPPICE_PLACE=any STARPU_SCHED=eager
               COMMAND ${on_gpu})
  coppice_test(NAME forest.gpu.small_budget LABELS gpu ENV STARPU_LIMIT_CUDA_MEM=32
               COMMAND ${forest_suite} --gpu large)
  # One rank has the GPU and the other only cores, and with this placement both have parts.
  coppice_test(NAME forest.gpu.unequal.ranks2 RANKS 2 LABELS gpu ENV COPPICE_PLACE=any
               COMMAND ${on_gpu})
  coppice_test(NAME forest.gpu.shared.ranks2 RANKS 2 LABELS gpu
               ENV COPPICE_SHARE_GPU=1 STARPU_LIMIT_CUDA_MEM=2000 COMMAND ${on_gpu})
  coppice_test(NAME forest.gpu.presented3 LABELS gpu
               ENV "LD_PRELOAD=${BUILD_DIR}/tests/support/.libs/presented_gpus.so"
                   COPPICE_PRESENTED_GPUS=3 STARPU_LIMIT_CUDA_MEM=2000
                   "STARPU_PERF_MODEL_DIR=${BUILD_DIR}/Testing/starpu-presented3"
               COMMAND ${on_gpu})
endif()

coppice_test(NAME forest.benchmark
             COMMAND "${BUILD_DIR}/bench/graphs" --cpu --undirected --real --repeat 2 mst/rmat:8
                     mst/shuffled-ring:100)
