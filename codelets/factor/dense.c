#include "codelets/factor/dense.h"

#include "codelets/factor/blas.h"
#include "codelets/factor/small_front.h"

#include <lapacke.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define POTRF BY_TYPE(BY_PRECISION(LAPACKE_dpotrf_work, LAPACKE_spotrf_work), LAPACKE_zpotrf_work)

/* Each call into OpenBLAS takes a lock that all the workers share. */
enum { SMALL_FACTOR_WORK = 12000, SMALL_SOLVE_WORK = 1024 };

/* The loops for real values keep up with it for longer. */
enum { SMALL_REAL_PANEL_WORK = 400000, SMALL_REAL_SQUARE_WORK = 60000 };

/* register_front.cuh has the same test for the GPU. */
static bool is_usable(double pivot)
{
    return pivot > 0 && isfinite(pivot);
}

static void subtract_multiple(scalar *restrict y, const scalar *restrict x, scalar factor,
                              int count)
{
    for (int i = 0; i < count; i++) {
        y[i] -= factor * x[i];
    }
}

/* Left-looking, and without pivoting: the columns keep the order of the analysis. */
static int factor_small_panel(scalar *panel, int64_t stride, int rows, int pivots)
{
    for (int j = 0; j < pivots; j++) {
        scalar *column = panel + j * stride;
        for (int p = 0; p < j; p++) {
            subtract_multiple(column + j, panel + p * stride + j, mirrored(panel[p * stride + j]),
                              rows - j);
        }
        if (!is_usable(real_part(column[j]))) {
            return j;
        }
        column[j] = sqrt(real_part(column[j]));
        real_scalar scale = 1 / real_part(column[j]);
        for (int i = j + 1; i < rows; i++) {
            column[i] *= scale;
        }
    }
    return -1;
}

static const bool IS_REAL_DOUBLE = BY_TYPE(!IS_FLOAT, false);

int dense_factor_panel(scalar *panel, int stride, int rows, int pivots)
{
    if (IS_REAL_DOUBLE && (int64_t)rows * pivots * pivots <= SMALL_REAL_PANEL_WORK) {
        return factor_small_real_panel((double *)panel, stride, rows, pivots);
    }
    if ((int64_t)rows * pivots * pivots <= SMALL_FACTOR_WORK) {
        return factor_small_panel(panel, stride, rows, pivots);
    }
    /* LAPACK counts from 1, so success becomes -1. */
    int stopped_at = POTRF(LAPACK_COL_MAJOR, 'L', pivots, panel, stride) - 1;
    /* Some LAPACKs run on through a NaN. */
    for (int j = 0; j < pivots; j++) {
        if (j == stopped_at || !is_usable(real_part(panel[(int64_t)j * stride + j]))) {
            return j;
        }
    }
    if (rows > pivots) {
        blas_solve_rows(rows - pivots, pivots, panel, stride, panel + pivots, stride);
    }
    return -1;
}

void dense_add_square(scalar *c, int c_stride, double beta, double alpha, dense_matrix a)
{
    if (IS_REAL_DOUBLE && (int64_t)a.rows * a.rows * a.columns <= SMALL_REAL_SQUARE_WORK) {
        add_small_real_square((double *)c, c_stride, beta == 0, alpha, (const double *)a.values,
                              a.stride, a.rows, a.columns);
        return;
    }
    if ((int64_t)a.rows * a.rows * a.columns > SMALL_FACTOR_WORK) {
        blas_add_square(a.rows, a.columns, alpha, a.values, a.stride, beta, c, c_stride);
        return;
    }
    for (int j = 0; j < a.rows && (a.columns > 0 || beta == 0); j++) {
        scalar *column = c + (int64_t)j * c_stride + j;
        if (beta == 0) {
            memset(column, 0, (size_t)(a.rows - j) * sizeof *column);
        }
        for (int64_t p = 0; p < a.columns; p++) {
            const scalar *from = a.values + p * a.stride + j;
            subtract_multiple(column, from, -alpha * mirrored(*from), a.rows - j);
        }
    }
}

#ifndef COMPUTES_IN_FLOAT /* see solve/widening.c */
static scalar dot(const scalar *x, const scalar *y, int count)
{
    scalar sum = 0;
    for (int i = 0; i < count; i++) {
        sum += x[i] * y[i];
    }
    return sum;
}

static void solve_small(dense_matrix l, scalar *x)
{
    for (int step = 0; step < l.rows; step++) {
        int j = l.transposed ? l.rows - 1 - step : step;
        const scalar *column = l.values + (int64_t)j * l.stride + j;
        if (l.transposed) {
            x[j] = (x[j] - dot(column + 1, x + j + 1, step)) / *column;
        } else {
            x[j] /= *column;
            subtract_multiple(x + j + 1, column + 1, x[j], l.rows - j - 1);
        }
    }
}

void dense_solve(dense_matrix l, scalar *x, int x_stride, int columns)
{
    CBLAS_TRANSPOSE form = l.transposed ? CblasTrans : CblasNoTrans;
    if ((int64_t)l.rows * l.rows * columns <= SMALL_SOLVE_WORK) {
        for (int64_t c = 0; c < columns; c++) {
            solve_small(l, x + c * x_stride);
        }
    } else if (columns == 1) {
        BLAS(trsv)(CblasColMajor, CblasLower, form, CblasNonUnit, l.rows, l.values, l.stride, x, 1);
    } else {
        BLAS(trsm)
        (CblasColMajor, CblasLeft, CblasLower, form, CblasNonUnit, l.rows, columns, COEFFICIENT(1),
         l.values, l.stride, x, x_stride);
    }
}

static void subtract_small_product(dense_matrix a, const scalar *x, scalar *y)
{
    for (int j = 0; j < a.columns; j++) {
        const scalar *column = a.values + (int64_t)j * a.stride;
        if (a.transposed) {
            y[j] -= dot(column, x, a.rows);
        } else {
            subtract_multiple(y, column, x[j], a.rows);
        }
    }
}

void dense_subtract_product(dense_matrix a, const scalar *x, int x_stride, double beta, scalar *y,
                            int y_stride, int columns)
{
    CBLAS_TRANSPOSE form = a.transposed ? CblasTrans : CblasNoTrans;
    int y_rows = a.transposed ? a.columns : a.rows;
    /* Not left to beta: some versions of GEMV scale y by it, and so keep a NaN. */
    for (int64_t c = 0; c < columns && beta == 0; c++) {
        memset(y + c * y_stride, 0, (size_t)y_rows * sizeof *y);
    }
    if ((int64_t)a.rows * a.columns * columns <= SMALL_SOLVE_WORK) {
        for (int64_t c = 0; c < columns; c++) {
            subtract_small_product(a, x + c * x_stride, y + c * y_stride);
        }
    } else if (columns == 1) {
        BLAS(gemv)
        (CblasColMajor, form, a.rows, a.columns, COEFFICIENT(-1), a.values, a.stride, x, 1,
         COEFFICIENT(1), y, 1);
    } else {
        BLAS(gemm)
        (CblasColMajor, form, CblasNoTrans, y_rows, columns, a.transposed ? a.rows : a.columns,
         COEFFICIENT(-1), a.values, a.stride, x, x_stride, COEFFICIENT(1), y, y_stride);
    }
}
#endif
