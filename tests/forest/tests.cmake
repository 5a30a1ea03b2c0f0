include("${SOURCE_DIR}/tests/support/gpu_layouts.cmake")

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
  coppice_test(NAME forest.gpu LABELS gpu
               COMMAND ${forest_suite} --gpu --draws 42 cpu_against_cuda large ${forest_groups})
  coppice_test(NAME forest.gpu.small_budget LABELS gpu ENV STARPU_LIMIT_CUDA_MEM=32
               COMMAND ${forest_suite} --gpu large)
  coppice_test_gpu_layouts(forest ${forest_suite} --gpu --draws 14 ${forest_groups})
endif()

coppice_test(NAME forest.benchmark
             COMMAND "${BUILD_DIR}/bench/graphs" --cpu --undirected --real --repeat 2 mst/rmat:8
                     mst/shuffled-ring:100)
