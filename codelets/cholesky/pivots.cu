#include "codelets/launch.cuh"

extern "C" {
#include "codelets/cholesky/pivots.h"
}

constexpr int THREADS = 1024;

// One thread block, so that the sum has one order.
static __global__ void __launch_bounds__(THREADS)
    summarise(pivot_run run, const double *factor, const int32_t *indices, const double *values,
              pivot_summary *result)
{
    __shared__ pivot_summary partial[THREADS];
    pivot_summary mine{INFINITY, 0, 0};
    for (int j = threadIdx.x; j < run.columns; j += THREADS) {
        pivot_summary one = pivot_at(&run, factor, indices, values, j);
        merge_pivots(&mine, &one);
    }
    partial[threadIdx.x] = mine;
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) {
            merge_pivots(&partial[threadIdx.x], &partial[threadIdx.x + half]);
        }
    }
    if (threadIdx.x == 0) {
        merge_pivots(result, &partial[0]);
    }
}

void pivots_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &run = *static_cast<const pivot_run *>(arguments);
    summarise<<<1, THREADS, 0, stream_of(self)>>>(
        run, static_cast<double *>(data[1]), static_cast<int32_t *>(data[2]),
        static_cast<double *>(data[3]), static_cast<pivot_summary *>(data[0]));
}
