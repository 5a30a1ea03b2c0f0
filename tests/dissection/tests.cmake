include("${SOURCE_DIR}/tests/support/gpu_layouts.cmake")
set(dissection_suite "${BUILD_DIR}/tests/dissection/suite")
coppice_test(NAME dissection.lws ENV STARPU_NCUDA=0 STARPU_SCHED=lws
             COMMAND ${dissection_suite} --draws 200 same_order separators fill)
coppice_test(NAME dissection.cliffs ENV STARPU_NCUDA=0 COMMAND ${dissection_suite} cliffs work)
coppice_test(NAME dissection.metis ENV STARPU_NCUDA=0 COMMAND ${dissection_suite} metis)
coppice_test(NAME dissection.dmdas ENV STARPU_NCUDA=0 STARPU_SCHED=dmdas STARPU_NCPU=7
             COMMAND ${dissection_suite} --seed 2 same_order)
coppice_test(NAME dissection.ranks3 RANKS 3 ENV STARPU_NCUDA=0 STARPU_SCHED=eager
             COMMAND ${dissection_suite} --seed 3 same_order)

if(HAVE_CUDA)
  set(on_gpu ${dissection_suite} --gpu same_order)
  coppice_test(NAME dissection.gpu LABELS gpu COMMAND ${on_gpu})
  coppice_test_gpu_layouts(dissection ${on_gpu})
endif()
