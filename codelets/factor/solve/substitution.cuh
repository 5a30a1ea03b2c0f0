// Substitution with one right-hand side, which is bound by reading the panel and by waiting.
#ifndef CODELETS_FACTOR_SOLVE_SUBSTITUTION_CUH
#define CODELETS_FACTOR_SOLVE_SUBSTITUTION_CUH

#include "codelets/factor/solve/square.cuh"

constexpr int RUN_GROUPS = SUBSTITUTION_THREADS / PANEL_WIDTH; // with a thread for each row

// One square at a time would not keep the memory busy.
constexpr bool HAS_SMALL_SQUARES = sizeof(factor_scalar) < sizeof(double);

// A run of rows of L y = b, by a thread block.
template <bool SIGNED> __device__ void forward_block(const front_sweep<1, SIGNED> &front)
{
    constexpr int COLUMNS = PANEL_WIDTH / RUN_GROUPS;
    __shared__ unit_square diagonal;
    __shared__ scalar partial[RUN_GROUPS][PANEL_WIDTH];
    int i = threadIdx.x % PANEL_WIDTH;
    int group = threadIdx.x / PANEL_WIDTH;
    int earlier = min(front.run, front.pivot_runs());
    int width = 0;
    if (front.run < front.pivot_runs()) {
        square own = front.square_at(front.run, front.run);
        diagonal.load(own);
        width = own.columns;
    }

    scalar given = 0;
    front.template gather<2>({element{front.row_of(front.run, i)}}, group, RUN_GROUPS, &given);
    scalar sums[2] = {};
    for (int j = 0; j < earlier; j++) {
        square left = front.square_at(front.run, j);
        factor_scalar l[COLUMNS];
#pragma unroll
        for (int c = 0; c < COLUMNS; c++) {
            l[c] = left.at(i, group * COLUMNS + c);
        }
        if (HAS_SMALL_SQUARES && group == j % RUN_GROUPS && j + 2 < earlier) {
            front.square_at(front.run, j + 2).prefetch(i, 0, PANEL_WIDTH);
        }
        element solved{front.row_of(j, group * COLUMNS + i % COLUMNS)};
        scalar y =
            front.await(front.forward_place(solved), j + 1 == earlier ? AT_ONCE : AT_LEISURE);
#pragma unroll
        for (int c = 0; c < COLUMNS; c++) {
            sums[c % 2] -= l[c] * __shfl_sync(WHOLE_WARP, y, c);
        }
    }
    partial[group][i] = sums[0] + sums[1] + given;
    __syncthreads();
    // No barrier of the block follows, and one warp substitutes.
    if (threadIdx.x >= 32) {
        return;
    }

    scalar value[2] = {};
#pragma unroll
    for (int g = 0; g < RUN_GROUPS; g++) {
        value[0] += partial[g][i];
        value[1] += partial[g][i + 32];
    }
    diagonal.substitute<false>(value, width);
#pragma unroll
    for (int half = 0; half < 2; half++, i += 32) {
        front.post(front.forward_place({front.row_of(front.run, i)}),
                   width > 0 ? scalar(value[half] * diagonal.reciprocals[i]) : value[half]);
    }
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

// A run of pivots of L^T x = y, by a thread block. It goes up from the last row, whose x is known
// first, so it reads most of its panel while its ancestors are still being solved.
template <bool SIGNED> __device__ void backward_block(const front_sweep<1, SIGNED> &front)
{
    constexpr int COLUMNS = PANEL_WIDTH / SOLVE_WARPS;
    __shared__ unit_square diagonal;
    __shared__ scalar remainder[PANEL_WIDTH];
    __shared__ scalar known[2][PANEL_WIDTH]; // used in turn, so that a step needs one barrier
    int lane = threadIdx.x % 32;
    int warp = threadIdx.x / 32;
    int i = threadIdx.x % PANEL_WIDTH;
    int group = threadIdx.x / PANEL_WIDTH;
    int last = front.runs() - 1;
    auto place_in = [&](int run) {
        return front.backward_place({run > front.run ? front.row_of(run, i) : NO_ROW});
    };
    // The groups take turns to wait for a run's x, and look up its places two steps before.
    int place = place_in(last - group);
    diagonal.load(front.square_at(front.run, front.run));
    int own = warp + lane / 4 * SOLVE_WARPS;
    if (lane % 4 == 0) {
        remainder[own] = front.halfway({front.row_of(front.run, own)});
    }

    scalar sum[COLUMNS] = {};
    for (int run = last; run > front.run; run--) {
        square below = front.square_at(run, front.run);
        factor_scalar l[2][COLUMNS];
#pragma unroll
        for (int e = 0; e < 2 * COLUMNS; e++) {
            l[e % 2][e / 2] = below.at(lane + e % 2 * 32, warp + e / 2 * SOLVE_WARPS);
        }
        if (HAS_SMALL_SQUARES && group == (last - run + 1) % RUN_GROUPS && run - 2 > front.run) {
            front.square_at(run - 2, front.run).prefetch(i, 0, PANEL_WIDTH);
        }
        if (group == (last - run) % RUN_GROUPS) {
            known[run % 2][i] = front.await(place, run == front.run + 1 ? AT_ONCE : AT_LEISURE);
        } else if (group == (last - run + 2) % RUN_GROUPS && last - run >= 2) {
            place = place_in(run - 2);
        }
        __syncthreads();
#pragma unroll
        for (int e = 0; e < 2 * COLUMNS; e++) {
            sum[e / 2] += l[e % 2][e / 2] * known[run % 2][lane + e % 2 * 32];
        }
    }
    scalar subtracted = sum_eight_ways(sum);
    if (lane % 4 == 0) {
        remainder[own] = (remainder[own] - subtracted) * diagonal.reciprocals[own];
    }
    __syncthreads();
    if (warp > 0) {
        return;
    }

    scalar value[2] = {remainder[lane], remainder[lane + 32]};
    diagonal.substitute<true>(value, min(front.of.pivots - front.run * PANEL_WIDTH, PANEL_WIDTH));
#pragma unroll
    for (int half = 0; half < 2; half++) {
        front.post(front.backward_place({front.row_of(front.run, lane + half * 32)}), value[half]);
    }
    __syncwarp();
    front.turn_back(lane, 32);
}

// A warp has a lane for each pivot of a small front, and reads so many of its columns together.
constexpr int WARP_COLUMNS = 8;

template <bool SIGNED> __device__ void forward_warp(const front_sweep<1, SIGNED> &front)
{
    int lane = threadIdx.x % 32;
    int first = front.run * PANEL_WIDTH;
    square panel = front.panel();
    panel.prefetch(lane, first, first + PANEL_WIDTH);
    scalar reciprocal = front.run == 0 ? panel.reciprocal(lane, 0) : 0;
    auto own = [&](int half) {
        int row = first + half * 32 + lane;
        return element{row < panel.rows ? row : NO_ROW};
    };
    scalar value[2] = {};
    if (panel.rows - first <= 32) {
        front.template gather<8 / SCALAR_WIDTH>({own(0)}, 0, 1, value);
    } else {
        front.template gather<4 / SCALAR_WIDTH>({own(0), own(1)}, 0, 1, value);
    }
    element pivot{front.run > 0 && lane < panel.columns ? lane : NO_ROW};
    scalar solved = front.await(front.forward_place(pivot), AT_ONCE);
    for (int start = 0; start < panel.columns; start += WARP_COLUMNS) {
        factor_scalar l[WARP_COLUMNS][2];
#pragma unroll
        for (int e = 0; e < 2 * WARP_COLUMNS; e++) {
            l[e / 2][e % 2] = panel.below_diagonal(first + e % 2 * 32 + lane, start + e / 2);
        }
#pragma unroll
        for (int c = 0; c < WARP_COLUMNS; c++) {
            scalar y = __shfl_sync(
                WHOLE_WARP, front.run == 0 ? scalar(value[0] * reciprocal) : solved, start + c);
            value[0] -= l[c][0] * y;
            value[1] -= l[c][1] * y;
        }
    }
    front.post(front.forward_place(own(0)),
               first + lane < panel.columns ? scalar(value[0] * reciprocal) : value[0]);
    front.post(front.forward_place(own(1)), value[1]);
}

// The products of a small front's rows below the pivots with their x; a lane gets that of its
// pivot.
template <bool SIGNED> __device__ scalar sum_below_pivots(const front_sweep<1, SIGNED> &front)
{
    int lane = threadIdx.x % 32;
    square panel = front.panel();
    scalar total = 0; // lane 4 c + g has column 8 g + c
    for (int run = front.runs() - 1; run > 0; run--) {
        scalar x[2];
        await_values(front.all.posted,
                     {front.backward_place({front.row_of(run, lane)}),
                      front.backward_place({front.row_of(run, lane + 32)})},
                     AT_LEISURE, x);
        int row = panel.columns + (run - 1) * PANEL_WIDTH + lane;
        for (int start = 0; start < panel.columns; start += WARP_COLUMNS) {
            scalar sum[WARP_COLUMNS] = {};
#pragma unroll
            for (int e = 0; e < 2 * WARP_COLUMNS; e++) {
                sum[e / 2] += panel.at(row + e % 2 * 32, start + e / 2) * x[e % 2];
            }
            scalar summed = sum_eight_ways(sum);
            total += lane % 4 == start / WARP_COLUMNS ? summed : 0;
        }
    }
    return __shfl_sync(WHOLE_WARP, total, lane % WARP_COLUMNS * 4 + lane / WARP_COLUMNS);
}

template <bool SIGNED> __device__ void backward_warp(const front_sweep<1, SIGNED> &front)
{
    int lane = threadIdx.x % 32;
    square panel = front.panel();
    panel.prefetch(lane, 0, panel.rows);
    element own{front.row_of(0, lane)};
    scalar reciprocal = panel.reciprocal(lane, 0);
    scalar value = front.halfway(own);
    value -= sum_below_pivots(front);
    panel.rows = panel.columns;
    for (int top = panel.rows - 1; top > 0; top -= WARP_COLUMNS) {
        factor_scalar l[WARP_COLUMNS];
#pragma unroll
        for (int r = 0; r < WARP_COLUMNS; r++) {
            l[r] = panel.below_diagonal(top - r, lane);
        }
#pragma unroll
        for (int r = 0; r < WARP_COLUMNS; r++) {
            value -= l[r] * __shfl_sync(WHOLE_WARP, scalar(value * reciprocal), max(top - r, 0));
        }
    }
    front.post(front.backward_place(own), value * reciprocal);
    __syncwarp();
    front.turn_back(lane, 32);
}

#endif
