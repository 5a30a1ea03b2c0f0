#include "codelets/launch.cuh"

extern "C" {
#include "codelets/verdict/sizes.h"
}

static constexpr int THREADS = 256;

// Enough to fill a card. More would only queue at the few words of the result.
static constexpr int MOST_BLOCKS = 512;

// Most offers are no record, and need no atomic operation.
static __device__ void offer(size_bits *result, int kind, int64_t bits)
{
    if (bits > __ldcg(&result->of[kind])) {
        atomicMax(reinterpret_cast<long long *>(&result->of[kind]), bits);
    }
}

// Of bits that are not negative.
static __device__ int64_t largest_of_warp(int64_t bits)
{
    auto own_high = static_cast<unsigned>(bits >> 32);
    unsigned high = __reduce_max_sync(WHOLE_WARP, own_high);
    return int64_t{high} << 32 |
           __reduce_max_sync(WHOLE_WARP, own_high == high ? static_cast<unsigned>(bits) : 0U);
}

// A block takes consecutive rows, so that most are in the component of its first.
static __global__ void __launch_bounds__(THREADS)
    measure_sizes(measured_arrays with, int rows_each, size_bits *results)
{
    __shared__ int64_t of_warps[THREADS / 32][SIZE_KINDS];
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
        of_warps[threadIdx.x / 32][kind] = largest_of_warp(found.of[kind]);
    }
    __syncthreads();
    if (threadIdx.x < SIZE_KINDS && usual != OUTSIDE_WINDOW) {
        int64_t bits = 0;
        for (const auto &of_warp : of_warps) {
            bits = larger(bits, of_warp[threadIdx.x]);
        }
        offer(&results[usual], threadIdx.x, bits);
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
