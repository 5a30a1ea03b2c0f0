#include "codelets/launch.cuh"

extern "C" {
#include "codelets/factor/pivots.h"
}

constexpr int THREADS = 1024;

// One thread block, so that the sum has one order.
static __global__ void __launch_bounds__(THREADS)
    summarise(pivot_run run, pivot_sources from, pivot_summary *result)
{
    __shared__ pivot_summary partial[THREADS / 2];
    pivot_summary mine = no_pivots();
    for (int j = threadIdx.x; j < run.columns; j += THREADS) {
        pivot_summary one = pivot_at(&run, from, j);
        merge_pivots(&mine, &one);
    }
    for (int half = THREADS / 2; half > 0; half /= 2) {
        if (threadIdx.x >= half && threadIdx.x < 2 * half) {
            partial[threadIdx.x - half] = mine;
        }
        __syncthreads();
        if (threadIdx.x < half) {
            merge_pivots(&mine, &partial[threadIdx.x]);
        }
        __syncthreads();
    }
    if (threadIdx.x == 0) {
        merge_pivots(result, &mine);
    }
}

void pivots_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &run = *static_cast<const pivot_run *>(arguments);
    summarise<<<1, THREADS, 0, stream_of(self)>>>(run, {{data[1], data[2], data[3]}},
                                                  static_cast<pivot_summary *>(data[0]));
}
