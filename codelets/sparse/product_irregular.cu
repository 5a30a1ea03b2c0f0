// The kernel for rows of any lengths. Lanes take the entries as they come, and leave the terms in
// shared memory. Then each lane sums a run of neighbouring terms, and the warp joins the runs.
#include "codelets/sparse/pieces.cuh"

namespace
{

constexpr int RUN = 4;

struct alignas(16) warp_space {
    // Of each row: the terms in the run where it ends, and those in the runs before.
    double2 sums[TALLEST_STRIP];
    double terms[32 * RUN + 2 * RUN]; // with a gap after every 16, to spread them over the banks
    uint8_t rows[32 * RUN];
};

// The matrix is read once, so it should not push x out of the caches. These are volatile, or the
// compiler would delay them to save registers.
__device__ uint32_t stream_in(const uint16_t *address)
{
    uint32_t word;
    asm volatile("ld.global.cs.u16 %0, [%1];" : "=r"(word) : "l"(address));
    return word;
}

__device__ uint32_t stream_in(const uint32_t *address)
{
    uint32_t word;
    asm volatile("ld.global.cs.u32 %0, [%1];" : "=r"(word) : "l"(address));
    return word;
}

__device__ double stream_in(const double *address)
{
    double value;
    asm volatile("ld.global.cs.f64 %0, [%1];" : "=d"(value) : "l"(address));
    return value;
}

__device__ void sum_runs(warp_space &space)
{
    int lane = threadIdx.x % 32;
    const double *terms = space.terms + lane * RUN + lane * RUN / 16;
    static_assert(RUN == sizeof(uint32_t));
    uint32_t packed = reinterpret_cast<const uint32_t *>(space.rows)[lane];
    uint32_t row = packed & 0xff;
    double sum = terms[0];
#pragma unroll
    for (int k = 1; k < RUN; k++) {
        uint32_t next = packed >> 8 * k & 0xff;
        if (next != row) {
            space.sums[row].x = sum;
            sum = 0;
        }
        sum += terms[k];
        row = next;
    }
    unsigned starts = __ballot_sync(WHOLE_WARP, row != __shfl_up_sync(WHOLE_WARP, row, 1)) | 1;
    int behind = __clz(starts << (31 - lane));
#pragma unroll
    for (int step = 1; step < 32; step *= 2) {
        double before = __shfl_up_sync(WHOLE_WARP, sum, step);
        if (step <= behind) {
            sum += before;
        }
    }
    if (lane == 31 || (starts >> lane & 2)) {
        space.sums[row].y += sum;
    }
}

enum halo_kind { NO_HALO, HALO, CACHED_HALO };

template <halo_kind KIND>
__device__ double x_at(const multiplier &with, const double *cached, uint32_t column)
{
    if (KIND != CACHED_HALO) {
        return __ldg(address_in_x<KIND == HALO>(with, column));
    }
    uint32_t popular = with.shape.columns.halo_count;
    return column < popular ? cached[column] : __ldg(with.x + (column - popular));
}

// Worked out once, for narrow words and for wide ones.
struct word_fields {
    int row_shift;
    uint32_t column_mask;
};

// A strip of one row needs no shared memory: the result is then the lane's part of its sum.
template <halo_kind KIND, bool ONE_ROW, typename word_type>
__device__ double stream_piece(const multiplier &with, strip_piece of, word_fields fields,
                               const double *cached, warp_space *space)
{
    constexpr bool IS_NARROW = sizeof(word_type) == 2;
    int lane = threadIdx.x % 32;
    const auto *table = reinterpret_cast<const int32_t *>(units_of(&with.pattern, of));
    int windows = IS_NARROW ? window_count(with.shape.row_bits) : 0;
    int window_shift = offset_bits(with.shape.row_bits);
    // The table repeats over the lanes, so the row's bits above a window's number do no harm.
    int window = IS_NARROW ? __ldg(table + (lane & (windows - 1))) : 0;
    const word_type *words = reinterpret_cast<const word_type *>(table + windows) + lane;
    const double *values = with.values + of.first_entry + lane;
    double sum = 0;
#pragma unroll 1
    for (int left = of.entries; left > 0; left -= 32 * RUN, words += 32 * RUN, values += 32 * RUN) {
        uint32_t word[RUN];
        double value[RUN];
        double x[RUN];
#pragma unroll
        for (int k = 0; k < RUN; k++) {
            // Lanes past the end add nothing to the last row.
            word[k] = 32 * k < left - lane ? stream_in(words + 32 * k) : word_type(-1);
            value[k] = 32 * k < left - lane ? stream_in(values + 32 * k) : 0;
        }
#pragma unroll
        for (int k = 0; k < RUN; k++) {
            uint32_t column =
                (word[k] & fields.column_mask) +
                (IS_NARROW ? __shfl_sync(WHOLE_WARP, window, word[k] >> window_shift) : 0);
            x[k] = 32 * k < left - lane ? x_at<KIND>(with, cached, column) : 0;
        }
#pragma unroll
        for (int k = 0; k < RUN; k++) {
            if (ONE_ROW) {
                sum += value[k] * x[k];
            } else {
                space->rows[32 * k + lane] = word[k] >> fields.row_shift;
                space->terms[34 * k + lane + lane / 16] = value[k] * x[k];
            }
        }
        if (!ONE_ROW) {
            __syncwarp();
            sum_runs(*space);
            __syncwarp();
        }
    }
    return sum;
}

// A thread block's warps take its pieces as they become free. Those are neighbours, whose rows tend
// to share columns in its cache; or, where it stays for the whole product, spread evenly.
struct dealing {
    piece_range range;
    int per_block;
    int block_step;
    int piece_step;

    // Below the range once there are no more.
    __device__ int piece(int turn) const
    {
        return turn < per_block
                   ? range.end - 1 - static_cast<int>(blockIdx.x) * block_step - turn * piece_step
                   : -1;
    }
};

constexpr int WARPS = 16;
constexpr int MOST_TURNS = 4;
constexpr int CACHING_WARPS = 32;

template <halo_kind KIND, bool ONE_ROW>
__global__ void __launch_bounds__(32 * (KIND == CACHED_HALO ? CACHING_WARPS : WARPS),
                                  KIND == CACHED_HALO ? 1 : 3)
    multiply_irregular(const __grid_constant__ multiplier with, dealing deal, word_fields narrow,
                       word_fields wide)
{
    extern __shared__ warp_space spaces[];
    __shared__ int turns;
    int lane = threadIdx.x % 32;
    int warp = warp_of_block();
    warp_space *space = spaces + warp;
    auto *cached = reinterpret_cast<double *>(spaces + CACHING_WARPS);
    follow_earlier_kernel();
    for (int c = threadIdx.x; KIND == CACHED_HALO && c < with.shape.columns.halo_count;
         c += blockDim.x) {
        cached[c] = with.halo[c];
    }
    if (threadIdx.x == 0) {
        turns = blockDim.x / 32;
    }
    __syncthreads();
#pragma unroll 1
    for (int p = deal.piece(warp); p >= deal.range.first;
         p = deal.piece(__shfl_sync(WHOLE_WARP, lane == 0 ? atomicAdd(&turns, 1) : 0, 0))) {
        strip_piece of = piece_at(with, p);
        if (!ONE_ROW) {
            space->sums[lane] = {0, 0};
        }
        double sum = KIND != CACHED_HALO && of.is_narrow
                         ? stream_piece<KIND, ONE_ROW, uint16_t>(with, of, narrow, cached, space)
                         : stream_piece<KIND, ONE_ROW, uint32_t>(with, of, wide, cached, space);
        sum = ONE_ROW ? sum_of_lanes<32>(sum) : space->sums[lane].x + space->sums[lane].y;
        if (lane < 1 << with.shape.row_bits) {
            deliver_sum(with, with.shape.row_bits, p, of.strip, lane, sum);
        }
    }
}

} // namespace

void launch_irregular(const multiplier &with, piece_range range, cudaStream_t stream)
{
    int row_bits = with.shape.row_bits;
    word_fields narrow = {16 - row_bits, (1U << offset_bits(row_bits)) - 1};
    word_fields wide = {32 - row_bits, UINT32_MAX >> row_bits};
    int pieces = range.end - range.first;
    int processors = device_attribute(cudaDevAttrMultiProcessorCount);
    int room = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - UNIT_BYTES;
    int64_t bytes =
        CACHING_WARPS * sizeof(warp_space) + with.shape.columns.halo_count * sizeof(double);
    if (with.shape.caches_halo && bytes <= room) {
        auto kernel = multiply_irregular<CACHED_HALO, false>;
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, room);
        launch_early(kernel, processors, 32 * CACHING_WARPS, bytes, stream, with,
                     dealing{range, blocks_for(pieces, processors), 1, processors}, narrow, wide);
        return;
    }
    auto kernel =
        with.halo != nullptr
            ? (row_bits == 0 ? multiply_irregular<HALO, true> : multiply_irregular<HALO, false>)
            : (row_bits == 0 ? multiply_irregular<NO_HALO, true>
                             : multiply_irregular<NO_HALO, false>);
    // Several turns only where that leaves enough thread blocks to end together.
    int turns = row_bits == 0 ? 1 : max(1, min(MOST_TURNS, pieces / (WARPS * 12 * processors)));
    int per_block = WARPS * turns;
    launch_early(kernel, blocks_for(pieces, per_block), 32 * WARPS,
                 row_bits == 0 ? 0 : WARPS * sizeof(warp_space), stream, with,
                 dealing{range, per_block, per_block, 1}, narrow, wide);
}
