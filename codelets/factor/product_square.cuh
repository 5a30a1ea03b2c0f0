// Updates of a square by one thread block, on the tensor cores.
#ifndef CODELETS_FACTOR_PRODUCT_SQUARE_CUH
#define CODELETS_FACTOR_PRODUCT_SQUARE_CUH

#include "codelets/factor/tensor.cuh"
#include "codelets/fronts/planes.cuh"

extern "C" {
#include "codelets/pivoting/turns.h"
}

#include <climits>
#include <cuda_pipeline_primitives.h>

// Up to PANEL_WIDTH rows of a matrix that is stored by columns.
struct row_band {
    const scalar *values;
    int stride;
    int rows;
};

constexpr int PRODUCT_THREADS = 128;

// A square of order PANEL_WIDTH in the registers of four warps, laid out for the tensor cores.
template <bool SIGNED> struct product_square {
    static constexpr int ROWS = 4; // per thread
    static constexpr int COLUMNS = 8;
    scalar sum[ROWS][COLUMNS] = {};

    static __device__ int row(int i)
    {
        return threadIdx.x / 32 % 2 * 32 + i * 8 + threadIdx.x % 32 / 4;
    }

    static __device__ int column(int j)
    {
        return threadIdx.x / 64 * 32 + j / 2 * 8 + threadIdx.x % 4 * 2 + j % 2;
    }

    template <typename Visit> __device__ void for_each(int rows, int columns, Visit visit)
    {
#pragma unroll
        for (int j = 0; j < COLUMNS; j++) {
#pragma unroll
            for (int i = 0; i < ROWS; i++) {
                if (row(i) < rows && column(j) < columns) {
                    visit(sum[i][j], row(i), column(j));
                }
            }
        }
    }

    // Subtracts A S B^T, for bands of `depth` columns. On the diagonal the upper quarter is left
    // out.
    __device__ void subtract_product(row_band a, row_band b, const column_turn *turns, int depth,
                                     bool on_diagonal)
    {
        // The padding spreads the four columns that a warp reads at once over all banks. It
        // also holds the word with the sign of each column's pivot.
        __shared__ stage_buffer staged[STAGES];
        int first_row = threadIdx.x / 32 % 2 * 32;
        int first_column = threadIdx.x / 64 * 32;
        bool is_needed = first_row < a.rows && first_column < b.rows &&
                         !(on_diagonal && first_column > first_row);
        int steps = blocks_for(depth, STAGE_DEPTH);
        for (int step = 0; step < STAGES - 1; step++) {
            stage(staged[step], a, b, turns, step * STAGE_DEPTH, depth);
        }
        for (int step = 0; step < steps; step++) {
            // The wait covers only this thread's copies. The barrier covers the others', and frees
            // the buffer that the step before has read.
            __pipeline_wait_prior(STAGES - 2);
            __syncthreads();
            int ahead = step + STAGES - 1;
            stage(staged[ahead % STAGES], a, b, turns, ahead * STAGE_DEPTH, depth);
            if (is_needed) {
                multiply(staged[step % STAGES], first_row, first_column);
            }
        }
    }

  private:
    static constexpr int STAGES = 4;
    static constexpr int STAGE_DEPTH = 64 / sizeof(scalar);
    static constexpr int AT_ONCE = BY_PRECISION(1, 2); // products of depth 4
    using stage_buffer = scalar[2][STAGE_DEPTH][PANEL_WIDTH + 32 / sizeof(scalar)];

    template <typename Value>
    static __device__ void copy_or_zero(void *to, const Value *from, bool exists)
    {
        asm volatile("cp.async.ca.shared.global [%0], [%1], %3, %2;" ::"r"(
                         static_cast<unsigned>(__cvta_generic_to_shared(to))),
                     "l"(from), "r"(exists ? int{sizeof(Value)} : 0), "n"(int{sizeof(Value)})
                     : "memory");
    }

    // Flipping a bit leaves the floating-point units to the products.
    static __device__ double flipped(double value, int flip)
    {
        return __hiloint2double(__double2hiint(value) ^ flip, __double2loint(value));
    }

    static __device__ float flipped(float value, int flip)
    {
        return __int_as_float(__float_as_int(value) ^ flip);
    }

    static __device__ void stage(stage_buffer &to, row_band a, row_band b, const column_turn *turns,
                                 int first, int depth)
    {
        int i = threadIdx.x % PANEL_WIDTH;
        if (first < depth) {
#pragma unroll
            for (int pair = 0; pair < STAGE_DEPTH; pair += 2) {
                int p = pair + threadIdx.x / PANEL_WIDTH;
                bool exists = first + p < depth;
                int column = exists ? first + p : 0;
                // Rows past the end repeat the last one; their results are never stored.
                copy_or_zero(&to[0][p][i], a.values + (column * a.stride + min(i, a.rows - 1)),
                             exists);
                copy_or_zero(&to[1][p][i], b.values + (column * b.stride + min(i, b.rows - 1)),
                             exists);
            }
            if (SIGNED && threadIdx.x < STAGE_DEPTH) {
                const double *pivot = &turns[min(first + i, depth - 1)].pivot;
                copy_or_zero(&to[0][i][PANEL_WIDTH], reinterpret_cast<const int *>(pivot) + 1,
                             true);
            }
        }
        // Even with no copies, because the wait counts groups.
        __pipeline_commit();
    }

    __device__ void multiply(const stage_buffer &from, int first_row, int first_column)
    {
        int lane = threadIdx.x % 32;
#pragma unroll
        for (int first = 0; first < STAGE_DEPTH; first += 4 * AT_ONCE) {
            scalar left[ROWS][AT_ONCE];
            scalar right[COLUMNS / 2][AT_ONCE];
#pragma unroll
            for (int e = 0; e < AT_ONCE; e++) {
                int p = first + 4 * e + lane % 4;
                int flip = SIGNED
                               ? ~*reinterpret_cast<const int *>(&from[0][p][PANEL_WIDTH]) & INT_MIN
                               : 0;
#pragma unroll
                for (int i = 0; i < ROWS; i++) {
                    scalar value = from[0][p][first_row + i * 8 + lane / 4];
                    left[i][e] = SIGNED ? SCALAR(flipped(real_part(value), flip),
                                                 flipped(imaginary_part(value), flip))
                                        : -value;
                    right[i][e] = mirrored(from[1][p][first_column + i * 8 + lane / 4]);
                }
            }
#pragma unroll
            for (int i = 0; i < ROWS; i += 2) {
#pragma unroll
                for (int j = 0; j < COLUMNS; j += 2) {
                    multiply_add(&sum[i][j], &sum[i + 1][j], left[i], left[i + 1], right[j / 2]);
                }
            }
        }
    }
};

// C -= A S B^T for one square; above the diagonal C is neither read nor written.
template <bool SIGNED>
__device__ void update_square(scalar *c, int stride, row_band a, row_band b,
                              const column_turn *turns, int depth, bool on_diagonal)
{
    product_square<SIGNED> square;
    square.subtract_product(a, b, turns, depth, on_diagonal);
    // Adding C last keeps the many small products from being rounded to its size one by one.
    square.for_each(a.rows, b.rows, [&](scalar &value, int i, int j) {
        value += !on_diagonal || i >= j ? c[j * stride + i] : 0;
    });
    square.for_each(a.rows, b.rows, [&](scalar &value, int i, int j) {
        if (!on_diagonal || i >= j) {
            c[j * stride + i] = value;
        }
    });
}

#endif
