// The kernel for short rows of similar lengths. A piece is copied to shared memory, and then 32 /
// height lanes walk along each row. Neighbouring lanes read neighbouring elements of x, and little
// is left to reduce. Instructions are as scarce as bytes here, hence the templates.
#include "codelets/residency.cuh"
#include "codelets/sparse/pieces.cuh"

namespace
{

constexpr int WARPS = 4;

// Loads of x in flight. More would cost registers, and so warps.
constexpr int BATCH = 4;

// A warp's shared memory, in units: the values, and then the words.
struct stage_layout {
    int value_units;
    int units;
};

__device__ void copy_unit(unsigned to, const int4 *from)
{
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from) : "memory");
}

// Rows whose length is a multiple of four would start in few banks, unless the units are swizzled.
template <int ROW_BITS, bool SWIZZLES>
__device__ void stage_piece(const multiplier &with, strip_piece of, const int4 *values,
                            const int4 *words)
{
    int lane = threadIdx.x % 32;
    const int4 *from = reinterpret_cast<const int4 *>(units_of(&with.pattern, of)) + lane;
    unsigned to = __cvta_generic_to_shared(words + lane);
#pragma unroll 1
    for (int left = units_of_words(ROW_BITS, of.entries, of.is_narrow) - lane; left > 0;
         left -= 32, from += 32, to += 32 * UNIT_BYTES) {
        copy_unit(to, from);
    }
    // A unit is two values, so the copy starts at an even entry and may take one too many at each
    // end.
    from = reinterpret_cast<const int4 *>(with.values) + (of.first_entry >> 1) + lane;
    int place = SWIZZLES ? lane ^ lane >> 3 : lane;
    to = __cvta_generic_to_shared(values + place);
    unsigned second = __cvta_generic_to_shared(values + 32 + (SWIZZLES ? place ^ 4 : place));
#pragma unroll 1
    for (int left = (((of.first_entry & 1) + of.entries + 1) >> 1) - lane; left > 0;
         left -= 64, from += 64, to += 64 * UNIT_BYTES, second += 64 * UNIT_BYTES) {
        copy_unit(to, from);
        if (left > 32) {
            copy_unit(second, from + 32);
        }
    }
    asm volatile("cp.async.wait_all;" ::: "memory");
    __syncwarp();
}

template <int ROW_BITS, bool IS_NARROW>
__device__ int start_of_row(const void *units, int entries, int row)
{
    auto row_of = [=](int e) {
        return row_in(word_at(units, ROW_BITS, IS_NARROW, e), ROW_BITS, IS_NARROW);
    };
    // Right if all rows of the strip are equally long, which spares the search.
    int guess = row * entries >> ROW_BITS;
    bool is_right = row == 0 || (guess > 0 && (row_of(guess - 1) < row) & (row_of(guess) >= row));
    return is_right ? guess : entries_before(units, ROW_BITS, IS_NARROW, entries, row);
}

template <int ROW_BITS, bool SWIZZLES, bool HAS_HALO, bool IS_NARROW>
__device__ double walk_row(const multiplier &with, strip_piece of, const double *values,
                           const void *units)
{
    constexpr int LANES = 32 >> ROW_BITS;
    int lane = threadIdx.x % 32;
    int start = start_of_row<ROW_BITS, IS_NARROW>(units, of.entries, lane / LANES);
    int end = __shfl_down_sync(WHOLE_WARP, start, LANES % 32);
    end = lane + LANES < 32 ? end : of.entries;
    double sum = 0;
#pragma unroll 1
    for (int first = start + lane % LANES; first < end; first += BATCH * LANES) {
        double x[BATCH];
#pragma unroll
        for (int k = 0; k < BATCH; k++) {
            if (k * LANES < end - first) {
                uint32_t word = word_at(units, ROW_BITS, IS_NARROW, first + k * LANES);
                x[k] = __ldg(
                    address_in_x<HAS_HALO>(with, column_in(word, units, ROW_BITS, IS_NARROW)));
            }
        }
#pragma unroll
        for (int k = 0; k < BATCH; k++) {
            int staged = first + k * LANES + (of.first_entry & 1);
            if (k * LANES < end - first) {
                sum += values[SWIZZLES ? staged ^ (staged >> 3 & 14) : staged] * x[k];
            }
        }
    }
    return sum;
}

template <int ROW_BITS, bool SWIZZLES, bool HAS_HALO>
__global__ void __launch_bounds__(32 * WARPS, THREADS_OF_A_MULTIPROCESSOR / (32 * WARPS))
    multiply_regular(const __grid_constant__ multiplier with, piece_range range,
                     stage_layout layout)
{
    extern __shared__ int4 stages[];
    constexpr int LANES = 32 >> ROW_BITS;
    int warp = warp_of_block();
    int p = range.end - 1 - (static_cast<int>(blockIdx.x) * WARPS + warp);
    if (p < range.first) {
        return;
    }
    const int4 *stage = stages + warp * layout.units;
    const auto *values = reinterpret_cast<const double *>(stage);
    const int4 *words = stage + layout.value_units;
    strip_piece of = piece_at(with, p);
    follow_earlier_kernel();
    stage_piece<ROW_BITS, SWIZZLES>(with, of, stage, words);
    double sum = of.is_narrow
                     ? walk_row<ROW_BITS, SWIZZLES, HAS_HALO, true>(with, of, values, words)
                     : walk_row<ROW_BITS, SWIZZLES, HAS_HALO, false>(with, of, values, words);
    sum = sum_of_lanes<LANES>(sum);
    if (threadIdx.x % LANES == 0) {
        deliver_sum(with, ROW_BITS, p, of.strip, threadIdx.x % 32 / LANES, sum);
    }
}

using regular_kernel = void (*)(multiplier, piece_range, stage_layout);

template <int ROW_BITS = MOST_ROW_BITS> regular_kernel kernel_for(const multiplier &with)
{
    if constexpr (ROW_BITS > 0) {
        if (with.shape.row_bits < ROW_BITS) {
            return kernel_for<ROW_BITS - 1>(with);
        }
    }
    // With 16 lanes to a row, the lanes that share banks are in one row.
    constexpr bool MAY_SWIZZLE = ROW_BITS > 1;
    int length = (with.shape.entries + with.shape.rows / 2) / with.shape.rows;
    return with.halo != nullptr ? multiply_regular<ROW_BITS, false, true>
           : length % 4 == 0    ? multiply_regular<ROW_BITS, MAY_SWIZZLE, false>
                                : multiply_regular<ROW_BITS, false, false>;
}

} // namespace

void launch_regular(const multiplier &with, piece_range range, cudaStream_t stream)
{
    stage_layout layout = {(with.shape.longest_whole / 2 + 8) / 8 * 8, 0};
    layout.units = layout.value_units + units_for(4 * with.shape.longest_whole);
    launch_early(kernel_for(with), blocks_for(range.end - range.first, WARPS), 32 * WARPS,
                 WARPS * layout.units * UNIT_BYTES, stream, with, range, layout);
}
