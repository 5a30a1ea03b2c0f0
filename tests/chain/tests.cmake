include("${SOURCE_DIR}/tests/support/gpu_layouts.cmake")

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
  coppice_test(NAME chain.gpu LABELS gpu
               COMMAND ${chain_suite} --gpu --draws 1000 cpu_against_cuda interface random)
  coppice_test_gpu_layouts(chain ${chain_suite} --gpu --draws 100 cpu_against_cuda random)
endif()
