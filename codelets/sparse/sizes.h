/* The magnitudes in a solution of A x = b, and what they say of it. */
#ifndef CODELETS_SPARSE_SIZES_H
#define CODELETS_SPARSE_SIZES_H

#include "codelets/array/largest.h"
#include "codelets/integers.h"

#include <string.h>

/* Each is the largest over the rows. With s the sum of the magnitudes in a row of A: */
typedef enum size_kind {
    LARGEST_ROW,        /* s */
    LARGEST_B,          /* |b| */
    LARGEST_X,          /* |x| */
    LARGEST_RESIDUAL,   /* |b - A x| */
    LARGEST_CORRECTION, /* that refinement makes to x; undefined without one */
    SCALED_B,           /* |b| / s */
    SCALED_RESIDUAL,    /* |b - A x| / s */
    INNER_FORCE,        /* what is left of s |x| beside |b|: the terms of A x that must cancel */
    LOAD,               /* |b|, up to that */
    SIZE_KINDS
} size_kind;

/* Of one column. NaN counts as largest. */
typedef struct solution_sizes {
    double of[SIZE_KINDS];
} solution_sizes;

/* One part of each; all but the first are shaped like x. */
typedef struct measured_blocks {
    coppice_block *row_sums;
    coppice_block *b;
    array x;
    coppice_block *residual;
    coppice_block *correction; /* or NULL */
} measured_blocks;

/* `result` becomes the sizes of each column. */
void submit_sizes(coppice_context *context, coppice_block *result, const measured_blocks *blocks);

/* |b - A x| / (|A||x| + |b|) in the infinity norm. */
ON_HOST_AND_DEVICE static inline double backward_error_from(const solution_sizes *sizes)
{
    const double *of = sizes->of;
    return of[LARGEST_RESIDUAL] == 0
               ? 0
               : of[LARGEST_RESIDUAL] / (of[LARGEST_ROW] * of[LARGEST_X] + of[LARGEST_B]);
}

/* The same with every row scaled to a sum of 1, so that a large row hides no other. */
ON_HOST_AND_DEVICE static inline double scaled_error_from(const solution_sizes *sizes)
{
    const double *of = sizes->of;
    return of[SCALED_RESIDUAL] == 0 ? 0 : of[SCALED_RESIDUAL] / (of[LARGEST_X] + of[SCALED_B]);
}

/* Whether x is so large beside b that it may be rounding's work. Otherwise a small backward error
 * makes x the solution for nearly the same b. Rows of unlike scales can hide the growth from
 * either comparison alone. */
ON_HOST_AND_DEVICE static inline bool has_grown(const solution_sizes *sizes)
{
    const double growth = 1e9;
    const double *of = sizes->of;
    return (of[LOAD] > 0 && of[INNER_FORCE] > growth * of[LOAD]) ||
           (of[INNER_FORCE] > 0 && of[LARGEST_X] > growth * of[SCALED_B]);
}

typedef struct sizes_arguments {
    int32_t rows;
    int32_t columns;
} sizes_arguments;

typedef struct measured_arrays {
    int32_t rows;
    const double *row_sums;
    const double *b;
    const double *x;
    const double *residual;
    const double *correction; /* the residual again, if there is none */
} measured_arrays;

static inline measured_arrays measured_arrays_of(const sizes_arguments *given, void *const *data)
{
    measured_arrays all = {given->rows,
                           (const double *)data[1],
                           (const double *)data[2],
                           (const double *)data[3],
                           (const double *)data[4],
                           (const double *)data[data[5] != NULL ? 5 : 4]};
    return all;
}

/* The same as their bits. Those of magnitudes order as integers, with NaN on top. */
typedef struct size_bits {
    int64_t of[SIZE_KINDS];
} size_bits;

SHARED_RULE int64_t bits_of_double(double value)
{
    int64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

SHARED_RULE void raise_size(size_bits *sizes, size_kind kind, double value)
{
    sizes->of[kind] = larger(sizes->of[kind], bits_of_double(value) & INT64_MAX);
}

SHARED_RULE void measure_row(const measured_arrays *with, int32_t row, int32_t column,
                             size_bits *sizes)
{
    int64_t at = (int64_t)column * with->rows + row;
    double sum = with->row_sums[row];
    double b = fabs(with->b[at]);
    double force = fabs(sum * fabs(with->x[at]) - b);
    /* A penalty's two sides are huge and equal but for rounding, and load nothing else. */
    force = force > 1e-12 * b ? force : 0;
    raise_size(sizes, LARGEST_ROW, sum);
    raise_size(sizes, LARGEST_B, b);
    raise_size(sizes, LARGEST_X, with->x[at]);
    raise_size(sizes, LARGEST_RESIDUAL, with->residual[at]);
    raise_size(sizes, LARGEST_CORRECTION, with->correction[at]);
    raise_size(sizes, SCALED_B, b / sum);
    raise_size(sizes, SCALED_RESIDUAL, with->residual[at] / sum);
    raise_size(sizes, INNER_FORCE, force);
    raise_size(sizes, LOAD, b < force ? b : force);
}

coppice_task_function sizes_cuda;

#endif
