#include "codelets/launch.cuh"

extern "C" {
#include "codelets/array/fold.h"
}

static __global__ void fold(fold_arguments a, fold_arrays arrays)
{
    int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < a.count) {
        fold_element(&a, &arrays, i);
    }
}

void fold_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &a = *static_cast<const fold_arguments *>(arguments);
    fold<<<blocks_for(a.count, 256), 256, 0, stream_of(self)>>>(a, fold_arrays_of(data));
}
