foreach(method cg gmres)
  set(suite "${BUILD_DIR}/tests/cg/suite" --draws 6)
  set(groups ${method} ${method}_systems ${method}_functions ${method}_complex)
  foreach(policy lws dmdas)
    coppice_test(NAME ${method}.${policy} ENV STARPU_NCUDA=0 STARPU_SCHED=${policy}
                 COMMAND ${suite} ${groups})
  endforeach()
  coppice_test(NAME ${method}.ranks2 RANKS 2 ENV STARPU_NCUDA=0 STARPU_SCHED=eager
               COMMAND ${suite} ${method}_functions)
  coppice_test(NAME ${method}.ranks3 RANKS 3 ENV STARPU_NCUDA=0 COMMAND ${suite} ${groups})
  if(HAVE_CUDA)
    # Each iteration waits for the card, so tests that share it slow each other tenfold.
    set(on_gpu LABELS gpu TIMEOUT 400)
    set(few_draws "${BUILD_DIR}/tests/cg/suite" --draws 2 --gpu ${groups})
    coppice_test(NAME ${method}.gpu ${on_gpu} COMMAND ${suite} --gpu ${groups})
    coppice_test(NAME ${method}.any ${on_gpu} ENV COPPICE_PLACE=any STARPU_SCHED=eager
                 COMMAND ${few_draws})
    coppice_test(NAME ${method}.gpu.shared.ranks2 RANKS 2 ${on_gpu} ENV COPPICE_SHARE_GPU=1
                 COMMAND ${few_draws})
    coppice_test(NAME ${method}.gpu.presented2 ${on_gpu}
                 ENV "LD_PRELOAD=${BUILD_DIR}/tests/support/.libs/presented_gpus.so"
                     COPPICE_PRESENTED_GPUS=2
                 COMMAND ${few_draws})
  endif()
endforeach()
coppice_test(NAME cg.command COMMAND "${COPPICE}" solve poisson3d:12 --method cg --check)

# The watchdog would delay each shutdown.
set(cg_faults env -u STARPU_WATCHDOG_TIMEOUT "${BUILD_DIR}/tests/cg/faults")
coppice_test(NAME gmres.faults ENV STARPU_NCUDA=0 COMMAND ${cg_faults} --draws 100 faults)
coppice_test(NAME gmres.faults.ranks2 RANKS 2 ENV STARPU_NCUDA=0 STARPU_NCPU=1
             COMMAND ${cg_faults} --draws 3 faults)
