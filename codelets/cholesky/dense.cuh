// Dense steps for one thread block, shared by the kernels for subtrees and for tiles.
#ifndef CODELETS_CHOLESKY_DENSE_CUH
#define CODELETS_CHOLESKY_DENSE_CUH

#include "codelets/cholesky/tensor.cuh"
#include "codelets/launch.cuh"

extern "C" {
#include "codelets/fronts/subtree.h"
}

#include <cuda_pipeline_primitives.h>

// The lower triangle of a front of order T * R, in the registers of T * T threads. It is dealt
// cyclically, so that all threads stay busy as the front shrinks.
template <int T, int R> struct register_front {
    double a[R][R] = {};

    static __device__ int row(int i)
    {
        return threadIdx.x % T + T * i;
    }

    static __device__ int column(int j)
    {
        return threadIdx.x / T + T * j;
    }

    // Calls visit(element, row, column) for this thread's part of the lower triangle.
    template <typename Visit> __device__ void for_each(int rows, int columns, Visit visit)
    {
#pragma unroll
        for (int j = 0; j < R; j++) {
#pragma unroll
            for (int i = j; i < R; i++) {
                if (column(j) < columns && row(i) < rows && row(i) >= column(j)) {
                    visit(a[i][j], row(i), column(j));
                }
            }
        }
    }

    __device__ void eliminate(int pivots, failure_report failure, int first_position)
    {
        // Two copies, used in turn, need only one barrier per column.
        __shared__ double pivot_columns[2][T * R];
        int own = threadIdx.x / T;
        int first_bad = pivots;
#pragma unroll
        for (int group = 0; group < R; group++) {
            for (int t = 0; t < T && group * T + t < pivots; t++) {
                double *shared = pivot_columns[t % 2];
                if (own == t) {
#pragma unroll
                    for (int i = group; i < R; i++) {
                        shared[row(i)] = a[i][group];
                    }
                }
                __syncthreads();
                // A bad pivot does not end the loop. Every thread sees it, and only the first is
                // reported.
                double pivot = shared[group * T + t];
                first_bad =
                    pivot > 0 && isfinite(pivot) ? first_bad : min(first_bad, group * T + t);
                double scale = rsqrt(pivot);
                double left[R];
#pragma unroll
                for (int i = group; i < R; i++) {
                    left[i] = shared[row(i)] * scale;
                }
#pragma unroll
                for (int j = group; j < R; j++) {
                    double right = shared[column(j)] * scale;
#pragma unroll
                    for (int i = j; i < R; i++) {
                        if (j > group || own > t) {
                            a[i][j] -= left[i] * right;
                        } else if (own == t) {
                            a[i][j] = left[i];
                        }
                    }
                }
            }
        }
        if (threadIdx.x == 0 && first_bad < pivots) {
            failure.at(first_position + first_bad);
        }
    }
};

constexpr int DIAGONAL_THREADS = 256;

// Cholesky of a square of order up to PANEL_WIDTH.
__device__ inline void factor_diagonal(double *a, int stride, int order, failure_report failure,
                                       int first_position)
{
    register_front<16, PANEL_WIDTH / 16> front;
    front.for_each(order, order, [&](double &value, int i, int j) { value = a[j * stride + i]; });
    front.eliminate(order, failure, first_position);
    front.for_each(order, order, [&](double &value, int i, int j) { a[j * stride + i] = value; });
}

// X becomes X L^-T for L of order up to PANEL_WIDTH; each of SOLVED_ROWS threads takes a row.
// It substitutes rather than multiplying by an inverse, which would lose digits.
__device__ inline void solve_rows(const double *l, int l_stride, int order, double *x, int x_stride,
                                  int rows)
{
    constexpr int GROUP = 16;
    __shared__ __align__(16) double triangle[PANEL_WIDTH][PANEL_WIDTH]; // by column
    int i = threadIdx.x % PANEL_WIDTH;
    // Rows past the order are those of the identity, so the unrolled loops need no bounds.
    int padded = blocks_for(order, GROUP) * GROUP;
#pragma unroll 8
    for (int j = threadIdx.x / PANEL_WIDTH; j < padded; j += SOLVED_ROWS / PANEL_WIDTH) {
        triangle[j][i] = i < order && i >= j ? l[j * l_stride + i] : i == j;
    }
    __syncthreads();
    if (threadIdx.x < padded) {
        triangle[i][i] = 1 / triangle[i][i];
    }
    __syncthreads();
    // Not sooner: every thread helps to load the triangle.
    if (threadIdx.x >= rows) {
        return;
    }
    x += threadIdx.x;
    for (int first = 0; first < order; first += GROUP) {
        double value[GROUP];
#pragma unroll
        for (int c = 0; c < GROUP; c++) {
            value[c] = first + c < order ? x[(first + c) * x_stride] : 0;
        }
        for (int earlier = 0; earlier < first; earlier += GROUP) {
            double solved[GROUP];
#pragma unroll
            for (int p = 0; p < GROUP; p++) {
                solved[p] = x[(earlier + p) * x_stride];
            }
#pragma unroll
            for (int p = 0; p < GROUP; p++) {
#pragma unroll
                for (int c = 0; c < GROUP; c++) {
                    value[c] -= solved[p] * triangle[earlier + p][first + c];
                }
            }
        }
#pragma unroll
        for (int p = 0; p < GROUP; p++) {
            value[p] *= triangle[first + p][first + p];
#pragma unroll
            for (int c = p + 1; c < GROUP; c++) {
                value[c] -= value[p] * triangle[first + p][first + c];
            }
            if (first + p < order) {
                x[(first + p) * x_stride] = value[p];
            }
        }
    }
}

// Up to PANEL_WIDTH rows of a matrix that is stored by columns.
struct row_band {
    const double *values;
    int stride;
    int rows;
};

// A square of order PANEL_WIDTH in the registers of four warps, laid out for the tensor cores.
struct product_square {
    static constexpr int THREADS = 128;
    static constexpr int ROWS = 4; // per thread
    static constexpr int COLUMNS = 8;
    double sum[ROWS][COLUMNS] = {};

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

    // Subtracts A B^T, for bands of `depth` columns. On the diagonal the upper quarter is left out.
    __device__ void subtract_product(row_band a, row_band b, int depth, bool on_diagonal)
    {
        // The padding spreads the four columns that a warp reads at once over all banks.
        __shared__ double staged[STAGES][2][STAGE_DEPTH][PANEL_WIDTH + 4];
        int first_row = threadIdx.x / 32 % 2 * 32;
        int first_column = threadIdx.x / 64 * 32;
        bool is_needed = first_row < a.rows && first_column < b.rows &&
                         !(on_diagonal && first_column > first_row);
        int steps = blocks_for(depth, STAGE_DEPTH);
        for (int step = 0; step < STAGES - 1; step++) {
            stage(staged[step], a, b, step * STAGE_DEPTH, depth);
        }
        for (int step = 0; step < steps; step++) {
            // The wait covers only this thread's copies. The barrier covers the others', and frees
            // the buffer that the step before has read.
            __pipeline_wait_prior(STAGES - 2);
            __syncthreads();
            int ahead = step + STAGES - 1;
            stage(staged[ahead % STAGES], a, b, ahead * STAGE_DEPTH, depth);
            if (is_needed) {
                multiply(staged[step % STAGES], first_row, first_column);
            }
        }
    }

  private:
    static constexpr int STAGES = 4;
    static constexpr int STAGE_DEPTH = 8;
    using stage_buffer = double[2][STAGE_DEPTH][PANEL_WIDTH + 4];

    static __device__ void copy_or_zero(double *to, const double *from, bool exists)
    {
        asm volatile("cp.async.ca.shared.global [%0], [%1], 8, %2;" ::"r"(
                         static_cast<unsigned>(__cvta_generic_to_shared(to))),
                     "l"(from), "r"(exists ? 8 : 0)
                     : "memory");
    }

    static __device__ void stage(stage_buffer &to, row_band a, row_band b, int first, int depth)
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
        }
        // Even with no copies, because the wait counts groups.
        __pipeline_commit();
    }

    __device__ void multiply(const stage_buffer &from, int first_row, int first_column)
    {
        int lane = threadIdx.x % 32;
#pragma unroll
        for (int p = 0; p < STAGE_DEPTH; p += 4) {
            double left[ROWS];
            double right[COLUMNS / 2];
#pragma unroll
            for (int i = 0; i < ROWS; i++) {
                left[i] = -from[0][p + lane % 4][first_row + i * 8 + lane / 4];
                right[i] = from[1][p + lane % 4][first_column + i * 8 + lane / 4];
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

// C -= A B^T for one square; above the diagonal C is neither read nor written.
__device__ inline void update_square(double *c, int stride, row_band a, row_band b, int depth,
                                     bool on_diagonal)
{
    product_square square;
    square.subtract_product(a, b, depth, on_diagonal);
    // Adding C last keeps the many small products from being rounded to its size one by one.
    square.for_each(a.rows, b.rows, [&](double &value, int i, int j) {
        value += !on_diagonal || i >= j ? c[j * stride + i] : 0;
    });
    square.for_each(a.rows, b.rows, [&](double &value, int i, int j) {
        if (!on_diagonal || i >= j) {
            c[j * stride + i] = value;
        }
    });
}

#endif
