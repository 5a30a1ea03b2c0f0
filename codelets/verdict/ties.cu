#include "codelets/launch.cuh"

extern "C" {
#include "codelets/verdict/ties.h"
}

constexpr int THREADS = 256;

static __global__ void find_couplings(coupling_arrays with, failure_report failure)
{
    int row = blockIdx.x * THREADS + threadIdx.x;
    if (row < with.rows && !weigh_coupling(&with, row)) {
        failure.at(0);
    }
}

void coupling_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const coupling_arrays with = coupling_arrays_of(arguments, data);
    if (with.rows > 0) {
        find_couplings<<<blocks_for(with.rows, THREADS), THREADS, 0, stream_of(self)>>>(
            with, failure_report(self, 0));
    }
}

static __global__ void weigh_motion(motion_arrays with)
{
    int row = blockIdx.x * THREADS + threadIdx.x;
    if (row < with.given.rows) {
        with.v[row] = weight_of_row(&with, row);
    }
}

void weighing_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const motion_arrays with = motion_arrays_of(arguments, data);
    if (with.given.rows > 0) {
        weigh_motion<<<blocks_for(with.given.rows, THREADS), THREADS, 0, stream_of(self)>>>(with);
    }
}
