#include "codelets/launch.cuh"

extern "C" {
#include "codelets/verdict/verdict.h"
}

static __global__ void judge(evidence with, failure_report failure)
{
    verdict found = verdict_on(&with, threadIdx.x);
    if (found != X_IS_SOUND) {
        failure.at(found);
    }
}

void verdict_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const verdict_arguments *>(arguments);
    judge<<<1, given.columns, 0, stream_of(self)>>>(evidence_of(&given, data),
                                                    failure_report(self, 0));
}

constexpr int THREADS = 256;

static __global__ void add_needed_step(int rows, double *x, const double *step,
                                       const solution_sizes *sizes)
{
    int row = blockIdx.x * THREADS + threadIdx.x;
    if (row < rows && needs_step(&sizes[blockIdx.y])) {
        int64_t at = int64_t{blockIdx.y} * rows + row;
        x[at] += step[at];
    }
}

void needed_step_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const step_arguments *>(arguments);
    if (given.rows > 0) {
        add_needed_step<<<dim3(blocks_for(given.rows, THREADS), given.columns), THREADS, 0,
                          stream_of(self)>>>(given.rows, static_cast<double *>(data[0]),
                                             static_cast<const double *>(data[1]),
                                             static_cast<const solution_sizes *>(data[2]));
    }
}
