#include "codelets/launch.cuh"

extern "C" {
#include "codelets/verdict/energy.h"
}

static constexpr int WARPS = 8;

// More would only queue at the few words of the result.
static constexpr int BLOCKS = 128;

static __device__ long_sum of_other_lane(long_sum own, int step)
{
    return {__shfl_xor_sync(WHOLE_WARP, own.high, step),
            __shfl_xor_sync(WHOLE_WARP, own.low, step)};
}

static __device__ row_terms of_other_lane(row_terms own, int step)
{
    return {of_other_lane(own.product, step),
            of_other_lane(own.in_step, step),
            __shfl_xor_sync(WHOLE_WARP, own.apart, step),
            __shfl_xor_sync(WHOLE_WARP, own.others, step),
            __shfl_xor_sync(WHOLE_WARP, own.diagonal, step),
            __shfl_xor_sync(WHOLE_WARP, own.sum, step),
            __shfl_xor_sync(WHOLE_WARP, own.norm, step),
            __shfl_xor_sync(WHOLE_WARP, own.count, step)};
}

// A thread's sums, which it hands in when its rows pass to another component. The order of those
// additions moves only last bits, and the sums only meet thresholds.
struct running_sums {
    energy_sums *results;
    int result = -1;
    energy_sums sums{};

    __device__ void move_to(int next)
    {
        if (next != result && result >= 0) {
#pragma unroll
            for (int kind = 0; kind < ENERGY_KINDS; kind++) {
                atomicAdd(&results[result].of[kind], sums.of[kind]);
            }
            sums = {};
        }
        result = next;
    }
};

// The warp's lanes share the strip's rows equally.
static __device__ void add_strip(const energy_view &with, int p, running_sums &own)
{
    int lanes = 32 >> with.shape.row_bits;
    int r = threadIdx.x % 32 / lanes;
    int lane = threadIdx.x % lanes;
    int strip = with.pattern.pieces[p].strip;
    int row = (strip << with.shape.row_bits) + r;
    int result = r < rows_of_strip(&with.shape, strip) ? result_of_row(&with, blockIdx.y, row)
                                                       : OUTSIDE_WINDOW;
    bool counts = result != OUTSIDE_WINDOW && is_suspect(&with.sizes[result]);
    row_terms terms = counts ? terms_of_row(&with, blockIdx.y, p, r, lane, lanes) : row_terms{};
    for (int step = lanes / 2; step > 0; step /= 2) {
        add_terms(&terms, of_other_lane(terms, step));
    }
    if (counts && lane == 0) {
        own.move_to(result);
        add_row(&with, blockIdx.y, row, terms, &own.sums);
    }
}

static __global__ void __launch_bounds__(32 * WARPS)
    sum_energy(energy_view with, energy_sums *results)
{
    // blockIdx.y is the column. One with no suspect component costs no pass over the matrix.
    if (!__syncthreads_or(has_suspect(&with, blockIdx.y, threadIdx.x, blockDim.x))) {
        return;
    }
    running_sums own{results};
    for (int p = blockIdx.x * WARPS + threadIdx.x / 32; p < piece_count(&with.shape);
         p += BLOCKS * WARPS) {
        if (starts_strip(&with.pattern, p)) {
            add_strip(with, p, own);
        }
    }
    own.move_to(-1);
}

void energy_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const energy_arguments *>(arguments);
    if (is_first_of_part(&given.shape)) {
        cudaMemsetAsync(data[0], 0, sizeof(energy_sums) * given.columns * given.window.count,
                        stream_of(self));
    }
    sum_energy<<<dim3(BLOCKS, given.columns), 32 * WARPS, 0, stream_of(self)>>>(
        energy_view_of(&given, data), static_cast<energy_sums *>(data[0]));
}
