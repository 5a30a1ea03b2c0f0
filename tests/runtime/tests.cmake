include("${SOURCE_DIR}/tests/support/layouts.cmake")

# runtime_test(name GROUPS group... [RANKS count] [ENV NAME=VALUE...])
# StarPU's watchdog is off: it delays each shutdown by up to a second, and these tests make many.
set(runtime_suite env -u STARPU_WATCHDOG_TIMEOUT "${BUILD_DIR}/tests/runtime/suite")
function(runtime_test name)
  cmake_parse_arguments(PARSE_ARGV 1 RUN "" "RANKS" "GROUPS;ENV")
  set(keywords "")
  if(DEFINED RUN_RANKS)
    set(keywords RANKS ${RUN_RANKS})
  endif()
  coppice_test(NAME runtime.${name} ${keywords} TIMEOUT 60 ENV STARPU_NCUDA=0 ${RUN_ENV}
               COMMAND ${runtime_suite} --draws 12 ${RUN_GROUPS})
endfunction()

## One process

foreach(group extents gpu_division shares control_groups contexts joining guest first_run fork
              neighbours settings policies trace calling_thread)
  runtime_test(${group} GROUPS ${group})
endforeach()
foreach(policy lws dmdas)
  runtime_test(graphs.${policy} GROUPS tasks loops collectives failures
               ENV STARPU_SCHED=${policy})
endforeach()

## Several ranks, at MPI_THREAD_SERIALIZED unless stated

set(graph_groups tasks loops transfers collectives failures)
foreach(ranks 2 3)
  runtime_test(graphs.serialized.ranks${ranks} GROUPS ${graph_groups} RANKS ${ranks})
  runtime_test(graphs.multiple.ranks${ranks} GROUPS ${graph_groups} RANKS ${ranks}
               ENV TEST_MPI_LEVEL=multiple STARPU_SCHED=prio)
endforeach()
foreach(group contexts joining guest fork neighbours settings policies trace serialized)
  runtime_test(${group}.ranks2 GROUPS ${group} RANKS 2)
endforeach()
runtime_test(graphs.multiple_send.ranks2 GROUPS ${graph_groups} RANKS 2
             ENV TEST_MPI_LEVEL=multiple STARPU_MPI_THREAD_MULTIPLE_SEND=1)
runtime_test(leads.ranks4 GROUPS leads RANKS 4 ENV ${two_leads})
runtime_test(joining_mpi.ranks2 GROUPS joining_mpi RANKS 2 ENV TEST_MPI_LEVEL=multiple)
runtime_test(plain_init.ranks2 GROUPS plain_init RANKS 2 ENV TEST_MPI_LEVEL=plain)
coppice_test(NAME runtime.outliving_mpi.ranks2 RANKS 2 ENV STARPU_NCUDA=0
             COMMAND "${BUILD_DIR}/tests/runtime/outliving_mpi")
if(HAVE_MPI)
  coppice_test(NAME runtime.launch LABELS mpi
               COMMAND "${SOURCE_DIR}/tests/runtime/launch.sh" "${MPIEXEC}" "${COPPICE}")
endif()

## On the GPU

if(HAVE_CUDA)
  coppice_test(NAME runtime.gpu LABELS gpu COMMAND ${runtime_suite} --gpu gpu)
  # It watches the free memory of the card, which other tests would change.
  set_tests_properties(runtime.gpu runtime.gpu.small PROPERTIES RUN_SERIAL TRUE)
  coppice_test(NAME runtime.gpu.policies LABELS gpu TIMEOUT 240 COMMAND ${runtime_suite} --gpu policies)
  foreach(gpus 0 1)
    coppice_test(NAME runtime.gpu.first_run.ncuda${gpus} LABELS gpu ENV STARPU_NCUDA=${gpus}
                 COMMAND ${runtime_suite} --gpu --only programs_memory_survives* gpu)
  endforeach()

  coppice_test(NAME runtime.gpu.rates LABELS gpu ENV ${presented_gpus} COPPICE_PRESENTED_SLICES=2,16
               COMMAND ${runtime_suite} --gpu rates)
  set_tests_properties(runtime.gpu.rates PROPERTIES RUN_SERIAL TRUE)

  # The current device can change only where there are two.
  coppice_test(NAME runtime.gpu.presented2 LABELS gpu
               ENV ${presented_gpus} COPPICE_PRESENTED_GPUS=2 STARPU_LIMIT_CUDA_MEM=2000
               COMMAND ${runtime_suite} --gpu --only current_device_stays gpu)
  coppice_test(NAME runtime.gpu.presented2.ranks2 RANKS 2 LABELS gpu
               ENV ${presented_gpus} COPPICE_PRESENTED_GPUS=2 STARPU_LIMIT_CUDA_MEM=2000
               COMMAND ${runtime_suite} --gpu --only rank_opens_only* gpu)
  # More GPUs, and then more workers, than StarPU's arrays hold.
  set(solve "${COPPICE}" solve poisson3d:16 --check)
  coppice_test(NAME runtime.gpu.presented18.ranks2 RANKS 2 LABELS gpu
               ENV ${presented_gpus} COPPICE_PRESENTED_GPUS=18 STARPU_LIMIT_CUDA_MEM=500
                   STARPU_NWORKER_PER_CUDA=1
               COMMAND ${solve})
  coppice_test(NAME runtime.gpu.cores256 LABELS gpu
               ENV ${presented_gpus} COPPICE_PRESENTED_GPUS=2 STARPU_LIMIT_CUDA_MEM=2000
                   STARPU_NWORKER_PER_CUDA=16 STARPU_NCPU= "HWLOC_SYNTHETIC=core:256 pu:1"
               COMMAND ${solve})
  # With so little host memory, StarPU-MPI would receive on the GPU.
  coppice_test(NAME runtime.gpu.cuda_aware.ranks2 RANKS 2 LABELS gpu
               ENV ${presented_gpus} COPPICE_PRESENTED_GPUS=2 COPPICE_PRESENTED_CUDA_AWARE_MPI=1
                   STARPU_LIMIT_CUDA_MEM=4000 STARPU_LIMIT_CPU_MEM=2000
               COMMAND ${solve})
endif()
