#include "codelets/sparse/windows.cuh"

extern "C" {
#include "codelets/hashes.h"
#include "codelets/sparse/encode.h"
}

#include <cub/block/block_reduce.cuh>

namespace
{

constexpr int THREADS = 256;

__global__ void list_halo_and_pieces(encoder with)
{
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < with.plan.mark_words) {
        list_halo_word(&with, i);
    }
    if (i < strip_count(&with.plan.shape)) {
        list_pieces(&with, i);
    }
}

// The last of the first COUNT lanes, a power of two, whose `rising` is at most `value`.
template <int COUNT> __device__ int last_lane_at_most(int rising, int value)
{
    int found = 0;
#pragma unroll
    for (int step = COUNT / 2; step > 0; step /= 2) {
        found += __shfl_sync(WHOLE_WARP, rising, found + step) <= value ? step : 0;
    }
    return found;
}

__device__ encoding_report encode_piece(const encoder &with, strip_piece of)
{
    const cmrs_shape &shape = with.plan.shape;
    int lane = threadIdx.x % 32;
    int end = of.first_entry + of.entries;
    int first_row = of.strip << shape.row_bits;
    int row_start = offset_at(&with.a, min(first_row + lane, shape.rows));
    auto *units = reinterpret_cast<uint32_t *>(units_of(&with.pattern, of));
    int windows = window_count(shape.row_bits);
    int window_start = NO_WINDOW;
    int local_start = 0;
    if (of.is_narrow) {
        find_windows_in_warp(with.a, shape.row_bits, of.first_entry, end, &window_start);
        local_start = window_start != NO_WINDOW ? local_column(&with, window_start) : 0;
        if (lane < windows) {
            units[lane] = local_start;
        }
    }
    encoding_report report{};
#pragma unroll 1
    for (int i = lane; i - lane < of.entries; i += 32) {
        int e = min(of.first_entry + i, end - 1);
        int column = column_at(&with.a, e);
        int local = local_column(&with, column);
        int row = last_lane_at_most<TALLEST_STRIP>(row_start, e);
        bool starts_row = e == __shfl_sync(WHOLE_WARP, row_start, row);
        int window = of.is_narrow ? last_lane_at_most<MOST_WINDOWS>(window_start, column) : 0;
        int offset = local - __shfl_sync(WHOLE_WARP, local_start, window);
        if (i >= of.entries) {
            break;
        }
        report.disorder += !starts_row && column <= column_at(&with.a, e - 1);
        report.fingerprint += hash_of_place(shape.first_row + first_row + row, column);
        if (of.is_narrow) {
            reinterpret_cast<uint16_t *>(units + windows)[i] =
                narrow_word(shape.row_bits, row, window, offset);
        } else {
            units[i] = wide_word(shape.row_bits, row, local);
        }
    }
    return report;
}

template <int COLUMN_BITS>
__global__ void __launch_bounds__(THREADS, 6) encode_pieces(encoder with, encoding_report *report)
{
    with.a.form.column_bits = COLUMN_BITS; // for the compiler to know
    int p = blockIdx.x * (THREADS / 32) + threadIdx.x / 32;
    encoding_report mine = p < piece_count(&with.plan.shape)
                               ? encode_piece(with, with.pattern.pieces[p])
                               : encoding_report{};
    mine = cub::BlockReduce<encoding_report, THREADS>().Reduce(
        mine, [](encoding_report a, encoding_report b) {
            return encoding_report{a.fingerprint + b.fingerprint, a.disorder + b.disorder};
        });
    if (threadIdx.x == 0) {
        atomicAdd(&report->fingerprint, mine.fingerprint);
    }
    if (threadIdx.x == 0 && mine.disorder > 0) {
        atomicAdd(&report->disorder, mine.disorder);
    }
}

} // namespace

void encode_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    encoder with = encoder_of(static_cast<const conversion *>(arguments), data);
    const cmrs_shape *shape = &with.plan.shape;
    cudaStream_t stream = stream_of(self);
    cudaMemsetAsync(data[ENCODE_REPORT], 0, sizeof(encoding_report), stream);
    list_halo_and_pieces<<<blocks_for(max(strip_count(shape), with.plan.mark_words), THREADS),
                           THREADS, 0, stream>>>(with);
    auto encode = with.a.form.column_bits == 32 ? encode_pieces<32> : encode_pieces<64>;
    encode<<<blocks_for(piece_count(shape), THREADS / 32), THREADS, 0, stream>>>(
        with, static_cast<encoding_report *>(data[ENCODE_REPORT]));
}
