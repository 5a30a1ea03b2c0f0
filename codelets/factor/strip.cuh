// Eight rows of a triangular system with WIDE_SIDES right-hand sides, in the registers of a warp.
// The tensor cores take the sides as the rows of a product, so that a result is laid out as the
// next operand.
#ifndef CODELETS_FACTOR_STRIP_CUH
#define CODELETS_FACTOR_STRIP_CUH

#include "codelets/factor/tensor.cuh"
#include "codelets/launch.cuh"

extern "C" {
#include "codelets/fronts/subtree.h"
}

constexpr int STRIP_ROWS = 8;
constexpr int WIDE_SIDES = 16; // the height of the tensor cores' product

// What the strip from row `target` on loses for each unit in the strip from row `source` on. In the
// backward sweep the targets are the columns of a square, and the sources its rows.
struct alignas(BY_PRECISION(16, 8)) coupling {
    scalar at[2];

    template <sweep DIRECTION, bool ON_DIAGONAL, typename Square>
    static __device__ coupling between(const Square &l, int target, int source)
    {
        int lane = threadIdx.x % 32;
        target += lane / 8 + lane / 4 % 2 * 4;
        coupling made;
#pragma unroll
        for (int e = 0; e < 2; e++) {
            int from = source + lane % 4 + 4 * e;
            int row = DIRECTION == FORWARD ? target : from;
            int column = DIRECTION == FORWARD ? from : target;
            made.at[e] = ON_DIAGONAL ? l.below_diagonal(row, column) : l.at(row, column);
        }
        return made;
    }
};

// A strip's coupling with itself. Rows that are not pivots count as having 1 on the diagonal.
struct strip_triangle {
    coupling off_diagonal;
    scalar reciprocals[2];

    template <sweep DIRECTION, typename Square>
    static __device__ strip_triangle of(const Square &l, int first)
    {
        int row = first + threadIdx.x % 4;
        return {coupling::between<DIRECTION, true>(l, first, first),
                {l.reciprocal(row, 1), l.reciprocal(row + 4, 1)}};
    }
};

// Lane 4 g + q has rows q and q + 4 of sides g and g + 8.
struct strip {
    scalar at[2][2]; // by side, then by row

    __device__ void operator+=(const strip &other)
    {
#pragma unroll
        for (int k = 0; k < 4; k++) {
            at[k / 2][k % 2] += other.at[k / 2][k % 2];
        }
    }

    __device__ void subtract(const strip &source, coupling l)
    {
        scalar negated[] = {-l.at[0], -l.at[1]};
        multiply_add(at[0], at[1], source.at[0], source.at[1], negated);
    }

    template <sweep DIRECTION> __device__ void solve(const strip_triangle &triangle)
    {
        int q = threadIdx.x % 4;
#pragma unroll
        for (int step = 0; step < STRIP_ROWS; step++) {
            int j = DIRECTION == FORWARD ? step : STRIP_ROWS - 1 - step;
            scalar l[2];
#pragma unroll
            for (int e = 0; e < 2; e++) {
                l[e] =
                    __shfl_sync(WHOLE_WARP, triangle.off_diagonal.at[j / 4], 8 * q + 4 * e + j % 4);
            }
#pragma unroll
            for (auto &side : at) {
                scalar x =
                    __shfl_sync(WHOLE_WARP, side[j / 4] * triangle.reciprocals[j / 4], j % 4, 4);
                side[0] -= l[0] * x;
                side[1] -= l[1] * x;
                side[j / 4] = q == j % 4 ? x : side[j / 4];
            }
        }
    }
};

#endif
