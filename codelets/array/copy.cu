#include "codelets/launch.cuh"

extern "C" {
#include "codelets/array/copy.h"
}

void copy_on_gpu(const coppice_worker *self, byte_copy copy)
{
    if (copy.bytes > 0) {
        cudaMemcpyAsync(copy.to, copy.from, copy.bytes, cudaMemcpyDefault, stream_of(self));
    }
}

void copy_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto *copy = static_cast<const copy_arguments *>(arguments);
    // Not cudaMemcpy2D, whose strides end at 2 GiB.
    for (int run = 0; run < copy->runs; run++) {
        copy_on_gpu(self, copy_of_run(copy, data[0], run));
    }
}
