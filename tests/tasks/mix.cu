#include "tests/tasks/mix.h"

#include <cuda_runtime.h>

static __global__ void mix_all(coppice_worker self, mix how, double *target, const double *source)
{
    for (int64_t i = threadIdx.x; i < how.count; i += blockDim.x) {
        mix_element(how, target, source, i);
    }
    if (how.end == FAILS_AS_A_KERNEL && threadIdx.x == 0) {
        atomicMin(self.failure, self.failure_key);
    }
}

void mix_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &how = *static_cast<const mix *>(arguments);
    mix_all<<<1, 128, 0, static_cast<cudaStream_t>(self->stream)>>>(
        *self, how, static_cast<double *>(data[0]), static_cast<const double *>(data[1]));
    if (how.end == FAILS_WITH_MESSAGE) {
        coppice_fail(self, "mix %g gave up", how.addend);
    }
}
