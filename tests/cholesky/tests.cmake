include("${SOURCE_DIR}/tests/support/layouts.cmake")
set(suite "${BUILD_DIR}/tests/cholesky/suite")
set(policies eager lws prio dmda dmdas)
set(singular_groups singular separate_parts ill_conditioned)
set(api_groups known_faults refactoring bad_matrices bad_arguments vectors unusual_systems)

# cholesky_test(name GROUPS group... [DRAWS count] [GPU] [RANKS count] [ENV NAME=VALUE...])
# Each test starts at a seed of its own, so that together they draw many different inputs.
function(cholesky_test name)
  cmake_parse_arguments(PARSE_ARGV 1 RUN "GPU" "DRAWS;RANKS" "GROUPS;ENV")
  string(MD5 digest "${name}")
  string(SUBSTRING "${digest}" 0 4 digest)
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
  coppice_test(NAME cholesky.${name} ${keywords} ENV ${RUN_ENV}
               COMMAND "${suite}" ${arguments} ${RUN_GROUPS})
endfunction()

## On cores

cholesky_test(api GROUPS ${api_groups})
cholesky_test(singular GROUPS ${singular_groups} DRAWS 200)
cholesky_test(race GROUPS race)
cholesky_test(host_memory GROUPS host_memory)
cholesky_test(reproducible GROUPS reproducible)
coppice_test(NAME cholesky.blas_threads ENV STARPU_NCUDA=0
             COMMAND "${BUILD_DIR}/tests/cholesky/blas_threads" blas_threads)
set(symbolic env -u STARPU_WATCHDOG_TIMEOUT "${BUILD_DIR}/tests/cholesky/symbolic")
coppice_test(NAME cholesky.symbolic ENV STARPU_NCUDA=0
             COMMAND ${symbolic} --draws 96 trees large teams dealing)
set(matching env -u STARPU_WATCHDOG_TIMEOUT "${BUILD_DIR}/tests/cholesky/matching")
coppice_test(NAME cholesky.matching ENV STARPU_NCUDA=0 COMMAND ${matching} --draws 48 matching)
coppice_test(NAME cholesky.matching.faults ENV STARPU_NCUDA=0
             COMMAND ${matching} --draws 1000 faults)
foreach(policy IN LISTS policies)
  cholesky_test(random.${policy} GROUPS random refactoring DRAWS 21 ENV STARPU_SCHED=${policy})
  cholesky_test(real.${policy} GROUPS real_matrices ENV STARPU_SCHED=${policy})
endforeach()

## On the cores of several ranks

# Oversubscribed ranks are slow, so each count takes two policies, and all five are covered.
set(policies_on_2_ranks eager dmda)
set(policies_on_3_ranks prio dmdas)
set(policies_on_4_ranks lws dmdas)
foreach(ranks 2 3 4)
  foreach(policy IN LISTS policies_on_${ranks}_ranks)
    set(layout RANKS ${ranks} ENV STARPU_SCHED=${policy})
    cholesky_test(random.${policy}.ranks${ranks} GROUPS random DRAWS 7 ${layout})
    cholesky_test(real.${policy}.ranks${ranks} GROUPS real_matrices ${layout})
  endforeach()
  cholesky_test(layouts.ranks${ranks} GROUPS ranks RANKS ${ranks})
endforeach()
cholesky_test(random.ranks1 GROUPS random DRAWS 7 RANKS 1)
cholesky_test(api.ranks3 GROUPS ${api_groups} host_memory DRAWS 6 RANKS 3)
coppice_test(NAME cholesky.symbolic.ranks2 RANKS 2 ENV STARPU_NCUDA=0 STARPU_NCPU=2
             COMMAND ${symbolic} --seed 100 large)
# It checks the matching on every rank, so each must lead itself, as unbound ones do.
coppice_test(NAME cholesky.matching.ranks3 RANKS 3
             ENV STARPU_NCUDA=0 STARPU_NCPU=1 STARPU_WORKERS_NOBIND=1
             COMMAND ${matching} --seed 100 --draws 24 matching faults)
foreach(group IN LISTS singular_groups)
  cholesky_test(${group}.ranks2 GROUPS ${group} DRAWS 24 RANKS 2)
endforeach()
cholesky_test(random.two_leads.ranks4 GROUPS random DRAWS 7 RANKS 4 ENV ${two_leads})
cholesky_test(separate_parts.ranks3 GROUPS separate_parts RANKS 3)
cholesky_test(reproducible.ranks2 GROUPS reproducible RANKS 2)
if(HAVE_MPI)
  coppice_test(NAME cholesky.two_hosts LABELS mpi ENV STARPU_NCUDA=0 STARPU_NCPU=2
               COMMAND "${SOURCE_DIR}/tests/cholesky/two_hosts.sh" "${MPIEXEC}" "${COPPICE}")
endif()

## The benchmark, on a problem too small to mean anything

set(benchmark "${BUILD_DIR}/bench/cholesky" --cpu --repeat 1 --rhs 2 poisson3d:10)
coppice_test(NAME cholesky.benchmark COMMAND ${benchmark})
coppice_test(NAME cholesky.benchmark.ranks2 RANKS 2 COMMAND ${benchmark})

## On the GPU

if(HAVE_CUDA)
  cholesky_test(gpu.cpu_against_cuda GPU GROUPS cpu_against_cuda)
  cholesky_test(gpu.api GPU GROUPS ${api_groups} device_arrays DRAWS 12)
  cholesky_test(gpu.singular GPU GROUPS ${singular_groups} DRAWS 200)
  cholesky_test(any.singular GPU GROUPS ${singular_groups} unusual_systems DRAWS 18
                ENV COPPICE_PLACE=any)
  cholesky_test(gpu.eviction GPU GROUPS eviction ENV STARPU_LIMIT_CUDA_MEM=100)
  cholesky_test(gpu.reproducible GPU GROUPS reproducible)
  cholesky_test(any.race GPU GROUPS race ENV COPPICE_PLACE=any)
  foreach(policy IN LISTS policies)
    set(gpu STARPU_SCHED=${policy})
    set(any STARPU_SCHED=${policy} COPPICE_PLACE=any)
    foreach(place gpu any)
      cholesky_test(${place}.random.${policy} GPU GROUPS random DRAWS 14 ENV ${${place}})
      cholesky_test(${place}.real.${policy} GPU GROUPS real_matrices ENV ${${place}})
    endforeach()
  endforeach()

  # One rank has the GPU and the other only cores.
  cholesky_test(gpu.unequal.ranks2 GPU GROUPS random refactoring DRAWS 7 RANKS 2)
  # The same, with the cores given as much of the work as the GPU.
  cholesky_test(any.unequal.ranks2 GPU GROUPS random refactoring DRAWS 7 RANKS 2
                ENV COPPICE_PLACE=any)
  # The GPU's rank leads, and a given ordering is on the other.
  coppice_test(NAME cholesky.gpu.second_leads.ranks2 RANKS 2 LABELS gpu
               COMMAND bash -c [[((OMPI_COMM_WORLD_RANK + PMI_RANK)) || export STARPU_NCUDA=0
                                 exec "$@"]] - "${suite}" --gpu --draws 14 random)
  foreach(policy dmdas eager)
    cholesky_test(gpu.weak.${policy} GPU GROUPS random real_matrices refactoring DRAWS 7
                  ENV ${weak_gpu} STARPU_SCHED=${policy})
  endforeach()
  cholesky_test(gpu.slices GPU GROUPS random real_matrices refactoring DRAWS 7
                ENV ${unequal_gpus})
  foreach(count 2 4)
    cholesky_test(gpu.shared.ranks${count} GPU GROUPS random ranks DRAWS 7 RANKS ${count}
                  ENV COPPICE_SHARE_GPU=1 STARPU_LIMIT_CUDA_MEM=2000)
    cholesky_test(gpu.presented${count} GPU DRAWS 7
                  GROUPS cpu_against_cuda random refactoring ${singular_groups} unusual_systems
                  ENV "LD_PRELOAD=${BUILD_DIR}/tests/support/.libs/presented_gpus.so"
                      COPPICE_PRESENTED_GPUS=${count} STARPU_LIMIT_CUDA_MEM=2000)
  endforeach()
endif()
