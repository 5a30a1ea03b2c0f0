// A square on the diagonal of L, and substitution with it by one warp. Its columns are divided by
// their pivots beforehand, which leaves only shuffles and multiply-adds on the critical path.
#ifndef CODELETS_FACTOR_SOLVE_SQUARE_CUH
#define CODELETS_FACTOR_SOLVE_SQUARE_CUH

#include "codelets/factor/solve/front_sweep.cuh"

struct unit_square {
    // By column, and zero from the diagonal up; the odd stride suits reading it both ways. Complex
    // values have room only if the later columns are folded into those zeros.
    static constexpr int KEPT = PANEL_WIDTH / SCALAR_WIDTH;
    scalar kept[KEPT][PANEL_WIDTH + 1];
    scalar reciprocals[PANEL_WIDTH]; // 1 beyond the pivots

    __device__ int place(int column, int row) const
    {
        return column < KEPT
                   ? column * (PANEL_WIDTH + 1) + row
                   : (PANEL_WIDTH - 1 - column) * (PANEL_WIDTH + 1) + PANEL_WIDTH - 1 - row;
    }

    __device__ scalar below(int column, int row) const
    {
        return !IS_COMPLEX    ? kept[column][row]
               : row > column ? (&kept[0][0])[place(column, row)]
                              : 0;
    }

    // By the whole thread block, which must meet again before a warp substitutes.
    __device__ void load(const square &from)
    {
        constexpr int GROUPS = SUBSTITUTION_THREADS / PANEL_WIDTH;
        int i = threadIdx.x % PANEL_WIDTH;
        int group = threadIdx.x / PANEL_WIDTH;
        factor_scalar l[PANEL_WIDTH / GROUPS];
#pragma unroll
        for (int c = 0; c < PANEL_WIDTH / GROUPS; c++) {
            l[c] = from.below_diagonal(i, c * GROUPS + group);
        }
        if (group == 0) {
            reciprocals[i] = from.reciprocal(i, 1);
        }
        __syncthreads();
#pragma unroll
        for (int c = 0; c < PANEL_WIDTH / GROUPS; c++) {
            int j = c * GROUPS + group;
            if (!IS_COMPLEX || i > j) {
                (&kept[0][0])[place(j, i)] = l[c] * reciprocals[j];
            }
        }
    }

    // A lane has the rows `lane` and `lane` + 32. Every lane solves a few unknowns for itself, so
    // that they take one round of shuffles.
    template <bool TRANSPOSED> __device__ void substitute(scalar (&value)[2], int width) const
    {
        constexpr int AT_ONCE = 4;
        int lane = threadIdx.x % 32;
        auto in_turn = [](int step) { return TRANSPOSED ? PANEL_WIDTH - 1 - step : step; };
        auto weight = [&](int row, int known) {
            return TRANSPOSED ? below(row, known) : below(known, row);
        };
#pragma unroll
        for (int start = 0; start < PANEL_WIDTH; start += 32) {
            int half = in_turn(start) / 32;
            if (half * 32 >= width) {
                continue;
            }
#pragma unroll
            for (int step = start; step < start + 32; step += AT_ONCE) {
                scalar solved[AT_ONCE];
#pragma unroll
                for (int k = 0; k < AT_ONCE; k++) {
                    solved[k] = __shfl_sync(WHOLE_WARP, value[half], in_turn(step + k) % 32);
                }
#pragma unroll
                for (int k = 0; k < AT_ONCE; k++) {
                    int known = in_turn(step + k);
#pragma unroll
                    for (int later = k + 1; later < AT_ONCE; later++) {
                        solved[later] -= weight(in_turn(step + later), known) * solved[k];
                    }
                    value[half] -= weight(half * 32 + lane, known) * solved[k];
                    if (start == 0) {
                        value[1 - half] -= weight((1 - half) * 32 + lane, known) * solved[k];
                    }
                }
            }
        }
    }
};

#endif
