# Machines that tests of several folders stand in for, as lists of variables.

# Four ranks: two hosts that each have four cores, and a lead.
set(two_leads "LD_PRELOAD=${BUILD_DIR}/tests/support/.libs/alternate_hosts.so"
              "HWLOC_SYNTHETIC=core:4 pu:1")

set(presented_gpus "LD_PRELOAD=${BUILD_DIR}/tests/support/.libs/presented_gpus.so")
set(weak_gpu ${presented_gpus} COPPICE_PRESENTED_SLICES=2 STARPU_NCPU=12
             STARPU_LIMIT_CUDA_MEM=4000)
set(unequal_gpus ${presented_gpus} COPPICE_PRESENTED_SLICES=8,24 STARPU_LIMIT_CUDA_MEM=2000)
