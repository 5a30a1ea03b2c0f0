#include "codelets/launch.cuh"

extern "C" {
#include "codelets/sparse/energy.h"
}

static constexpr int WARPS = 8;

static __device__ row_terms of_other_lane(row_terms own, int step)
{
    return {__shfl_xor_sync(WHOLE_WARP, own.high, step),
            __shfl_xor_sync(WHOLE_WARP, own.low, step),
            __shfl_xor_sync(WHOLE_WARP, own.others, step),
            __shfl_xor_sync(WHOLE_WARP, own.diagonal, step),
            __shfl_xor_sync(WHOLE_WARP, own.sum, step),
            __shfl_xor_sync(WHOLE_WARP, own.norm, step),
            __shfl_xor_sync(WHOLE_WARP, own.count, step),
            __shfl_xor_sync(WHOLE_WARP, own.last_bits, step)};
}

// The warp's lanes share the strip's rows equally.
static __device__ void add_strip(const energy_view &with, int p, energy_sums &sums)
{
    int lanes = 32 >> with.shape.row_bits;
    int row = threadIdx.x % 32 / lanes;
    int lane = threadIdx.x % lanes;
    row_terms terms = terms_of_row(&with, blockIdx.y, p, row, lane, lanes);
    for (int step = lanes / 2; step > 0; step /= 2) {
        add_terms(&terms, of_other_lane(terms, step));
    }
    int strip = with.pattern.pieces[p].strip;
    if (lane == 0 && row < rows_of_strip(&with.shape, strip)) {
        add_row(&with, blockIdx.y, (strip << with.shape.row_bits) + row, terms, &sums);
    }
}

static __global__ void __launch_bounds__(32 * WARPS) sum_energy(energy_view with, energy_sums *all)
{
    __shared__ energy_sums of_warps[WARPS];
    if (!has_grown(&with.sizes[blockIdx.y])) {
        return;
    }
    int warp = threadIdx.x / 32;
    energy_sums sums{};
    for (int p = blockIdx.x * WARPS + warp; p < piece_count(&with.shape);
         p += ENERGY_SLOTS * WARPS) {
        if (starts_strip(&with, p)) {
            add_strip(with, p, sums);
        }
    }
#pragma unroll
    for (int kind = 0; kind < ENERGY_KINDS; kind++) {
        sums.of[kind] = sum_of_lanes<32>(sums.of[kind]);
    }
    if (threadIdx.x % 32 == 0) {
        of_warps[warp] = sums;
    }
    __syncthreads();
    for (int w = 0; w < WARPS && threadIdx.x == 0; w++) {
        add_energy(&all[blockIdx.y * ENERGY_SLOTS + blockIdx.x], &of_warps[w]);
    }
}

void energy_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const energy_arguments *>(arguments);
    if (is_first_of_part(&given.shape)) {
        cudaMemsetAsync(data[0], 0, energy_bytes(given.columns), stream_of(self));
    }
    sum_energy<<<dim3(ENERGY_SLOTS, given.columns), 32 * WARPS, 0, stream_of(self)>>>(
        energy_view_of(&given, data), static_cast<energy_sums *>(data[0]));
}
