set(traversal_suite "${BUILD_DIR}/tests/traversal/suite")
set(traversal_groups interface known random)
coppice_test(NAME traversal.lws ENV STARPU_NCUDA=0 STARPU_SCHED=lws
             COMMAND ${traversal_suite} --draws 21 ${traversal_groups})
coppice_test(NAME traversal.dmdas ENV STARPU_NCUDA=0 STARPU_SCHED=dmdas
             COMMAND ${traversal_suite} --draws 7 random)
coppice_test(NAME traversal.ranks2 RANKS 2 ENV STARPU_NCUDA=0 STARPU_SCHED=eager
             COMMAND ${traversal_suite} --draws 14 random)
coppice_test(NAME traversal.ranks3 RANKS 3 ENV STARPU_NCUDA=0
             COMMAND ${traversal_suite} interface known)
coppice_test(NAME traversal.ranks4 RANKS 4 ENV STARPU_NCUDA=0
             COMMAND ${traversal_suite} --draws 7 random)

if(HAVE_CUDA)
  set(on_gpu ${traversal_suite} --gpu --draws 21 ${traversal_groups})
  coppice_test(NAME traversal.gpu LABELS gpu
               COMMAND ${traversal_suite} --gpu --draws 42 cpu_against_cuda ${traversal_groups})
  coppice_test(NAME traversal.any LABELS gpu ENV COPPICE_PLACE=any STARPU_SCHED=eager
               COMMAND ${on_gpu})
  # One rank has the GPU and the other only cores, and with this placement both have parts.
  coppice_test(NAME traversal.gpu.unequal.ranks2 RANKS 2 LABELS gpu ENV COPPICE_PLACE=any
               COMMAND ${on_gpu})
  coppice_test(NAME traversal.gpu.shared.ranks2 RANKS 2 LABELS gpu
               ENV COPPICE_SHARE_GPU=1 STARPU_LIMIT_CUDA_MEM=2000 COMMAND ${on_gpu})
  coppice_test(NAME traversal.gpu.presented3 LABELS gpu
               ENV "LD_PRELOAD=${BUILD_DIR}/tests/support/.libs/presented_gpus.so"
                   COPPICE_PRESENTED_GPUS=3 STARPU_LIMIT_CUDA_MEM=2000
               COMMAND ${on_gpu})
endif()
