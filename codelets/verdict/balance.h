/* A solution in the equilibrated system D A D, where no row hides another. LDL^T is not stable in
 * every row's own scale, as Cholesky is, so its solutions are judged there too. */
#ifndef CODELETS_VERDICT_BALANCE_H
#define CODELETS_VERDICT_BALANCE_H

#include "codelets/verdict/verdict.h"

/* Of b's largest element: what may be left of b where A is singular. */
#define RANGE_TOLERANCE 1e-8

/* The largest magnitudes of one column. */
typedef struct balanced_sizes {
    double b;        /* D b */
    double x;        /* x / D */
    double residual; /* D (b - A x) */
} balanced_sizes;

/* One part of each. `result` gets the sizes of each column, and then zeros. */
void submit_balanced_sizes(coppice_context *context, coppice_block *result, coppice_block *scales,
                           coppice_block *b, array x, coppice_block *residual);

/* What is known of the factor. */
typedef enum trust {
    FACTOR_IS_UNTESTED, /* a null vector may hide in it */
    FACTOR_IS_EXAMINED, /* the same, but the energy of x would show that */
    FACTOR_IS_REGULAR,  /* or x may grow as it likes */
    FACTOR_IS_SINGULAR, /* and its null space is known */
    FACTOR_SOLVES_PROJECTION
} trust;

/* Fails at the position of its verdict. */
void submit_balanced_verdict(coppice_context *context, coppice_block *sizes, int32_t columns,
                             trust factor);

/* The rows of D A D sum to about 1. */
ON_HOST_AND_DEVICE static inline double balanced_error(balanced_sizes of)
{
    return of.residual == 0 ? 0 : of.residual / (fmax(of.x, DBL_MIN) + of.b);
}

ON_HOST_AND_DEVICE static inline verdict balanced_verdict(balanced_sizes of, trust factor)
{
    if (!isfinite(of.b) || !isfinite(of.x) || !isfinite(of.residual)) {
        return isfinite(of.b) ? X_OVERFLOWS : B_IS_NOT_FINITE;
    }
    bool is_in_range = of.residual <= RANGE_TOLERANCE * of.b + 1e-14 * fmax(of.x, DBL_MIN);
    if (factor >= FACTOR_IS_SINGULAR) {
        return is_in_range || factor == FACTOR_SOLVES_PROJECTION ? X_IS_SOUND : B_IS_OUT_OF_RANGE;
    }
    if ((factor == FACTOR_IS_UNTESTED && of.x > GROWTH * fmax(of.b, DBL_MIN)) ||
        (factor != FACTOR_IS_REGULAR && !is_in_range)) {
        return X_IS_DOUBTFUL;
    }
    return balanced_error(of) <= LARGEST_BACKWARD_ERROR ? X_IS_SOUND : X_IS_INACCURATE;
}

typedef struct balance_arguments {
    int32_t rows;
    int32_t columns;
    int64_t result_bytes;
    trust factor;
} balance_arguments;

typedef struct balance_arrays {
    const double *scales, *b, *x, *residual;
} balance_arrays;

static inline balance_arrays balance_arrays_of(void *const *data)
{
    balance_arrays all = {(const double *)data[1], (const double *)data[2], (const double *)data[3],
                          (const double *)data[4]};
    return all;
}

ON_HOST_AND_DEVICE static inline void balance_row(balanced_sizes *sizes, balance_arrays with,
                                                  int32_t row, int64_t at)
{
    sizes->b = larger_magnitude(sizes->b, with.b[at] * with.scales[row]);
    sizes->x = larger_magnitude(sizes->x, with.x[at] / with.scales[row]);
    sizes->residual = larger_magnitude(sizes->residual, with.residual[at] * with.scales[row]);
}

coppice_task_function balanced_sizes_cuda, balanced_verdict_cuda;

#endif
