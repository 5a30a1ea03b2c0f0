# The schedules are those of real values, whose suites try every policy on every layout.
include("${SOURCE_DIR}/tests/indefinite/layouts.cmake")
set(suite complex)
set(api_groups methods arrays bad_arguments)

solver_test(random GROUPS random DRAWS 300 ENV STARPU_NCPU=2)
solver_test(lws GROUPS ${api_groups} random DRAWS 24 ENV STARPU_SCHED=lws)
solver_test(real GROUPS real_matrices real_pieces real_singular)
solver_test(reproducible GROUPS reproducible DRAWS 1)
solver_test(api.ranks2 GROUPS ${api_groups} DRAWS 6 RANKS 2 ENV STARPU_SCHED=dmda)
foreach(ranks 1 2 3 4)
  solver_test(random.ranks${ranks} GROUPS random DRAWS 12 RANKS ${ranks})
  solver_test(real.ranks${ranks} GROUPS real_matrices RANKS ${ranks})
endforeach()

if(HAVE_CUDA)
  solver_test(gpu.cpu_against_cuda GPU GROUPS cpu_against_cuda)
  solver_test(gpu.api GPU GROUPS ${api_groups} DRAWS 8)
  solver_test(gpu.random GPU GROUPS random DRAWS 200)
  solver_test(gpu.real GPU GROUPS real_matrices real_pieces real_singular)
  solver_test(gpu.eviction GPU GROUPS eviction ENV STARPU_LIMIT_CUDA_MEM=100)
  solver_test(gpu.reproducible GPU GROUPS reproducible DRAWS 1)
  solver_test(any.random GPU GROUPS random DRAWS 40 ENV STARPU_SCHED=eager COPPICE_PLACE=any)
  solver_test(gpu.shared.ranks2 GPU GROUPS random real_matrices DRAWS 12 RANKS 2
              ENV COPPICE_SHARE_GPU=1 STARPU_LIMIT_CUDA_MEM=2000)
  solver_test(gpu.presented3 GPU GROUPS random real_matrices arrays DRAWS 12
              ENV "LD_PRELOAD=${BUILD_DIR}/tests/support/.libs/presented_gpus.so"
                  COPPICE_PRESENTED_GPUS=3 STARPU_LIMIT_CUDA_MEM=2000)
endif()
