/* Dense steps on a core: BLAS, or plain loops where a call would cost more than the work. */
#ifndef CODELETS_FACTOR_DENSE_H
#define CODELETS_FACTOR_DENSE_H

#include "codelets/fronts/scalar.h"

/* Factor the first `pivots` columns of a front with `rows` rows. Returns the first column whose
 * pivot is not positive, or -1. */
int dense_factor_panel(scalar *panel, int stride, int rows, int pivots);

/* A triangular or rectangular matrix, or its transpose. It is stored by columns, and `rows` and
 * `columns` are those that are stored. */
typedef struct dense_matrix {
    const factor_scalar *values;
    int stride;
    int rows;
    int columns;
    bool transposed;
} dense_matrix;

/* The lower triangle of C becomes beta C + alpha A A^T, where beta is 0 or 1. */
void dense_add_square(scalar *c, int c_stride, double beta, double alpha, dense_matrix a);

/* x becomes L^-1 x. These two transpose without mirroring. */
void dense_solve(dense_matrix l, scalar *x, int x_stride, int columns);

/* y becomes beta y - A x, where beta is 0 or 1. */
void dense_subtract_product(dense_matrix a, const scalar *x, int x_stride, double beta, scalar *y,
                            int y_stride, int columns);

#endif
