// Eight rows of a front with WIDE_SIDES right-hand sides, in the registers of a warp. The tensor
// cores take the sides as the rows of a product, so that a result is laid out as the next operand.
#ifndef CODELETS_FACTOR_SOLVE_STRIP_CUH
#define CODELETS_FACTOR_SOLVE_STRIP_CUH

#include "codelets/factor/solve/front_sweep.cuh"
#include "codelets/factor/tensor.cuh"

constexpr int STRIP_ROWS = 8;
constexpr int WIDE_SIDES = 16; // the height of the tensor cores' product

// What the strip from row `target` on loses for each unit in the strip from row `source` on. In the
// backward sweep the targets are the columns of a square, and the sources its rows.
struct coupling {
    scalar at[2];

    template <sweep DIRECTION, bool ON_DIAGONAL>
    static __device__ coupling between(const square &l, int target, int source)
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

    template <sweep DIRECTION> static __device__ strip_triangle of(const square &l, int first)
    {
        int row = first + threadIdx.x % 4;
        return {coupling::between<DIRECTION, true>(l, first, first),
                {l.reciprocal(row, 1), l.reciprocal(row + 4, 1)}};
    }
};

// A lane's elements of the strip that has the front's rows row_of(0) to row_of(7).
struct strip_elements {
    element of[4];

    template <typename Row> __device__ explicit strip_elements(Row row_of)
    {
#pragma unroll
        for (int k = 0; k < 4; k++) {
            of[k] = {row_of(threadIdx.x % 4 + 4 * (k % 2)),
                     int(threadIdx.x % 32 / 4) + 8 * (k / 2)};
        }
    }
};

// Lane 4 g + q has rows q and q + 4 of sides g and g + 8.
struct strip {
    scalar at[2][2]; // by side, then by row

    template <sweep DIRECTION, typename Front>
    static __device__ int place_of(const Front &front, element own)
    {
        return DIRECTION == FORWARD ? front.forward_place(own) : front.backward_place(own);
    }

    // What the sweep starts from.
    template <sweep DIRECTION, typename Front>
    static __device__ strip given(const Front &front, const strip_elements &own)
    {
        strip made{};
        if constexpr (DIRECTION == FORWARD) {
            front.template gather<2 / SCALAR_WIDTH>(own.of, 0, 1, &made.at[0][0]);
        } else {
#pragma unroll
            for (int k = 0; k < 4; k++) {
                made.at[k / 2][k % 2] = front.halfway(own.of[k]);
            }
        }
        return made;
    }

    template <sweep DIRECTION, typename Front>
    static __device__ strip awaited(const Front &front, const strip_elements &own)
    {
        int places[4];
#pragma unroll
        for (int k = 0; k < 4; k++) {
            places[k] = place_of<DIRECTION>(front, own.of[k]);
        }
        strip made;
        await_values(front.all.posted, places, AT_LEISURE, &made.at[0][0]);
        return made;
    }

    template <sweep DIRECTION, typename Front>
    __device__ void post(const Front &front, const strip_elements &own) const
    {
#pragma unroll
        for (int k = 0; k < 4; k++) {
            front.post(place_of<DIRECTION>(front, own.of[k]), at[k / 2][k % 2]);
        }
    }

    __device__ void operator+=(const strip &other)
    {
#pragma unroll
        for (int k = 0; k < 4; k++) {
            at[k / 2][k % 2] += other.at[k / 2][k % 2];
        }
    }

    __device__ void subtract(const strip &source, coupling l)
    {
#pragma unroll
        for (int e = 0; e < 2; e++) {
            multiply_add(at[0], at[1], source.at[0][e], source.at[1][e], -l.at[e]);
        }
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
