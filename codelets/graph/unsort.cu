#include "codelets/launch.cuh"

extern "C" {
#include "codelets/graph/unsort.h"
}

static __global__ void unsort(unsort_arguments a, unsort_memory at)
{
    int32_t arc = a.first_arc + blockIdx.x * blockDim.x + threadIdx.x;
    int32_t tail = 0;
    if (arc < a.end_arc) {
        unsort_arc(&a, &at, arc, &tail);
    }
}

void unsort_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &a = *static_cast<const unsort_arguments *>(arguments);
    unsort<<<blocks_for(a.end_arc - a.first_arc, 256), 256, 0, stream_of(self)>>>(
        a, memory_of_unsort(&a, data));
}
