// The rows under a factored square. It substitutes rather than multiplying by an inverse, which
// would lose digits.
#ifndef CODELETS_FACTOR_SOLVE_ROWS_CUH
#define CODELETS_FACTOR_SOLVE_ROWS_CUH

#include "codelets/factor/strip.cuh"

extern "C" {
#include "codelets/pivoting/turns.h"
}

// Each row is a right-hand side.
constexpr int SOLVING_THREADS = 32 * SOLVED_ROWS / WIDE_SIDES;

static __device__ __noinline__ void turn_row(const column_turn *turns, scalar *x, int stride)
{
    turn_window(turns, FORWARD, ALONG_ROW, x, stride);
}

// The signs go into its columns, and a turn that only scales into its rows.
template <bool SIGNED> struct mirrored_triangle {
    const scalar *values;
    int stride;
    int order;
    const column_turn *turns;
    bool only_scales;

    __device__ scalar at(int row, int column) const
    {
        if (row >= order) {
            return 0;
        }
        scalar value = mirrored(values[column * stride + row]);
        if (!SIGNED) {
            return value;
        }
        double unscale = only_scales ? 1 / turns[row].weights[FORWARD][0] : 1;
        return value * unscale * sign_of(&turns[column]);
    }

    __device__ scalar below_diagonal(int row, int column) const
    {
        return row > column ? at(row, column) : 0;
    }
};

// X becomes X L^-T, for L of order up to PANEL_WIDTH and the first SOLVED_ROWS rows of X. With
// SIGNED it turns X first, and applies S last. Its time is that of waiting for memory, so all of X
// and L travel at once.
template <bool SIGNED>
__device__ void solve_rows(const scalar *l, int l_stride, int order, const column_turn *turns,
                           scalar *x, int x_stride, int rows)
{
    constexpr int STRIPS = PANEL_WIDTH / STRIP_ROWS;
    static_assert(STRIPS * 32 == SOLVING_THREADS, "a warp loads the couplings of each strip");
    __shared__ coupling couplings[STRIPS * (STRIPS + 1) / 2][32];
    __shared__ scalar reciprocals[PANEL_WIDTH];
    auto pair = [](int target, int source) { return target * (target + 1) / 2 + source; };
    int thread = threadIdx.x;
    int lane = thread % 32;
    int warp = thread / 32;
    bool only_scales =
        !SIGNED || __syncthreads_and(thread >= order || stays_in_place(&turns[thread])) != 0;
    if (!only_scales) {
        if (thread < min(rows, SOLVED_ROWS)) {
            turn_row(turns, x + thread, x_stride);
        }
        __syncthreads();
    }

    strip values[STRIPS] = {};
    auto for_each_of = [&](int s, auto visit) {
#pragma unroll
        for (int k = 0; k < 4; k++) {
            int row = warp * WIDE_SIDES + lane / 4 + 8 * (k / 2);
            int column = s * STRIP_ROWS + lane % 4 + 4 * (k % 2);
            if (row < rows && column < order) {
                visit(values[s].at[k / 2][k % 2], x[column * x_stride + row]);
            }
        }
    };
#pragma unroll
    for (int s = 0; s < STRIPS; s++) {
        for_each_of(s, [](scalar &value, scalar &stored) { value = stored; });
    }
    mirrored_triangle<SIGNED> triangle{l, l_stride, order, turns, only_scales};
    coupling own[STRIPS];
#pragma unroll
    for (int s = 0; s < STRIPS; s++) {
        own[s] = coupling::between<FORWARD, true>(triangle, warp * STRIP_ROWS, s * STRIP_ROWS);
    }
    if (thread < PANEL_WIDTH) {
        reciprocals[thread] = thread < order ? reciprocal_of(triangle.at(thread, thread)) : 1;
    }
#pragma unroll
    for (int s = 0; s < STRIPS; s++) {
        if (s <= warp) {
            couplings[pair(warp, s)][lane] = own[s];
        }
    }
    __syncthreads();

#pragma unroll
    for (int s = 0; s < STRIPS; s++) {
        if (s * STRIP_ROWS >= order || warp * WIDE_SIDES >= rows) {
            break;
        }
        const scalar *own_reciprocals = reciprocals + s * STRIP_ROWS + lane % 4;
        values[s].template solve<FORWARD>(
            {couplings[pair(s, s)][lane], {own_reciprocals[0], own_reciprocals[4]}});
#pragma unroll
        for (int later = s + 1; later < STRIPS; later++) {
            values[later].subtract(values[s], couplings[pair(later, s)][lane]);
        }
        for_each_of(s, [](scalar &value, scalar &stored) { stored = value; });
    }
}

#endif
