#include "codelets/launch.cuh"

extern "C" {
#include "codelets/array/copy.h"
}

void copy_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto *copy = static_cast<const copy_arguments *>(arguments);
    copy_ends ends = ends_of_copy(copy, data[0]);
    // Not cudaMemcpy2D, whose strides end at 2 GiB.
    for (int c = 0; c < copy->runs; c++) {
        cudaMemcpyAsync(ends.to + c * ends.to_stride, ends.from + c * ends.from_stride,
                        ends.run_bytes, cudaMemcpyDefault, stream_of(self));
    }
}
