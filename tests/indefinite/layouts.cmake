# Where the suite of a factorisation runs. It has the groups that tests/indefinite/groups.h names.

include("${SOURCE_DIR}/tests/support/layouts.cmake")

# solver_test(name GROUPS group... [DRAWS count] [GPU] [RANKS count] [ENV NAME=VALUE...])
# Each test starts at a seed of its own, so that together they draw many different inputs.
function(solver_test name)
  cmake_parse_arguments(PARSE_ARGV 1 RUN "GPU" "DRAWS;RANKS" "GROUPS;ENV")
  string(MD5 digest "${name}")
  string(SUBSTRING "${digest}" 0 5 digest)
  math(EXPR seed "0x${digest}")
  set(arguments --seed ${seed})
  set(keywords "")
  if(DEFINED RUN_DRAWS)
    list(APPEND arguments --draws ${RUN_DRAWS})
  endif()
  if(DEFINED RUN_RANKS)
    list(APPEND keywords RANKS ${RUN_RANKS})
  endif()
  if(RUN_GPU)
    list(APPEND arguments --gpu)
    list(APPEND keywords LABELS gpu)
  else()
    list(APPEND RUN_ENV STARPU_NCUDA=0)
  endif()
  coppice_test(NAME ${suite}.${name} TIMEOUT 240 ${keywords} ENV ${RUN_ENV}
               COMMAND "${BUILD_DIR}/tests/${suite}/suite" ${arguments} ${RUN_GROUPS})
endfunction()

# seed_test(name group seed...)
function(seed_test name group)
  foreach(seed IN LISTS ARGN)
    coppice_test(NAME ${suite}.${name}.${seed} ENV STARPU_NCUDA=0 STARPU_NCPU=1
                 COMMAND "${BUILD_DIR}/tests/${suite}/suite" --seed ${seed} --draws 1 ${group})
  endforeach()
endfunction()

# solver_tests(suite draws [further group of the API...])
function(solver_tests suite draws)
  set(policies eager lws prio dmda dmdas)
  set(api_groups methods refactoring singular bad_arguments ${ARGN})

  ## On cores

  coppice_test(NAME ${suite}.random TIMEOUT 400 ENV STARPU_NCUDA=0 STARPU_NCPU=2
               COMMAND "${BUILD_DIR}/tests/${suite}/suite" --draws ${draws} random)
  solver_test(api GROUPS ${api_groups} overlap)
  solver_test(real GROUPS real_matrices real_pieces)
  solver_test(reproducible GROUPS reproducible)
  foreach(policy IN LISTS policies)
    solver_test(random.${policy} GROUPS random DRAWS 100 ENV STARPU_SCHED=${policy})
  endforeach()

  ## On the cores of several ranks

  # Oversubscribed ranks are slow, so each count takes one policy.
  set(policy_on_1_ranks lws)
  set(policy_on_2_ranks eager)
  set(policy_on_3_ranks prio)
  set(policy_on_4_ranks dmdas)
  foreach(ranks 1 2 3 4)
    set(layout RANKS ${ranks} ENV STARPU_SCHED=${policy_on_${ranks}_ranks})
    solver_test(random.ranks${ranks} GROUPS random DRAWS 26 ${layout})
    solver_test(real.ranks${ranks} GROUPS real_matrices ${layout})
  endforeach()
  solver_test(api.ranks2 GROUPS ${api_groups} overlap DRAWS 2 RANKS 2
              ENV STARPU_SCHED=dmda TEST_MPI_LEVEL=multiple)
  solver_test(random.two_leads.ranks4 GROUPS random DRAWS 13 RANKS 4 ENV ${two_leads})
  solver_test(reproducible.ranks2 GROUPS reproducible DRAWS 1 RANKS 2)

  ## On the GPU

  if(HAVE_CUDA)
    solver_test(gpu.cpu_against_cuda GPU GROUPS cpu_against_cuda)
    solver_test(gpu.api GPU GROUPS ${api_groups} overlap ENV STARPU_LIMIT_CUDA_MEM=2000)
    solver_test(gpu.random GPU GROUPS random DRAWS 700)
    solver_test(gpu.real GPU GROUPS real_matrices real_pieces)
    solver_test(any.real GPU GROUPS real_matrices real_pieces ENV COPPICE_PLACE=any)
    solver_test(gpu.eviction GPU GROUPS eviction ENV STARPU_LIMIT_CUDA_MEM=100)
    solver_test(gpu.reproducible GPU GROUPS reproducible)
    foreach(policy IN LISTS policies)
      solver_test(gpu.random.${policy} GPU GROUPS random DRAWS 52 ENV STARPU_SCHED=${policy})
      solver_test(any.random.${policy} GPU GROUPS random DRAWS 52
                  ENV STARPU_SCHED=${policy} COPPICE_PLACE=any)
    endforeach()

    # One rank has the GPU and the other only cores, and with this placement both have a share.
    solver_test(any.unequal.ranks2 GPU GROUPS random real_matrices DRAWS 26 RANKS 2
                ENV COPPICE_PLACE=any)
    solver_test(gpu.weak GPU GROUPS random real_matrices DRAWS 13 ENV ${weak_gpu})
    foreach(count 2 4)
      solver_test(gpu.shared.ranks${count} GPU GROUPS random DRAWS 13 RANKS ${count}
                  ENV COPPICE_SHARE_GPU=1 STARPU_LIMIT_CUDA_MEM=2000)
      solver_test(gpu.presented${count} GPU DRAWS 12
                  GROUPS cpu_against_cuda random real_matrices ${api_groups}
                  ENV "LD_PRELOAD=${BUILD_DIR}/tests/support/.libs/presented_gpus.so"
                      COPPICE_PRESENTED_GPUS=${count} STARPU_LIMIT_CUDA_MEM=2000)
    endforeach()
  endif()
endfunction()
