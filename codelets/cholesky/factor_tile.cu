// The products go to cuBLAS. The vendor's POTRF and TRSM are slow at these sizes, so those are
// done by halving, with our own kernels for the narrow steps.
#include "codelets/cholesky/cublas.cuh"
#include "codelets/cholesky/dense.cuh"

extern "C" {
#include "codelets/cholesky/factor_tile.h"
}

#include <algorithm>

namespace
{

// Below this depth our kernel is done before cuBLAS has chosen one.
constexpr int CUBLAS_DEPTH = 256;

__global__ void __launch_bounds__(DIAGONAL_THREADS)
    factor_square(double *a, int stride, int order, failure_report failure, int first_position)
{
    factor_diagonal(a, stride, order, failure, first_position);
}

__global__ void __launch_bounds__(SOLVED_ROWS)
    solve_columns(const double *l, int l_stride, int order, double *x, int x_stride, int rows)
{
    int first = blockIdx.x * SOLVED_ROWS;
    solve_rows(l, l_stride, order, x + first, x_stride, rows - first);
}

// C -= A B^T. If C starts on a diagonal, only its lower part.
__global__ void __launch_bounds__(product_square::THREADS, 4)
    subtract_product(double *c, row_band a, row_band b, int depth, bool is_lower)
{
    int row = blockIdx.x * PANEL_WIDTH;
    int column = blockIdx.y * PANEL_WIDTH;
    if (!is_lower || row >= column) {
        update_square(
            c + column * a.stride + row, a.stride, {a.values + row, a.stride, a.rows - row},
            {b.values + column, b.stride, b.rows - column}, depth, is_lower && row == column);
    }
}

// C has the stride of A.
void launch_product(const coppice_worker *self, double *c, row_band a, row_band b, int depth,
                    bool is_lower)
{
    if (is_lower || depth < CUBLAS_DEPTH) {
        dim3 grid(blocks_for(a.rows, PANEL_WIDTH), blocks_for(b.rows, PANEL_WIDTH));
        subtract_product<<<grid, product_square::THREADS, 0, stream_of(self)>>>(c, a, b, depth,
                                                                                is_lower);
    } else {
        check_blas(self, cublasDgemm(blas_of(self), CUBLAS_OP_N, CUBLAS_OP_T, a.rows, b.rows, depth,
                                     &MINUS_ONE, a.values, a.stride, b.values, b.stride, &ONE, c,
                                     a.stride));
    }
}

// After the diagonal square of `step` is factored: solve that step's columns of the rows `x`, and
// update the columns to their right.
void finish_step(const coppice_worker *self, int step, row_band l, double *x, int x_stride,
                 int rows, bool is_lower)
{
    int first = step * PANEL_WIDTH;
    int next = std::min(first + PANEL_WIDTH, l.rows);
    solve_columns<<<blocks_for(rows, SOLVED_ROWS), SOLVED_ROWS, 0, stream_of(self)>>>(
        l.values + first * l.stride + first, l.stride, next - first, x + first * x_stride, x_stride,
        rows);
    if (next < l.rows) {
        int depth = halving_width(step);
        launch_product(
            self, x + next * x_stride, {x + (next - depth) * x_stride, x_stride, rows},
            {l.values + (next - depth) * l.stride + next, l.stride, std::min(depth, l.rows - next)},
            depth, is_lower);
    }
}

} // namespace

void potrf_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &shape = *static_cast<const tile_shape *>(arguments);
    auto *a = static_cast<double *>(data[0]);
    int stride = tile_stride(shape.rows);
    for (int step = 0; step * PANEL_WIDTH < shape.rows; step++) {
        int first = step * PANEL_WIDTH;
        int next = std::min(first + PANEL_WIDTH, shape.rows);
        factor_square<<<1, DIAGONAL_THREADS, 0, stream_of(self)>>>(
            a + first * stride + first, stride, next - first, failure_report(self, shape.position),
            first);
        if (next < shape.rows) {
            finish_step(self, step, {a, stride, shape.rows}, a + next, stride, shape.rows - next,
                        true);
        }
    }
}

void trsm_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &shape = *static_cast<const tile_shape *>(arguments);
    row_band l{static_cast<double *>(data[1]), tile_stride(shape.columns), shape.columns};
    for (int step = 0; step * PANEL_WIDTH < shape.columns; step++) {
        finish_step(self, step, l, static_cast<double *>(data[0]), tile_stride(shape.rows),
                    shape.rows, false);
    }
}

void syrk_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &shape = *static_cast<const tile_shape *>(arguments);
    int stride = tile_stride(shape.rows);
    check_blas(self, cublasDsyrk(blas_of(self), CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, shape.rows,
                                 shape.depth, &MINUS_ONE, static_cast<double *>(data[1]), stride,
                                 &ONE, static_cast<double *>(data[0]), stride));
}

void gemm_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &shape = *static_cast<const tile_shape *>(arguments);
    launch_product(self, static_cast<double *>(data[0]),
                   {static_cast<double *>(data[1]), tile_stride(shape.rows), shape.rows},
                   {static_cast<double *>(data[2]), tile_stride(shape.columns), shape.columns},
                   shape.depth, false);
}
