#include "codelets/launch.cuh"

extern "C" {
#include "codelets/sparse/inspect.h"
}

#include <cub/block/block_reduce.cuh>

static constexpr int THREADS = 256;

// A warp takes one piece. A row has `lanes` of its threads, so the rows of a high strip are spread
// over blockIdx.y.
template <bool COMPARES>
static __global__ void __launch_bounds__(THREADS)
    inspect(inspector with, int lanes, band_digest *total, failure_report failure)
{
    const cmrs_pattern &pattern = with.band.pattern;
    int p = (blockIdx.x * THREADS + threadIdx.x) / 32;
    int r = (blockIdx.y * 32 + threadIdx.x % 32) / lanes;
    bool has_row = p < piece_count(&with.band.shape) && starts_strip(&pattern, p) &&
                   r < rows_of_strip(&with.band.shape, pattern.pieces[p].strip);
    findings found = has_row ? look_over_row(&with, COMPARES, p, r, threadIdx.x % lanes, lanes)
                             : findings{0, 0, DBL_MAX, {}, INT32_MAX};
    int fault = __reduce_min_sync(WHOLE_WARP, found.first_fault);
    if (threadIdx.x % 32 == 0 && fault != INT32_MAX) {
        failure.at(fault);
    }
    if constexpr (!COMPARES) {
        for (int step = lanes / 2; step > 0; step /= 2) {
            found.sum += __shfl_xor_sync(WHOLE_WARP, found.sum, step);
            found.diagonal += __shfl_xor_sync(WHOLE_WARP, found.diagonal, step);
            found.least = fmin(found.least, __shfl_xor_sync(WHOLE_WARP, found.least, step));
        }
        if (has_row && threadIdx.x % lanes == 0) {
            found.digest.weak = note_row(&with, p, r, found);
        }
        band_digest digest = cub::BlockReduce<band_digest, THREADS>().Reduce(
            found.digest, [](band_digest a, band_digest b) { return sum_of_digests(a, b); });
        if (threadIdx.x == 0) {
            auto add = [](uint64_t *sum, uint64_t term) {
                atomicAdd(reinterpret_cast<unsigned long long *>(sum), term);
            };
            add(&total->imbalance, digest.imbalance);
            add(&total->complex_imbalance, digest.complex_imbalance);
            add(&total->links, digest.links);
            add(&total->positive, digest.positive);
            add(&total->negative, digest.negative);
            add(&total->positive_links, digest.positive_links);
            add(&total->negative_links, digest.negative_links);
            add(&total->weak, digest.weak);
        }
    }
}

template <bool COMPARES>
static void launch(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const inspect_arguments *>(arguments);
    const cmrs_shape &shape = given.band.shape;
    int lanes = 1;
    while (lanes < 32 && int64_t{4} * lanes * shape.rows < shape.entries) {
        lanes *= 2;
    }
    dim3 grid(blocks_for(piece_count(&shape), THREADS / 32),
              blocks_for(lanes << shape.row_bits, 32));
    inspect<COMPARES><<<grid, THREADS, 0, stream_of(self)>>>(
        inspector_of(&given, data), lanes, static_cast<band_digest *>(data[0]),
        failure_report(self, (COMPARES ? ASYMMETRY_POSITION : 0) + given.first_entry));
}

void inspect_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    cudaMemsetAsync(data[0], 0, sizeof(band_digest), stream_of(self));
    launch<false>(self, data, arguments);
}

void compare_mirrors_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    launch<true>(self, data, arguments);
}
