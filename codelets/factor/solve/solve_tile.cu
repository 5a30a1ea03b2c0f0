#include "codelets/factor/blas.cuh"

extern "C" {
#include "codelets/factor/solve/solve_tile.h"
}

void solve_update_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const solve_tile_arguments *>(arguments);
    auto *y = for_blas(data[0]);
    const auto *l = for_blas(tile_to_sweep(&given, data));
    const auto *x = for_blas(data[2]);
    bool is_forward = given.direction == FORWARD;
    cublasOperation_t form = is_forward ? CUBLAS_OP_N : CUBLAS_OP_T;
    int stride = tile_stride(given.l.rows);
    int y_rows = is_forward ? given.l.rows : given.l.columns;
    int x_rows = is_forward ? given.l.columns : given.l.rows;
    const auto *alpha = for_blas(&MINUS_UNIT);
    const auto *beta = for_blas(given.keeps_y ? &UNIT : &NOUGHT);
    check_blas(self, given.columns == 1
                         ? CUBLAS(gemv)(blas_of(self), form, given.l.rows, given.l.columns, alpha,
                                        l, stride, x, 1, beta, y, 1)
                         : CUBLAS(gemm)(blas_of(self), form, CUBLAS_OP_N, y_rows, given.columns,
                                        x_rows, alpha, l, stride, x, x_rows, beta, y, y_rows));
}
