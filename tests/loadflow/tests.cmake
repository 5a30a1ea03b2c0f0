include("${SOURCE_DIR}/tests/support/gpu_layouts.cmake")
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
  coppice_test_gpu_layouts(loadflow ${on_gpu})
endif()
