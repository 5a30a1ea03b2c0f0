#include "codelets/launch.cuh"

extern "C" {
#include "codelets/graph/load.h"
}

static __global__ void load(caller_arcs a, void *ends, failure_report failure)
{
    int32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i == 0) {
        *static_cast<int32_t *>(ends) = a.count;
    }
    const void *offsets = a.format == COPPICE_CSR ? a.rows : a.columns;
    if (i < a.count && !load_arc(&a, i, range_holding(offsets, a.bits, a.lines, a.first_offset + i),
                                 arcs_in(ends))) {
        failure.at(i);
    }
}

// Device arrays are copied too, since they may be on another GPU.
void load_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    byte_copy copies[CALLER_ARRAYS];
    caller_arcs a = bring_near(static_cast<const caller_arcs *>(arguments), data, copies);
    for (const byte_copy &copy : copies) {
        copy_on_gpu(self, copy);
    }
    load<<<blocks_for(a.count, 256), 256, 0, stream_of(self)>>>(a, data[0],
                                                                failure_report(self, a.position));
}
