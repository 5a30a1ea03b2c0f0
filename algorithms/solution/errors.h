/* What the checker measures of a solution. */
#ifndef ALGORITHMS_SOLUTION_ERRORS_H
#define ALGORITHMS_SOLUTION_ERRORS_H

#include "algorithms/solution/rows.h"

#include <math.h>

/* Of the worst columns. One that does not apply to the matrix stays 0. */
typedef struct errors {
    double backward;
    double row_scaled;   /* the backward error once each row is divided by its own size */
    double equilibrated; /* and once rows and columns are scaled */
    double forward;
    double imbalance; /* of a row, over the largest load */
} errors;

/* Each raises `worst` by the columns of b and x, which are views. */
coppice_status measure_symmetric(const row_lists *lists, const coppice_dense *b,
                                 const coppice_dense *x, arena *memory, errors *worst);
coppice_status measure_unsymmetric(const row_lists *lists, const coppice_dense *b,
                                   const coppice_dense *x, arena *memory, errors *worst);

static inline const double *column_of(const coppice_dense *array, int64_t column)
{
    return array->rows > 0 ? array->values + column * array->stride : NULL;
}

/* Unlike fmaxl, this keeps a NaN. */
static inline long double larger(long double a, long double b)
{
    return isnan(a) || a > b ? a : b;
}

/* The infinity norms of a system. */
typedef struct norms {
    long double a, b, residual;
} norms;

/* By a row that is divided by `scale`. */
static inline void raise_norms(norms *all, long double row_norm, long double residual, double b,
                               long double scale)
{
    all->a = larger(all->a, row_norm / scale);
    all->b = larger(all->b, fabs(b) / scale);
    all->residual = larger(all->residual, fabsl(residual) / scale);
}

static inline long double backward_error_by(norms all, long double x_norm)
{
    long double scale = all.a * x_norm + all.b;
    return scale == 0 ? 0 : isfinite(scale) ? all.residual / scale : NAN;
}

#endif
