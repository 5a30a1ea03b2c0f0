# StarPU's watchdog delays each shutdown by up to a second, and these tests start many processes.
# -B keeps Python's cache out of the source tree.
set(python env -u STARPU_WATCHDOG_TIMEOUT python3 -B)

foreach(script usage solve spmv chain public_data public_products)
  coppice_test(NAME command.${script} LABELS command
    COMMAND ${python} "${SOURCE_DIR}/tests/command/${script}.py")
endforeach()

foreach(script ordinary_files table_options)
  coppice_test(NAME command.${script} LABELS command ENV STARPU_NCUDA=0
    COMMAND ${python} "${SOURCE_DIR}/tests/command/${script}.py")
endforeach()

coppice_test(NAME command.limits LABELS command ENV STARPU_NCUDA=0 STARPU_NCPU=1
  COMMAND ${python} "${SOURCE_DIR}/tests/command/limits.py")

set(launcher_if_any "")
if(HAVE_MPI)
  set(launcher_if_any "${MPIEXEC}")
endif()
# A sanitizer's runtime would insist on being loaded before the preloaded library.
coppice_test(NAME command.outputs TIMEOUT 180 LABELS command
  ENV STARPU_NCUDA=0 STARPU_NCPU=1 "MPIEXEC=${launcher_if_any}"
      "NO_UNNAMED_FILES=${BUILD_DIR}/tests/command/.libs/no_unnamed_files.so"
      "ASAN_OPTIONS=$ENV{ASAN_OPTIONS}:verify_asan_link_order=0"
  COMMAND ${python} "${SOURCE_DIR}/tests/command/outputs.py")

coppice_test(NAME command.products TIMEOUT 60 LABELS command
  COMMAND "${BUILD_DIR}/tests/command/products")

if(HAVE_MPI)
  coppice_test(NAME command.ranks LABELS command mpi ENV "MPIEXEC=${MPIEXEC}" STARPU_NCPU=2
    COMMAND ${python} "${SOURCE_DIR}/tests/command/ranks.py")
  coppice_test(NAME command.spmv.3_ranks LABELS command mpi
    ENV "LAUNCHER=${MPIEXEC} -n 3" STARPU_NCPU=1
    COMMAND ${python} "${SOURCE_DIR}/tests/command/spmv.py")
  coppice_test(NAME command.table_options.2_ranks LABELS command mpi
    ENV "LAUNCHER=${MPIEXEC} -n 2" STARPU_NCPU=1 STARPU_NCUDA=0
    COMMAND ${python} "${SOURCE_DIR}/tests/command/table_options.py" OnAnyRanks)
endif()

foreach(kind indefinite unsymmetric complex_values)
  set(solves ${python} "${SOURCE_DIR}/tests/command/${kind}.py")
  coppice_test(NAME command.${kind}.Options LABELS command ENV STARPU_NCUDA=0
    COMMAND ${solves} Options)
  foreach(group KnownAnswers RealMatrices)
    set(name command.${kind}.${group})
    coppice_test(NAME ${name} LABELS command ENV STARPU_NCUDA=0 COMMAND ${solves} ${group})
    if(HAVE_MPI)
      foreach(ranks 2 3 4)
        math(EXPR turn "${ranks} - 2")
        coppice_test(NAME ${name}.${ranks}_ranks LABELS command mpi
          ENV "LAUNCHER=${MPIEXEC} -n ${ranks}" TURN=${turn}/3 STARPU_NCPU=1 STARPU_NCUDA=0
          COMMAND ${solves} ${group})
      endforeach()
    endif()
    if(HAVE_CUDA)
      coppice_test(NAME ${name}.gpu TIMEOUT 240 LABELS gpu ENV NEEDS_GPU=1
        COMMAND ${solves} ${group})
      coppice_test(NAME ${name}.gpu.presented3 TIMEOUT 240 LABELS gpu
        ENV NEEDS_GPU=1 "LD_PRELOAD=${BUILD_DIR}/tests/support/.libs/presented_gpus.so"
            COPPICE_PRESENTED_GPUS=3
        COMMAND ${solves} ${group})
    endif()
  endforeach()
endforeach()

set(graphs ${python} "${SOURCE_DIR}/tests/command/graphs.py")
set(public_graphs ${python} "${SOURCE_DIR}/tests/command/public_graphs.py")
coppice_test(NAME command.graphs LABELS command ENV STARPU_NCUDA=0 COMMAND ${graphs})
coppice_test(NAME command.public_graphs LABELS command ENV STARPU_NCUDA=0 COMMAND ${public_graphs})
if(HAVE_MPI)
  coppice_test(NAME command.graphs.3_ranks LABELS command mpi
    ENV "LAUNCHER=${MPIEXEC} -n 3" STARPU_NCPU=1 STARPU_NCUDA=0 COMMAND ${graphs} OnAnyRanks)
  foreach(ranks 2 3 4)
    math(EXPR turn "${ranks} - 2")
    coppice_test(NAME command.public_graphs.${ranks}_ranks LABELS command mpi
      ENV "LAUNCHER=${MPIEXEC} -n ${ranks}" TURN=${turn}/3 STARPU_NCPU=1 STARPU_NCUDA=0
      COMMAND ${public_graphs})
  endforeach()
endif()
if(HAVE_CUDA)
  coppice_test(NAME command.public_graphs.gpu TIMEOUT 240 LABELS gpu ENV NEEDS_GPU=1
    COMMAND ${public_graphs})
  coppice_test(NAME command.public_graphs.gpu.presented3 TIMEOUT 240 LABELS gpu
    ENV NEEDS_GPU=1 "LD_PRELOAD=${BUILD_DIR}/tests/support/.libs/presented_gpus.so"
        COPPICE_PRESENTED_GPUS=3
    COMMAND ${public_graphs})
endif()

set(loadflow ${python} "${SOURCE_DIR}/tests/command/loadflow.py")
set(public_feeders ${python} "${SOURCE_DIR}/tests/command/public_feeders.py")
coppice_test(NAME command.loadflow LABELS command ENV STARPU_NCUDA=0 COMMAND ${loadflow})
coppice_test(NAME command.public_feeders LABELS command ENV STARPU_NCUDA=0 COMMAND ${public_feeders})
if(HAVE_MPI)
  coppice_test(NAME command.loadflow.3_ranks LABELS command mpi
    ENV "LAUNCHER=${MPIEXEC} -n 3" STARPU_NCPU=1 STARPU_NCUDA=0 COMMAND ${loadflow} OnAnyRanks)
  foreach(ranks 2 3 4)
    math(EXPR turn "${ranks} - 2")
    coppice_test(NAME command.public_feeders.${ranks}_ranks LABELS command mpi
      ENV "LAUNCHER=${MPIEXEC} -n ${ranks}" TURN=${turn}/3 STARPU_NCPU=1 STARPU_NCUDA=0
      COMMAND ${public_feeders} ListedAnswers)
  endforeach()
endif()
if(HAVE_CUDA)
  coppice_test(NAME command.public_feeders.gpu TIMEOUT 240 LABELS gpu ENV NEEDS_GPU=1
    COMMAND ${public_feeders} ListedAnswers)
endif()
