set(spmv_suite "${BUILD_DIR}/tests/spmv/suite")
set(spmv_groups products conversion)

coppice_test(NAME spmv.lws ENV STARPU_NCUDA=0 COMMAND ${spmv_suite} --draws 80 ${spmv_groups})
coppice_test(NAME spmv.dmdas ENV STARPU_NCUDA=0 STARPU_SCHED=dmdas
             COMMAND ${spmv_suite} --draws 20 products)
coppice_test(NAME spmv.summers ENV STARPU_NCUDA=0 COMMAND ${spmv_suite} summers)
coppice_test(NAME spmv.wide LABELS slow ENV STARPU_NCUDA=0 STARPU_NCPU=1 COMMAND ${spmv_suite} wide)
coppice_test(NAME spmv.large ENV STARPU_NCUDA=0 COMMAND "${BUILD_DIR}/tests/spmv/large" 1e6)
foreach(ranks 2 4)
  coppice_test(NAME spmv.ranks${ranks} RANKS ${ranks} ENV STARPU_NCUDA=0
               COMMAND ${spmv_suite} --draws 20 ${spmv_groups})
endforeach()
foreach(ranks 2 3 4)
  coppice_test(NAME spmv.public.ranks${ranks} RANKS ${ranks} ENV STARPU_NCUDA=0
               COMMAND ${spmv_suite} public)
endforeach()
coppice_test(NAME spmv.benchmark
             COMMAND "${BUILD_DIR}/bench/spmv/spmv" solid3d:6 bordered:70 rmat-shuffled:10:8)

if(HAVE_CUDA)
  coppice_test(NAME spmv.gpu LABELS gpu COMMAND ${spmv_suite} --gpu --draws 120 ${spmv_groups} wide)
  coppice_test(NAME spmv.gpu.any LABELS gpu ENV COPPICE_PLACE=any STARPU_SCHED=eager
               COMMAND ${spmv_suite} --gpu --draws 40 ${spmv_groups})
  coppice_test(NAME spmv.gpu.small_budget LABELS gpu ENV STARPU_LIMIT_CUDA_MEM=48
               COMMAND ${spmv_suite} --gpu --draws 40 products)
  coppice_test(NAME spmv.gpu.shared.ranks2 RANKS 2 LABELS gpu ENV COPPICE_SHARE_GPU=1
               COMMAND ${spmv_suite} --gpu --draws 20 ${spmv_groups})
  set(presented3 "LD_PRELOAD=${BUILD_DIR}/tests/support/.libs/presented_gpus.so"
      COPPICE_PRESENTED_GPUS=3)
  coppice_test(NAME spmv.gpu.presented3 LABELS gpu ENV ${presented3}
               COMMAND ${spmv_suite} --gpu --draws 40 ${spmv_groups})
  coppice_test(NAME spmv.public.gpu LABELS gpu COMMAND ${spmv_suite} --gpu public)
  coppice_test(NAME spmv.public.gpu.presented3 LABELS gpu ENV ${presented3}
               COMMAND ${spmv_suite} --gpu public)
endif()
