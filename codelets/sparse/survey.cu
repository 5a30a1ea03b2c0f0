#include "codelets/launch.cuh"

extern "C" {
#include "codelets/sparse/survey.h"
}

#include <cub/block/block_reduce.cuh>

namespace
{

constexpr int THREADS = 256;
constexpr int MOST_BLOCKS = 1024;

__device__ band_survey merged(const band_survey &a, const band_survey &b)
{
    return {max(a.highest_column, b.highest_column),
            max(a.lowest_column_inverted, b.lowest_column_inverted),
            a.falling_offsets + b.falling_offsets,
            max(a.longest_strip, b.longest_strip),
            a.following_rows + b.following_rows,
            a.padded_entries + b.padded_entries};
}

// A lane per row, so that a strip lies within a warp.
__device__ band_survey survey_row(const cmrs_shape &shape, const csr_arrays &a, int row)
{
    int64_t start = offset_at(&a, min(row, shape.rows));
    int64_t end = offset_at(&a, min(row + 1, shape.rows));
    unsigned entries = min(static_cast<uint64_t>(end) - start, uint64_t{INT32_MAX});
    unsigned length = entries;
    unsigned longest = entries;
    for (int step = 1; step < 1 << shape.row_bits; step *= 2) {
        longest = max(longest, __shfl_xor_sync(WHOLE_WARP, longest, step));
        entries += __shfl_xor_sync(WHOLE_WARP, entries, step);
    }
    return {0, 0, end<start, entries, 0, entries> LONGEST_REGULAR_STRIP ? length : longest};
}

template <typename index>
__device__ void find_extremes(int entries, const csr_arrays &a, band_survey *found)
{
    constexpr int BATCH = 8;
    const auto *columns = static_cast<const index *>(a.columns);
    for (int first = blockIdx.x * THREADS * BATCH + threadIdx.x; first < entries;
         first += gridDim.x * THREADS * BATCH) {
        index lowest = __ldg(columns + first);
        index highest = lowest;
#pragma unroll
        for (int k = 1; k < BATCH; k++) {
            index column = __ldg(columns + min(first + k * THREADS, entries - 1));
            lowest = min(lowest, column);
            highest = max(highest, column);
        }
        unsigned long long low = static_cast<uint64_t>(lowest) - a.form.first_column;
        unsigned long long high = static_cast<uint64_t>(highest) - a.form.first_column;
        found->highest_column = max(found->highest_column, max(low, high));
        found->lowest_column_inverted = max(found->lowest_column_inverted, ~low);
    }
}

__global__ void __launch_bounds__(THREADS)
    survey(cmrs_shape shape, csr_arrays a, band_survey *result)
{
    int first = blockIdx.x * THREADS + threadIdx.x;
    band_survey mine{};
    if (a.form.column_bits == 32) {
        find_extremes<int32_t>(shape.entries, a, &mine);
    } else {
        find_extremes<int64_t>(shape.entries, a, &mine);
    }
    for (int64_t row = int64_t{first} * ROWS_PER_SAMPLE; row < shape.rows;
         row += gridDim.x * THREADS * ROWS_PER_SAMPLE) {
        mine.following_rows += follows_row_before(&shape, &a, row);
    }
#pragma unroll 4
    for (int row = first; row - first % 32 < shape.rows; row += gridDim.x * THREADS) {
        mine = merged(mine, survey_row(shape, a, row));
    }
    mine = cub::BlockReduce<band_survey, THREADS>().Reduce(
        mine, [](const band_survey &x, const band_survey &y) { return merged(x, y); });
    if (threadIdx.x == 0) {
        atomicMax(&result->highest_column, mine.highest_column);
        atomicMax(&result->lowest_column_inverted, mine.lowest_column_inverted);
        atomicAdd(&result->falling_offsets, mine.falling_offsets);
        atomicMax(&result->longest_strip, mine.longest_strip);
        atomicAdd(&result->following_rows, mine.following_rows);
        atomicAdd(&result->padded_entries, mine.padded_entries);
    }
}

} // namespace

void survey_band_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const csr_arguments *>(arguments);
    int blocks = min(blocks_for(max(given.shape.rows, given.shape.entries), THREADS), MOST_BLOCKS);
    cudaMemsetAsync(data[0], 0, sizeof(band_survey), stream_of(self));
    survey<<<blocks, THREADS, 0, stream_of(self)>>>(
        given.shape, arrays_among(&given.arrays, data + 1), static_cast<band_survey *>(data[0]));
}
