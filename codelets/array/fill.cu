#include "codelets/launch.cuh"

extern "C" {
#include "codelets/array/fill.h"
}

static __global__ void fill(double *target, int64_t count, double value)
{
    int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < count) {
        target[i] = value;
    }
}

void fill_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &a = *static_cast<const fill_arguments *>(arguments);
    if (a.count > 0) {
        fill<<<blocks_for(a.count, 256), 256, 0, stream_of(self)>>>(static_cast<double *>(data[0]),
                                                                    a.count, a.value);
    }
}
