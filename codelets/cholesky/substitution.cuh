// Substitution with one right-hand side, which is bound by reading the panel and by waiting.
#ifndef CODELETS_CHOLESKY_SUBSTITUTION_CUH
#define CODELETS_CHOLESKY_SUBSTITUTION_CUH

#include "codelets/cholesky/tickets.cuh"

// By column, with reciprocals on the diagonal; the odd stride suits reading it both ways.
using diagonal_square = double[PANEL_WIDTH][PANEL_WIDTH + 1];

__device__ inline void load_diagonal(diagonal_square &to, const front_solve &front, int first,
                                     int rows, int width)
{
    int i = threadIdx.x % PANEL_WIDTH;
    const double *from = front.panel + first * front.stride + first + i;
#pragma unroll 8
    for (int j = threadIdx.x / PANEL_WIDTH; j < width; j += SUBSTITUTION_THREADS / PANEL_WIDTH) {
        to[j][i] = i >= j && i < rows ? from[j * front.stride] : 0;
    }
    if (i < width && i % (SUBSTITUTION_THREADS / PANEL_WIDTH) == threadIdx.x / PANEL_WIDTH) {
        to[i][i] = 1 / to[i][i];
    }
}

// Rows [64 square, 64 square + 64) of L y = b. After await_inputs(), right_side(row) gives b.
// Rows below the pivots go to `update`, and `finished` counts the block.
template <typename Await, typename RightSide>
__device__ void forward_block(const front_solve &front, int square, double *update, int *finished,
                              Await await_inputs, RightSide right_side)
{
    constexpr int GROUPS = SUBSTITUTION_THREADS / PANEL_WIDTH;
    constexpr int COLUMNS = PANEL_WIDTH / GROUPS;
    __shared__ diagonal_square diagonal;
    __shared__ double partial[GROUPS][PANEL_WIDTH];
    int first = square * PANEL_WIDTH;
    int width = max(0, min(front.pivots - first, PANEL_WIDTH));
    int row = first + threadIdx.x % PANEL_WIDTH;
    int group = threadIdx.x / PANEL_WIDTH;
    load_diagonal(diagonal, front, first, front.rows - first, width);

    await_inputs();
    double given = group == 0 && row < front.rows ? right_side(row) : 0;
    double sum = 0;
    int solved = 0;
    for (int earlier = 0; earlier * PANEL_WIDTH < min(first, front.pivots); earlier++) {
        int column = earlier * PANEL_WIDTH + group * COLUMNS;
        double l[COLUMNS];
#pragma unroll
        for (int c = 0; c < COLUMNS; c++) {
            bool exists = row < front.rows && column + c < front.pivots;
            l[c] = exists ? front.panel[(column + c) * front.stride + row] : 0;
        }
        if (solved <= earlier) {
            solved = wait_for(front.progress, earlier + 1);
        }
        int mine = column + threadIdx.x % COLUMNS;
        double y = mine < front.pivots ? __ldcg(&front.x[mine]) : 0;
#pragma unroll
        for (int c = 0; c < COLUMNS; c++) {
            sum -= l[c] * __shfl_sync(WHOLE_WARP, y, c);
        }
    }
    partial[group][threadIdx.x % PANEL_WIDTH] = sum + given;
    __syncthreads();
    if (threadIdx.x >= 32) {
        return;
    }

    int lane = threadIdx.x;
    double value[2] = {};
#pragma unroll
    for (int g = 0; g < GROUPS; g++) {
        value[0] += partial[g][lane];
        value[1] += partial[g][lane + 32];
    }
#pragma unroll
    for (int half = 0; half < 2; half++) {
#pragma unroll 4
        for (int j = half * 32; j < min(width, half * 32 + 32); j++) {
            double y = __shfl_sync(WHOLE_WARP, value[half], j % 32) * diagonal[j][j];
            double own = value[half] - diagonal[j][half * 32 + lane] * y;
            value[half] = lane == j % 32 ? y : lane > j % 32 ? own : value[half];
            if (half == 0) {
                value[1] -= diagonal[j][32 + lane] * y;
            }
        }
    }
#pragma unroll
    for (int half = 0; half < 2; half++) {
        row = first + half * 32 + lane;
        if (row < front.pivots) {
            front.x[row] = value[half];
        } else if (row < front.rows) {
            update[row - front.pivots] = value[half];
        }
    }
    announce(width > 0 ? front.progress : nullptr, finished);
}

// Pivots [64 square, 64 square + 64) of L^T x = y. After await_inputs(), known(row) gives x in the
// rows below the pivots.
template <typename Await, typename Known>
__device__ void backward_block(const front_solve &front, int square, Await await_inputs,
                               Known known)
{
    constexpr int WARPS = SUBSTITUTION_THREADS / 32;
    constexpr int COLUMNS = PANEL_WIDTH / WARPS;
    __shared__ diagonal_square diagonal;
    __shared__ double remainder[PANEL_WIDTH];
    int first = square * PANEL_WIDTH;
    int width = min(front.pivots - first, PANEL_WIDTH);
    int lane = threadIdx.x % 32;
    int warp = threadIdx.x / 32;
    load_diagonal(diagonal, front, first, width, width);
    double y =
        lane < COLUMNS && warp + lane * WARPS < width ? front.x[first + warp + lane * WARPS] : 0;
    auto element = [&](int row, int c) {
        int column = warp + c * WARPS;
        return column < width ? front.panel[(first + column) * front.stride + row] : 0;
    };

    await_inputs();
    double sum[COLUMNS] = {};
    // A tall panel streams through one thread block, so many loads must be in flight.
    constexpr int RUNS = 4;
    for (int row = front.pivots + lane; row < front.rows && warp < width; row += 32 * RUNS) {
        double l[RUNS][COLUMNS];
#pragma unroll
        for (int e = 0; e < RUNS * COLUMNS; e++) {
            l[e % RUNS][e / RUNS] = element(min(row + e % RUNS * 32, front.rows - 1), e / RUNS);
        }
#pragma unroll
        for (int run = 0; run < RUNS; run++) {
            double x = known(min(row + run * 32, front.rows - 1));
            x = row + run * 32 < front.rows ? x : 0;
#pragma unroll
            for (int c = 0; c < COLUMNS; c++) {
                sum[c] += l[run][c] * x;
            }
        }
    }
    int blocks = blocks_for(front.pivots, PANEL_WIDTH);
    int solved = 0;
    for (int later = blocks - 1; later > square; later--) {
        int row = later * PANEL_WIDTH + lane;
        double l[2][COLUMNS];
#pragma unroll
        for (int e = 0; e < 2 * COLUMNS; e++) {
            l[e % 2][e / 2] =
                row + e % 2 * 32 < front.pivots ? element(row + e % 2 * 32, e / 2) : 0;
        }
        if (solved < blocks - later) {
            solved = wait_for(front.progress, blocks - later);
        }
        double upper = row < front.pivots ? __ldcg(&front.x[row]) : 0;
        double lower = row + 32 < front.pivots ? __ldcg(&front.x[row + 32]) : 0;
#pragma unroll
        for (int c = 0; c < COLUMNS; c++) {
            sum[c] += l[0][c] * upper + l[1][c] * lower;
        }
    }
#pragma unroll
    for (int c = 0; c < COLUMNS; c++) {
        sum[c] = sum_of_lanes<32>(sum[c]);
        if (lane == c) {
            remainder[warp + c * WARPS] = y - sum[c];
        }
    }
    __syncthreads();
    if (warp > 0) {
        return;
    }

    double value[2] = {remainder[lane], remainder[lane + 32]};
#pragma unroll
    for (int half = 1; half >= 0; half--) {
#pragma unroll 4
        for (int j = min(width, half * 32 + 32) - 1; j >= half * 32; j--) {
            double x = __shfl_sync(WHOLE_WARP, value[half], j % 32) * diagonal[j][j];
            if (lane <= j % 32) {
                value[half] = lane == j % 32 ? x : value[half] - diagonal[half * 32 + lane][j] * x;
            }
            if (half == 1) {
                value[0] -= diagonal[lane][j] * x;
            }
        }
    }
#pragma unroll
    for (int half = 0; half < 2; half++) {
        if (half * 32 + lane < width) {
            front.x[first + half * 32 + lane] = value[half];
        }
    }
    announce(front.progress, nullptr);
}

// A small front for one warp: each lane has a row in every 32. The parameters of its two sweeps are
// those of forward_block and backward_block.
class warp_front
{
    static constexpr int ROWS = 4;
    const front_solve &front;
    int lane = threadIdx.x % 32;
    double reciprocal = 0; // of this lane's pivot

    // Column j below its pivot.
    __device__ double element(int q, int j) const
    {
        int row = q * 32 + lane;
        return row > j && row < front.rows ? front.panel[j * front.stride + row] : 0;
    }

  public:
    __device__ explicit warp_front(const front_solve &of) : front(of)
    {
        prefetch_panel(front);
        if (lane < front.pivots) {
            reciprocal = 1 / front.panel[lane * front.stride + lane];
        }
    }

    template <typename Await, typename RightSide>
    __device__ void forward(double *update, int *finished, Await await_inputs, RightSide right_side)
    {
        await_inputs();
        double value[ROWS];
#pragma unroll
        for (int q = 0; q < ROWS; q++) {
            value[q] = q * 32 + lane < front.rows ? right_side(q * 32 + lane) : 0;
        }
#pragma unroll 4
        for (int j = 0; j < front.pivots; j++) {
            double y = __shfl_sync(WHOLE_WARP, value[0] * reciprocal, j);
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
        double y = lane < front.pivots ? front.x[lane] : 0;
        await_inputs();
        double x[ROWS];
#pragma unroll
        for (int q = 0; q < ROWS; q++) {
            int row = q * 32 + lane;
            x[q] = row >= front.pivots && row < front.rows ? known(row) : 0;
        }
#pragma unroll 4
        for (int j = front.pivots - 1; j >= 0; j--) {
            double sum = 0;
#pragma unroll
            for (int q = ROWS - 1; q >= 0; q--) {
                sum += element(q, j) * x[q];
            }
            sum = sum_of_lanes<32>(sum);
            x[0] = lane == j ? (y - sum) * reciprocal : x[0];
        }
        if (lane < front.pivots) {
            front.x[lane] = x[0];
        }
        announce(front.progress, nullptr);
    }
};

#endif
