set(cg_suite "${BUILD_DIR}/tests/cg/suite" --draws 6)
foreach(policy lws dmdas)
  coppice_test(NAME cg.${policy} ENV STARPU_NCUDA=0 STARPU_SCHED=${policy} COMMAND ${cg_suite} cg)
endforeach()
coppice_test(NAME cg.ranks3 RANKS 3 ENV STARPU_NCUDA=0 COMMAND ${cg_suite} cg)
coppice_test(NAME cg.command COMMAND "${COPPICE}" solve poisson3d:12 --method cg --check)
if(HAVE_CUDA)
  coppice_test(NAME cg.gpu LABELS gpu COMMAND ${cg_suite} --gpu cg)
  coppice_test(NAME cg.any LABELS gpu ENV COPPICE_PLACE=any STARPU_SCHED=eager
               COMMAND ${cg_suite} --gpu cg)
  coppice_test(NAME cg.gpu.shared.ranks2 RANKS 2 LABELS gpu ENV COPPICE_SHARE_GPU=1
               COMMAND ${cg_suite} --gpu cg)
  coppice_test(NAME cg.gpu.presented2 LABELS gpu
               ENV "LD_PRELOAD=${BUILD_DIR}/tests/support/.libs/presented_gpus.so"
                   COPPICE_PRESENTED_GPUS=2
               COMMAND ${cg_suite} --gpu cg)
endif()
