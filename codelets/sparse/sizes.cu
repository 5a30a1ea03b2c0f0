#include "codelets/launch.cuh"

extern "C" {
#include "codelets/sparse/sizes.h"
}

static constexpr int THREADS = 256;

// Enough to fill a card. More would only queue at the few words of the result.
static constexpr int MOST_BLOCKS = 1024;

static __global__ void __launch_bounds__(THREADS)
    measure_sizes(measured_arrays with, solution_sizes *result)
{
    __shared__ unsigned long long of_block[SIZE_KINDS];
    if (threadIdx.x < SIZE_KINDS) {
        of_block[threadIdx.x] = 0;
    }
    __syncthreads();
    size_bits found{};
#pragma unroll 2
    for (int row = blockIdx.x * THREADS + threadIdx.x; row < with.rows;
         row += gridDim.x * THREADS) {
        measure_row(&with, row, blockIdx.y, &found);
        if (with.correction != nullptr) {
            measure_correction(&with, row, blockIdx.y, &found);
        }
    }
#pragma unroll
    for (int kind = 0; kind < SIZE_KINDS; kind++) {
        unsigned long long bits = found.of[kind];
        for (int step = 16; step > 0; step /= 2) {
            bits = max(bits, __shfl_down_sync(WHOLE_WARP, bits, step));
        }
        if (threadIdx.x % 32 == 0) {
            atomicMax(&of_block[kind], bits);
        }
    }
    __syncthreads();
    if (threadIdx.x < SIZE_KINDS) {
        atomicMax(reinterpret_cast<unsigned long long *>(&result[blockIdx.y].of[threadIdx.x]),
                  of_block[threadIdx.x]);
    }
}

void sizes_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const sizes_arguments *>(arguments);
    cudaMemsetAsync(data[0], 0, given.columns * sizeof(solution_sizes), stream_of(self));
    int blocks = min(blocks_for(given.rows, 2 * THREADS), blocks_for(MOST_BLOCKS, given.columns));
    measure_sizes<<<dim3(blocks, given.columns), THREADS, 0, stream_of(self)>>>(
        measured_arrays_of(&given, data), static_cast<solution_sizes *>(data[0]));
}
