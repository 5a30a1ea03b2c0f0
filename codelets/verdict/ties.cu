#include "codelets/launch.cuh"

extern "C" {
#include "codelets/verdict/ties.h"
}

constexpr int THREADS = 256;

static __global__ void find_ties(tie_arrays with, failure_report failure)
{
    int row = blockIdx.x * THREADS + threadIdx.x;
    if (row < with.given.rows && !take_tie_step(&with, row)) {
        failure.at(0);
    }
}

void tie_step_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const tie_arguments *>(arguments);
    if (given.rows > 0) {
        find_ties<<<blocks_for(given.rows, THREADS), THREADS, 0, stream_of(self)>>>(
            tie_arrays_of(&given, data), failure_report(self, 0));
    }
}
