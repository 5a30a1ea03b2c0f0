set(loadflow_suite "${BUILD_DIR}/tests/loadflow/suite")
coppice_test(NAME loadflow.lws ENV STARPU_NCUDA=0 STARPU_SCHED=lws
             COMMAND ${loadflow_suite} --draws 200 cases scenario_files interface generators
                     random)
coppice_test(NAME loadflow.dmdas ENV STARPU_NCUDA=0 STARPU_SCHED=dmdas
             COMMAND ${loadflow_suite} --draws 16 random)
foreach(ranks 2 3 4)
  coppice_test(NAME loadflow.ranks${ranks} RANKS ${ranks} ENV STARPU_NCUDA=0
               COMMAND ${loadflow_suite} --draws 8 interface random)
endforeach()

if(HAVE_CUDA)
  set(on_gpu ${loadflow_suite} --gpu --draws 48 interface random)
  coppice_test(NAME loadflow.gpu LABELS gpu
               COMMAND ${loadflow_suite} --gpu --draws 200 interface random)
  coppice_test(NAME loadflow.any LABELS gpu ENV COPPICE_PLACE=any STARPU_SCHED=eager
               COMMAND ${on_gpu})
  coppice_test(NAME loadflow.gpu.unequal.ranks2 RANKS 2 LABELS gpu ENV COPPICE_PLACE=any
               COMMAND ${on_gpu})
  coppice_test(NAME loadflow.gpu.presented3 LABELS gpu
               ENV "LD_PRELOAD=${BUILD_DIR}/tests/support/.libs/presented_gpus.so"
                   COPPICE_PRESENTED_GPUS=3 STARPU_LIMIT_CUDA_MEM=2000
               COMMAND ${on_gpu})
endif()
