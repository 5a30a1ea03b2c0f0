set(graph_suite "${BUILD_DIR}/tests/graph/suite")
set(graph_groups building refusals delivery generators)
coppice_test(NAME graph.lws ENV STARPU_NCUDA=0 STARPU_SCHED=lws
             COMMAND ${graph_suite} --draws 28 ${graph_groups} distributions)
coppice_test(NAME graph.dmdas ENV STARPU_NCUDA=0 STARPU_SCHED=dmdas
             COMMAND ${graph_suite} --draws 8 building)
foreach(count 2 3 4)
  set(groups building)
  if(count EQUAL 3)
    set(groups ${graph_groups})
  endif()
  coppice_test(NAME graph.ranks${count} RANKS ${count} ENV STARPU_NCUDA=0
               COMMAND ${graph_suite} --draws 8 ${groups})
endforeach()

if(HAVE_CUDA)
  set(on_gpu ${graph_suite} --gpu --draws 28 ${graph_groups})
  coppice_test(NAME graph.gpu LABELS gpu COMMAND ${on_gpu})
  coppice_test(NAME graph.any LABELS gpu ENV COPPICE_PLACE=any STARPU_SCHED=eager COMMAND ${on_gpu})
  coppice_test(NAME graph.gpu.small_budget LABELS gpu ENV STARPU_LIMIT_CUDA_MEM=100
               COMMAND ${graph_suite} --gpu small_budget)
  # One rank has the GPU and the other only cores.
  coppice_test(NAME graph.gpu.unequal.ranks2 RANKS 2 LABELS gpu COMMAND ${on_gpu})
  coppice_test(NAME graph.gpu.shared.ranks2 RANKS 2 LABELS gpu
               ENV COPPICE_SHARE_GPU=1 STARPU_LIMIT_CUDA_MEM=2000 COMMAND ${on_gpu})
  coppice_test(NAME graph.gpu.presented3 LABELS gpu
               ENV "LD_PRELOAD=${BUILD_DIR}/tests/support/.libs/presented_gpus.so"
                   COPPICE_PRESENTED_GPUS=3 STARPU_LIMIT_CUDA_MEM=2000
               COMMAND ${on_gpu})
endif()

coppice_test(NAME graph.benchmark
             COMMAND "${BUILD_DIR}/bench/graphs" --cpu --arrays --repeat 2 scc/rmat:8 weak/grid:9
                     toposort/dag:8 toposort/shuffled-ring:100)
