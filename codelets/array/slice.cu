#include "codelets/launch.cuh"

extern "C" {
#include "codelets/array/slice.h"
}

void slice_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &run = *static_cast<const slice_arguments *>(arguments);
    cudaMemcpyAsync(static_cast<char *>(data[0]) + run.to,
                    static_cast<const char *>(data[1]) + run.from, run.bytes, cudaMemcpyDefault,
                    stream_of(self));
}
