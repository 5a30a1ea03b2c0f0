include("${SOURCE_DIR}/tests/support/layouts.cmake")

# coppice_test_gpu_layouts(family program argument...)
# The command with any placement, on two ranks, on several presented GPUs, and on a weak one.
function(coppice_test_gpu_layouts family)
  coppice_test(NAME ${family}.any LABELS gpu ENV COPPICE_PLACE=any STARPU_SCHED=eager
               COMMAND ${ARGN})
  # One rank has the GPU and the other only cores, and with this placement both have a share.
  coppice_test(NAME ${family}.gpu.unequal.ranks2 RANKS 2 LABELS gpu ENV COPPICE_PLACE=any
               COMMAND ${ARGN})
  coppice_test(NAME ${family}.gpu.shared.ranks2 RANKS 2 LABELS gpu
               ENV COPPICE_SHARE_GPU=1 STARPU_LIMIT_CUDA_MEM=2000 COMMAND ${ARGN})
  coppice_test(NAME ${family}.gpu.presented3 LABELS gpu
               ENV "LD_PRELOAD=${BUILD_DIR}/tests/support/.libs/presented_gpus.so"
                   COPPICE_PRESENTED_GPUS=3 STARPU_LIMIT_CUDA_MEM=2000
               COMMAND ${ARGN})
  coppice_test(NAME ${family}.gpu.weak LABELS gpu ENV ${weak_gpu} COMMAND ${ARGN})
endfunction()
