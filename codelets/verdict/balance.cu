#include "codelets/launch.cuh"

extern "C" {
#include "codelets/verdict/balance.h"
}

constexpr int THREADS = 256;
constexpr int ROWS_OF_BLOCK = 8 * THREADS;

static __global__ void __launch_bounds__(THREADS)
    measure_balance(balance_arrays with, int rows, balanced_sizes *results)
{
    balanced_sizes found{};
    int first = blockIdx.x * ROWS_OF_BLOCK;
    int end = first + min(ROWS_OF_BLOCK, rows - first);
#pragma unroll 4
    for (int row = first + threadIdx.x; row < end; row += THREADS) {
        balance_row(&found, with, row, int64_t{blockIdx.y} * rows + row);
    }
    record_largest(&results[blockIdx.y].b, found.b);
    record_largest(&results[blockIdx.y].x, found.x);
    record_largest(&results[blockIdx.y].residual, found.residual);
}

static __global__ void judge_balance(const balanced_sizes *sizes, trust factor,
                                     failure_report failure)
{
    verdict found = balanced_verdict(sizes[threadIdx.x], factor);
    if (found != X_IS_SOUND) {
        failure.at(found);
    }
}

void balanced_sizes_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const balance_arguments *>(arguments);
    cudaMemsetAsync(data[0], 0, given.result_bytes, stream_of(self));
    if (given.rows > 0) {
        measure_balance<<<dim3(blocks_for(given.rows, ROWS_OF_BLOCK), given.columns), THREADS, 0,
                          stream_of(self)>>>(balance_arrays_of(data), given.rows,
                                             static_cast<balanced_sizes *>(data[0]));
    }
}

void balanced_verdict_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const balance_arguments *>(arguments);
    judge_balance<<<1, given.columns, 0, stream_of(self)>>>(static_cast<balanced_sizes *>(data[0]),
                                                            given.factor, failure_report(self, 0));
}
