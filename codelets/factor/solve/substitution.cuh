// Substitution with one right-hand side, which is bound by reading the panel and by waiting.
#ifndef CODELETS_FACTOR_SOLVE_SUBSTITUTION_CUH
#define CODELETS_FACTOR_SOLVE_SUBSTITUTION_CUH

#include "codelets/factor/solve/square.cuh"

// Rows [64 square, 64 square + 64) of L y = b. After await_inputs(), right_side(row) gives b.
// Rows below the pivots go to `update`, and `finished` counts the block.
template <typename Await, typename RightSide>
__device__ void forward_block(const front_solve &front, int square, scalar *update, int *finished,
                              Await await_inputs, RightSide right_side)
{
    constexpr int GROUPS = SUBSTITUTION_THREADS / PANEL_WIDTH;
    constexpr int COLUMNS = PANEL_WIDTH / GROUPS;
    __shared__ unit_square diagonal;
    __shared__ scalar partial[GROUPS][PANEL_WIDTH];
    int first = square * PANEL_WIDTH;
    // Zero for a square below the pivots.
    int width = max(0, min(front.pivots - first, PANEL_WIDTH));
    int row = first + threadIdx.x % PANEL_WIDTH;
    int group = threadIdx.x / PANEL_WIDTH;
    if (width > 0) {
        diagonal.load(front, first, front.rows - first, width);
    }

    await_inputs();
    scalar given = group == 0 && row < front.rows ? right_side(row) : 0;
    scalar sums[2] = {};
    int end = min(first, front.pivots);
    for (int column = group * COLUMNS; column < end; column += PANEL_WIDTH) {
        scalar l[COLUMNS];
#pragma unroll
        for (int c = 0; c < COLUMNS; c++) {
            bool exists = row < front.rows && column + c < end;
            l[c] = exists ? front.panel[(column + c) * front.stride + row] : 0;
        }
        int mine = column + threadIdx.x % COLUMNS;
        bool is_urgent = column + PANEL_WIDTH >= end;
        scalar y = 0;
        if (mine < end) {
            await_values(front.posted, {mine}, is_urgent, &y);
        }
#pragma unroll
        for (int c = 0; c < COLUMNS; c++) {
            sums[c % 2] -= l[c] * __shfl_sync(WHOLE_WARP, y, c);
        }
    }
    partial[group][threadIdx.x % PANEL_WIDTH] = sums[0] + sums[1] + given;
    __syncthreads();
    // No barrier of the block follows, and one warp substitutes.
    if (threadIdx.x >= 32) {
        return;
    }

    int lane = threadIdx.x;
    scalar value[2] = {};
#pragma unroll
    for (int g = 0; g < GROUPS; g++) {
        value[0] += partial[g][lane];
        value[1] += partial[g][lane + 32];
    }
    diagonal.substitute<false>(value, width);
#pragma unroll
    for (int half = 0; half < 2; half++) {
        row = first + half * 32 + lane;
        if (row < front.pivots) {
            scalar y = value[half] * diagonal.reciprocals[half * 32 + lane];
            post_value(front.posted, row, y);
            front.x[row] = y;
        } else if (row < front.rows) {
            update[row - front.pivots] = value[half];
        }
    }
    announce(finished, nullptr);
}

// Sum each of a warp's eight arrays of 32 numbers; lane i gets sum i / 4. Halving the arrays along
// with the lanes takes 9 shuffles instead of 40.
__device__ inline scalar sum_eight_ways(scalar (&sum)[8])
{
#pragma unroll
    for (int kept = 4; kept > 0; kept /= 2) {
        bool is_upper = (threadIdx.x & (4 * kept)) != 0;
#pragma unroll
        for (int c = 0; c < kept; c++) {
            scalar given = is_upper ? sum[c] : sum[c + kept];
            sum[c] =
                (is_upper ? sum[c + kept] : sum[c]) + __shfl_xor_sync(WHOLE_WARP, given, 4 * kept);
        }
    }
    return sum_of_lanes<4>(sum[0]);
}

// Pivots [64 square, 64 square + 64) of L^T x = y. After await_inputs(), known(row) gives x in the
// rows below the pivots.
template <typename Await, typename Known>
__device__ void backward_block(const front_solve &front, int square, Await await_inputs,
                               Known known)
{
    constexpr int COLUMNS = PANEL_WIDTH / SOLVE_WARPS;
    // A tall panel streams through one thread block, so many loads must be in flight.
    constexpr int RUNS = 4 / SCALAR_WIDTH;
    constexpr int STAGED = 1024 / SCALAR_WIDTH;
    __shared__ unit_square diagonal;
    __shared__ scalar remainder[PANEL_WIDTH];
    __shared__ scalar staged[STAGED];
    int first = square * PANEL_WIDTH;
    int width = min(front.pivots - first, PANEL_WIDTH);
    int lane = threadIdx.x % 32;
    int warp = threadIdx.x / 32;
    int own = warp + lane / 4 * SOLVE_WARPS;
    scalar y = own < width ? front.x[first + own] : 0;
    diagonal.load(front, first, width, width);
    auto element = [&](int row, int c) {
        int column = warp + c * SOLVE_WARPS;
        return column < width ? front.panel[(first + column) * front.stride + row] : 0;
    };

    await_inputs();
    scalar sum[COLUMNS] = {};
    // The first barrier keeps `staged` until all warps have read it.
    for (int top = front.pivots; top < front.rows; top += STAGED) {
        __syncthreads();
#pragma unroll
        for (int k = 0; k < STAGED; k += SUBSTITUTION_THREADS) {
            int row = top + k + threadIdx.x;
            staged[k + threadIdx.x] = row < front.rows ? known(row) : 0;
        }
        __syncthreads();
        for (int k = 0; k < min(STAGED, front.rows - top) && warp < width; k += 32 * RUNS) {
            scalar l[RUNS][COLUMNS];
#pragma unroll
            for (int e = 0; e < RUNS * COLUMNS; e++) {
                int row = top + k + e % RUNS * 32 + lane;
                l[e % RUNS][e / RUNS] = element(min(row, front.rows - 1), e / RUNS);
            }
#pragma unroll
            for (int e = 0; e < RUNS * COLUMNS; e++) {
                sum[e % COLUMNS] +=
                    l[e / COLUMNS][e % COLUMNS] * staged[k + e / COLUMNS * 32 + lane];
            }
        }
    }
    for (int later = blocks_for(front.pivots, PANEL_WIDTH) - 1; later > square; later--) {
        int row = later * PANEL_WIDTH + lane;
        scalar l[2][COLUMNS];
#pragma unroll
        for (int e = 0; e < 2 * COLUMNS; e++) {
            l[e % 2][e / 2] =
                row + e % 2 * 32 < front.pivots ? element(row + e % 2 * 32, e / 2) : 0;
        }
        // Beyond the pivots, l is zero.
        scalar x[2];
        await_values(front.posted, {min(row, front.pivots - 1), min(row + 32, front.pivots - 1)},
                     later == square + 1, x);
#pragma unroll
        for (int c = 0; c < COLUMNS; c++) {
            sum[c] += l[0][c] * x[0] + l[1][c] * x[1];
        }
    }
    scalar scaled = (y - sum_eight_ways(sum)) * diagonal.reciprocals[own];
    if (lane % 4 == 0) {
        remainder[own] = scaled;
    }
    __syncthreads();
    if (warp > 0) {
        return;
    }

    scalar value[2] = {remainder[lane], remainder[lane + 32]};
    diagonal.substitute<true>(value, width);
#pragma unroll
    for (int half = 0; half < 2; half++) {
        if (half * 32 + lane < width) {
            post_value(front.posted, first + half * 32 + lane, value[half]);
            front.x[first + half * 32 + lane] = value[half];
        }
    }
    announce(front.progress, nullptr);
}

// A small front for one warp: each lane has a row in every 32. The parameters of its two sweeps are
// those of forward_block and backward_block.
class warp_front
{
    // is_solved_by_a_warp allows 128 rows, and a pivot for each lane.
    static constexpr int ROWS = 4;
    const front_solve &front;
    int lane = threadIdx.x % 32;
    scalar reciprocal = 0; // of this lane's pivot

    // Column j below its pivot.
    __device__ scalar element(int q, int j) const
    {
        int row = q * 32 + lane;
        return row > j && row < front.rows ? front.panel[j * front.stride + row] : 0;
    }

  public:
    __device__ explicit warp_front(const front_solve &of) : front(of)
    {
        prefetch_panel(front);
        if (lane < front.pivots) {
            reciprocal = reciprocal_of(front.panel[lane * front.stride + lane]);
        }
    }

    template <typename Await, typename RightSide>
    __device__ void forward(scalar *update, int *finished, Await await_inputs, RightSide right_side)
    {
        await_inputs();
        scalar value[ROWS];
#pragma unroll
        for (int q = 0; q < ROWS; q++) {
            value[q] = q * 32 + lane < front.rows ? right_side(q * 32 + lane) : 0;
        }
#pragma unroll 4
        for (int j = 0; j < front.pivots; j++) {
            scalar y = __shfl_sync(WHOLE_WARP, value[0] * reciprocal, j);
#pragma unroll
            for (int q = 0; q < ROWS; q++) {
                value[q] -= element(q, j) * y;
            }
        }
#pragma unroll
        for (int q = 0; q < ROWS; q++) {
            int row = q * 32 + lane;
            if (row < front.pivots) {
                front.x[row] = value[q] * reciprocal;
            } else if (row < front.rows) {
                update[row - front.pivots] = value[q];
            }
        }
        announce(finished, nullptr);
    }

    template <typename Await, typename Known>
    __device__ void backward(Await await_inputs, Known known)
    {
        scalar y = lane < front.pivots ? front.x[lane] : 0;
        await_inputs();
        scalar x[ROWS];
#pragma unroll
        for (int q = 0; q < ROWS; q++) {
            int row = q * 32 + lane;
            x[q] = row >= front.pivots && row < front.rows ? known(row) : 0;
        }
#pragma unroll 4
        for (int j = front.pivots - 1; j >= 0; j--) {
            scalar sum = 0;
#pragma unroll
            for (int q = ROWS - 1; q >= 0; q--) {
                sum += element(q, j) * x[q];
            }
            sum = sum_of_lanes<32>(sum);
            x[0] = lane == j ? scalar((y - sum) * reciprocal) : x[0];
        }
        if (lane < front.pivots) {
            front.x[lane] = x[0];
        }
        announce(front.progress, nullptr);
    }
};

#endif
