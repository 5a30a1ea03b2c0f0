set(chain_suite "${BUILD_DIR}/tests/chain/suite")
coppice_test(NAME chain.lws ENV STARPU_NCUDA=0 STARPU_SCHED=lws
             COMMAND ${chain_suite} --draws 3000 interface texts random)
coppice_test(NAME chain.dmdas ENV STARPU_NCUDA=0 STARPU_SCHED=dmdas
             COMMAND ${chain_suite} --draws 20 random)
foreach(ranks 2 3 4)
  coppice_test(NAME chain.ranks${ranks} RANKS ${ranks} ENV STARPU_NCUDA=0
               COMMAND ${chain_suite} --draws 10 interface random)
endforeach()

if(HAVE_CUDA)
  set(on_gpu ${chain_suite} --gpu --draws 100 cpu_against_cuda random)
  coppice_test(NAME chain.gpu LABELS gpu
               COMMAND ${chain_suite} --gpu --draws 1000 cpu_against_cuda interface random)
  coppice_test(NAME chain.any LABELS gpu ENV COPPICE_PLACE=any STARPU_SCHED=eager COMMAND ${on_gpu})
  coppice_test(NAME chain.gpu.unequal.ranks2 RANKS 2 LABELS gpu ENV COPPICE_PLACE=any
               COMMAND ${on_gpu})
  coppice_test(NAME chain.gpu.presented3 LABELS gpu
               ENV "LD_PRELOAD=${BUILD_DIR}/tests/support/.libs/presented_gpus.so"
                   COPPICE_PRESENTED_GPUS=3 STARPU_LIMIT_CUDA_MEM=2000
                   "STARPU_PERF_MODEL_DIR=${BUILD_DIR}/Testing/starpu-presented3"
               COMMAND ${on_gpu})
endif()
