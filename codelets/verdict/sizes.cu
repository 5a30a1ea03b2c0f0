#include "codelets/launch.cuh"

extern "C" {
#include "codelets/verdict/sizes.h"
}

static constexpr int THREADS = 256;

// Enough to fill a card. More would only queue at the few words of the result.
static constexpr int MOST_BLOCKS = 1024;

// Most offers are no record, and need no atomic operation.
static __device__ void offer(size_bits *result, int kind, int64_t bits)
{
    if (bits > __ldcg(&result->of[kind])) {
        atomicMax(reinterpret_cast<long long *>(&result->of[kind]), bits);
    }
}

// A block takes consecutive rows, so that most are in the component of its first.
static __global__ void __launch_bounds__(THREADS)
    measure_sizes(measured_arrays with, int rows_each, size_bits *results)
{
    __shared__ unsigned long long of_block[SIZE_KINDS];
    if (threadIdx.x < SIZE_KINDS) {
        of_block[threadIdx.x] = 0;
    }
    __syncthreads();
    results += blockIdx.y * with.window.count;
    int first = blockIdx.x * rows_each;
    int end = first + min(rows_each, with.rows - first);
    int usual = component_of(with.component_numbers, with.window, first);
    size_bits found{};
#pragma unroll 2
    for (int row = first + threadIdx.x; row < end; row += THREADS) {
        int component = component_of(with.component_numbers, with.window, row);
        if (component == OUTSIDE_WINDOW) {
            continue;
        }
        size_bits own{};
        measure_row(&with, row, blockIdx.y, &own);
        if (with.correction != nullptr) {
            measure_correction(&with, row, blockIdx.y, &own);
        }
        if (with.scales != nullptr) {
            measure_balance(&with, row, blockIdx.y, &own);
        }
        if (component == usual) {
            raise_sizes(&found, &own);
        } else {
#pragma unroll
            for (int kind = 0; kind < SIZE_KINDS; kind++) {
                offer(&results[component], kind, own.of[kind]);
            }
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
    if (threadIdx.x < SIZE_KINDS && usual != OUTSIDE_WINDOW) {
        offer(&results[usual], threadIdx.x, of_block[threadIdx.x]);
    }
}

void sizes_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const sizes_arguments *>(arguments);
    cudaMemsetAsync(data[0], 0, sizeof(size_bits) * given.columns * given.window.count,
                    stream_of(self));
    int shares = blocks_for(MOST_BLOCKS, given.columns);
    int rows_each = THREADS * max(2, blocks_for(given.rows, THREADS * shares));
    measure_sizes<<<dim3(blocks_for(given.rows, rows_each), given.columns), THREADS, 0,
                    stream_of(self)>>>(measured_arrays_of(&given, data), rows_each,
                                       static_cast<size_bits *>(data[0]));
}
