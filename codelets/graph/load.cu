#include "codelets/launch.cuh"

extern "C" {
#include "codelets/graph/load.h"
}

static __device__ int32_t line_holding(const caller_arcs &a, int32_t entry)
{
    const void *offsets = a.format == COPPICE_CSR ? a.rows : a.columns;
    int32_t low = 0;
    for (int32_t high = a.lines; high - low > 1;) {
        int32_t middle = low + (high - low) / 2;
        (index_at(&a, offsets, middle) <= a.first_offset + entry ? low : high) = middle;
    }
    return low;
}

static __global__ void load(caller_arcs a, void *ends, failure_report failure)
{
    int32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i == 0) {
        *static_cast<int32_t *>(ends) = a.count;
    }
    if (i < a.count && !load_arc(&a, i, line_holding(a, i), arcs_in(ends))) {
        failure.at(i);
    }
}

// Device arrays are copied too, since they may be on another GPU.
void load_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    array_copy copies[CALLER_ARRAYS];
    caller_arcs a = bring_near(static_cast<const caller_arcs *>(arguments), data, copies);
    for (const array_copy &copy : copies) {
        if (copy.bytes > 0) {
            cudaMemcpyAsync(copy.to, copy.from, copy.bytes, cudaMemcpyDefault, stream_of(self));
        }
    }
    load<<<blocks_for(a.count, 256), 256, 0, stream_of(self)>>>(a, data[0],
                                                                failure_report(self, a.position));
}
