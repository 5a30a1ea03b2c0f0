/* The sweeps' two steps of dense.h, for a float factor and double vectors. The BLAS has no such
 * routines, so it gets pieces of the factor that are widened in the cache. */
#include "codelets/factor/dense.h"
#include "codelets/vectorised.h"

#include <cblas.h>
#include <string.h>

enum { PIECE_ROWS = 128, PIECE_COLUMNS = 64 };

typedef double piece[PIECE_COLUMNS][PIECE_ROWS];

static dense_matrix part_of(dense_matrix a, int row, int column, int rows, int columns)
{
    return (dense_matrix){a.values + (int64_t)column * a.stride + row, a.stride,
                          (int)smaller(a.rows - row, rows),
                          (int)smaller(a.columns - column, columns), a.transposed};
}

VECTORISED static void widen(dense_matrix a, bool is_triangle, piece wide)
{
    for (int64_t j = 0; j < a.columns; j++) {
        for (int64_t i = is_triangle ? j : 0; i < a.rows; i++) {
            wide[j][i] = a.values[j * a.stride + i];
        }
    }
}

static void subtract_piece(dense_matrix a, const double *x, int x_stride, double *y, int y_stride,
                           int columns)
{
    piece wide;
    widen(a, false, wide);
    cblas_dgemm(CblasColMajor, a.transposed ? CblasTrans : CblasNoTrans, CblasNoTrans,
                a.transposed ? a.columns : a.rows, columns, a.transposed ? a.rows : a.columns, -1,
                wide[0], PIECE_ROWS, x, x_stride, 1, y, y_stride);
}

/* One side needs no copy. The sums apart let the compiler use vectors. */
VECTORISED static void subtract_from_side(dense_matrix a, const double *restrict x,
                                          double *restrict y)
{
    enum { SUMS = 16 };
    for (int64_t j = 0; j < a.columns; j++) {
        const factor_scalar *column = a.values + j * a.stride;
        if (!a.transposed) {
            for (int i = 0; i < a.rows; i++) {
                y[i] -= column[i] * x[j];
            }
            continue;
        }
        double sums[SUMS] = {0};
        int whole = a.rows / SUMS * SUMS;
        for (int i = 0; i < whole; i += SUMS) {
            for (int s = 0; s < SUMS; s++) {
                sums[s] += column[i + s] * x[i + s];
            }
        }
        double sum = 0;
        for (int s = 0; s < SUMS; s++) {
            sum += sums[s] + (whole + s < a.rows ? column[whole + s] * x[whole + s] : 0);
        }
        y[j] -= sum;
    }
}

void dense_subtract_product(dense_matrix a, const double *x, int x_stride, double beta, double *y,
                            int y_stride, int columns)
{
    for (int64_t c = 0; c < columns && beta == 0; c++) {
        memset(y + c * y_stride, 0, (size_t)(a.transposed ? a.columns : a.rows) * sizeof *y);
    }
    if (columns == 1) {
        subtract_from_side(a, x, y);
        return;
    }
    for (int j = 0; j < a.columns; j += PIECE_COLUMNS) {
        for (int i = 0; i < a.rows; i += PIECE_ROWS) {
            subtract_piece(part_of(a, i, j, PIECE_ROWS, PIECE_COLUMNS), x + (a.transposed ? i : j),
                           x_stride, y + (a.transposed ? j : i), y_stride, columns);
        }
    }
}

static void solve_piece(dense_matrix l, double *x, int x_stride, int columns)
{
    piece wide;
    widen(l, true, wide);
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, l.transposed ? CblasTrans : CblasNoTrans,
                CblasNonUnit, l.rows, columns, 1, wide[0], PIECE_ROWS, x, x_stride);
}

void dense_solve(dense_matrix l, double *x, int x_stride, int columns)
{
    int steps = (l.rows + PIECE_COLUMNS - 1) / PIECE_COLUMNS;
    for (int step = 0; step < steps; step++) {
        int first = (l.transposed ? steps - 1 - step : step) * PIECE_COLUMNS;
        dense_matrix diagonal = part_of(l, first, first, PIECE_COLUMNS, PIECE_COLUMNS);
        int next = first + diagonal.rows;
        dense_matrix below = part_of(l, next, first, l.rows, PIECE_COLUMNS);
        if (l.transposed) {
            dense_subtract_product(below, x + next, x_stride, 1, x + first, x_stride, columns);
        }
        solve_piece(diagonal, x + first, x_stride, columns);
        if (!l.transposed) {
            dense_subtract_product(below, x + first, x_stride, 1, x + next, x_stride, columns);
        }
    }
}
