#include "codelets/launch.cuh"

extern "C" {
#include "codelets/array/export.h"
#include "codelets/integers.h"
}

static __global__ void convert(integer_export what, const int32_t *source, void *to)
{
    int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < what.count) {
        put_integer(to, what.bits, i, source[what.at + i] + what.addend);
    }
}

// The caller's array may be on another GPU, which only a copy can reach.
void export_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &a = *static_cast<const integer_export *>(arguments);
    convert<<<blocks_for(a.count, 256), 256, 0, stream_of(self)>>>(
        a, static_cast<const int32_t *>(data[1]), data[0]);
    cudaMemcpyAsync(a.values, data[0], a.count * a.bits / 8, cudaMemcpyDefault, stream_of(self));
}
