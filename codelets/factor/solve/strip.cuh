// Eight rows of a front with WIDE_SIDES right-hand sides, in the registers of a warp. The tensor
// cores take the sides as the rows of a product, so that a result is laid out as the next operand.
#ifndef CODELETS_FACTOR_SOLVE_STRIP_CUH
#define CODELETS_FACTOR_SOLVE_STRIP_CUH

#include "codelets/factor/solve/tickets.cuh"
#include "codelets/factor/tensor.cuh"

extern "C" {
#include "codelets/factor/solve/solve_subtree.h"
}

constexpr int STRIP_ROWS = 8;
static_assert(WIDE_SIDES == 16, "the height of the tensor cores' product");

// A row, or the first of several, in each right-hand side. Null if there is none.
struct strided_rows {
    scalar *values;
    int stride;
};

struct weighted_rows : strided_rows {
    scalar weight;
};

// What the strip from row `target` on loses for each unit in the strip from row `source` on.
struct coupling {
    scalar at[2];

    template <sweep DIRECTION>
    static __device__ coupling between(const front_solve &front, int target, int source)
    {
        int lane = threadIdx.x % 32;
        target += lane / 8 + lane / 4 % 2 * 4;
        coupling made;
#pragma unroll
        for (int e = 0; e < 2; e++) {
            int from = source + lane % 4 + 4 * e;
            int row = DIRECTION == FORWARD ? target : from;
            int column = DIRECTION == FORWARD ? from : target;
            bool exists = column < front.pivots && column < row && row < front.rows;
            made.at[e] = exists ? front.panel[column * front.stride + row] : 0;
        }
        return made;
    }
};

// A strip's coupling with itself. Rows that are not pivots count as having 1 on the diagonal.
struct strip_triangle {
    coupling off_diagonal;
    scalar reciprocals[2];

    template <sweep DIRECTION>
    static __device__ strip_triangle of(const front_solve &front, int first)
    {
        strip_triangle made{coupling::between<DIRECTION>(front, first, first)};
#pragma unroll
        for (int e = 0; e < 2; e++) {
            int row = first + threadIdx.x % 4 + 4 * e;
            made.reciprocals[e] =
                row < front.pivots ? reciprocal_of(front.panel[row * front.stride + row]) : 1;
        }
        return made;
    }
};

// Lane 4 g + q has rows q and q + 4 of sides g and g + 8.
struct strip {
    scalar at[2][2]; // by side, then by row

    // Calls visit(element, address, place) for the rows, from `first` on, that place(row) finds.
    template <typename Place, typename Visit>
    __device__ void for_each(const front_solve &front, int first, Place place, Visit visit)
    {
        using rows_type = decltype(place(0));
        rows_type places[2];
#pragma unroll
        for (int e = 0; e < 2; e++) {
            int row = first + threadIdx.x % 4 + 4 * e;
            places[e] = row < front.rows ? place(row) : rows_type{};
        }
#pragma unroll
        for (int k = 0; k < 4; k++) {
            int side = threadIdx.x % 32 / 4 + 8 * (k / 2);
            if (places[k % 2].values != nullptr && side < front.sides) {
                visit(at[k / 2][k % 2], places[k % 2].values + side * places[k % 2].stride,
                      places[k % 2]);
            }
        }
    }

    template <typename Place> __device__ strip add(const front_solve &front, int first, Place place)
    {
        // Adding apart from loading lets the four loads travel together.
        strip loaded{};
        loaded.for_each(front, first, place, [](scalar &value, scalar *from, weighted_rows at) {
            value = at.weight * __ldcg(from);
        });
        return *this += loaded;
    }

    __device__ strip operator+=(const strip &other)
    {
#pragma unroll
        for (int k = 0; k < 4; k++) {
            at[k / 2][k % 2] += other.at[k / 2][k % 2];
        }
        return *this;
    }

    // The pivots' rows go to x, and the others to `update`, if there is one.
    __device__ void store(const front_solve &front, int first, strided_rows update)
    {
        auto place = [&](int row) {
            return row < front.pivots ? strided_rows{front.x + row, front.x_stride}
                   : update.values != nullptr
                       ? strided_rows{update.values + row - front.pivots, update.stride}
                       : update;
        };
        for_each(front, first, place, [](scalar &value, scalar *to, strided_rows) { *to = value; });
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

// Zeros below the pivots.
__device__ inline strip pivot_strip(const front_solve &front, int first)
{
    return strip().add(front, first, [&](int row) {
        return weighted_rows{{row < front.pivots ? front.x + row : nullptr, front.x_stride}, 1};
    });
}

#endif
