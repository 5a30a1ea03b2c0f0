include("${SOURCE_DIR}/tests/indefinite/layouts.cmake")
set(suite mixed)

solver_test(api GROUPS serving large doubts)
solver_test(random GROUPS random DRAWS 900 ENV STARPU_NCPU=2)
solver_test(lws GROUPS serving doubts random DRAWS 60 ENV STARPU_SCHED=lws COPPICE_TASKS_ONLY=1)
solver_test(ranks2 GROUPS serving doubts random DRAWS 12 RANKS 2)

if(HAVE_CUDA)
  solver_test(gpu.api GPU GROUPS serving large doubts)
  solver_test(gpu.random GPU GROUPS random DRAWS 300)
  solver_test(gpu.budget GPU GROUPS budget ENV STARPU_LIMIT_CUDA_MEM=100)
  solver_test(gpu.shared.ranks2 GPU GROUPS serving doubts RANKS 2
              ENV COPPICE_SHARE_GPU=1 STARPU_LIMIT_CUDA_MEM=2000)
  solver_test(gpu.presented3 GPU GROUPS serving large
              ENV ${presented_gpus} COPPICE_PRESENTED_GPUS=3 STARPU_LIMIT_CUDA_MEM=2000)
  solver_test(gpu.weak GPU GROUPS serving large ENV ${weak_gpu})
endif()
