/* A *tie* joins unknowns far more stiffly than the rest of the matrix does: a penalty for any
 * relation between them, or a part of a far stiffer material. Its rows have lost the softer terms
 * to rounding. Unless something as stiff holds it, the tie is *loose*: it can move, and no residual
 * shows that.
 *
 * These are the tests of single rows; algorithms/matrix/ties.h has the method. */
#ifndef CODELETS_VERDICT_TIES_H
#define CODELETS_VERDICT_TIES_H

#include "codelets/verdict/verdict.h"

/* Of a tie's rows over soft ones. A free body may have materials that differ by nearly so much. */
#define TIE_CONTRAST 1e11

typedef struct coupling_blocks {
    coppice_block *v;
    coppice_block *row_sums;
    coppice_block *random;
    coppice_block *sizes;       /* of any solution; or NULL, and so is the next */
    coppice_block *least_pivot; /* starts with that ratio to its diagonal entry */
} coupling_blocks;

/* v is A times `random`. It becomes the row's sum of magnitudes, but zero for a penalty on the
 * diagonal, which ties nothing. With a least pivot, the task fails at a tie that may be loose. */
void submit_coupling(coppice_context *context, const coupling_blocks *blocks, int32_t rows);

typedef struct coupling_arrays {
    int32_t rows;
    double *v;
    const double *row_sums;
    const double *random;
    const solution_sizes *sizes;
    const double *least_pivot;
} coupling_arrays;

static inline coupling_arrays coupling_arrays_of(const void *rows, void *const *data)
{
    coupling_arrays all = {*(const int32_t *)rows,          (double *)data[0],
                           (const double *)data[1],         (const double *)data[2],
                           (const solution_sizes *)data[3], (const double *)data[4]};
    return all;
}

/* A loose tie leaves a pivot of about 1 / contrast, or several larger ones if it stiffens in steps.
 */
ON_HOST_AND_DEVICE static inline bool may_be_loose(double contrast, double least_pivot)
{
    return contrast >= TIE_CONTRAST && least_pivot < fmin(DOUBTFUL_PIVOT, 1e-22 * contrast);
}

/* False if the task is to fail. */
ON_HOST_AND_DEVICE static inline bool weigh_coupling(const coupling_arrays *with, int32_t row)
{
    double sum = with->row_sums[row];
    bool is_coupled = fabs(fabs(with->v[row]) - sum * fabs(with->random[row])) > 1e-7 * sum;
    with->v[row] = is_coupled ? sum : 0;
    return with->sizes == NULL ||
           !may_be_loose(with->v[row] * with->sizes->of[SOFTEST_ROW], *with->least_pivot);
}

/* Of a *motion* z, with A z near zero, and a y that is the same for A^T. The largest element of
 * each is 1. */
typedef struct motion_blocks {
    coppice_block *v;
    coppice_block *row_sums;
    coppice_block *z;
    coppice_block *y;
    coppice_block *terms;  /* |A| |z| */
    coppice_block *forces; /* A z */
} motion_blocks;

/* What v becomes in some rows. It is zero in the others. */
typedef enum row_weight {
    WORK_OF_TIES,        /* |y| |A| |z|, which no choice of units changes, where the terms cancel */
    ENERGY_OF_SOFT_ROWS, /* from A z^2, where z strains them */
    STIFF_RELATIONS      /* from A times ones: 1 where a row is not soft and does not sum to zero */
} row_weight;

typedef struct motion_arguments {
    int32_t rows;
    row_weight weight;
    double stiffest; /* work or sum, beside which the last two call a row soft */
} motion_arguments;

void submit_weighing(coppice_context *context, const motion_blocks *blocks, motion_arguments given);

typedef struct motion_arrays {
    motion_arguments given;
    double *v;
    const double *row_sums;
    const double *z;
    const double *y;
    const double *terms;
    const double *forces;
} motion_arrays;

static inline motion_arrays motion_arrays_of(const void *arguments, void *const *data)
{
    motion_arrays all = {*(const motion_arguments *)arguments,
                         (double *)data[0],
                         (const double *)data[1],
                         (const double *)data[2],
                         (const double *)data[3],
                         (const double *)data[4],
                         (const double *)data[5]};
    return all;
}

ON_HOST_AND_DEVICE static inline double energy_if_soft(const motion_arrays *with, int32_t row)
{
    double sum = with->row_sums[row];
    double z = with->z[row];
    double y = fabs(with->y[row]);
    /* In an unknown whose unit is far smaller than its neighbours', rounding looks like motion. */
    if (!(fabs(z) > 1e-3 && y > 1e-7 && sum * fabs(z) < 1e3 * with->terms[row])) {
        return 0;
    }
    double weight = y / fabs(z); /* 1 if A is symmetric */
    /* For springs, this sums their stiffnesses times the squares of their stretch. A part that only
     * follows a shift, as in a graph with a very weak link, has none. */
    double energy = fabs(with->v[row] - 2 * z * with->forces[row]);
    bool is_soft = weight * sum * TIE_CONTRAST <= with->given.stiffest;
    return is_soft && energy > 1e-11 * sum ? weight * energy : 0;
}

ON_HOST_AND_DEVICE static inline double weight_of_row(const motion_arrays *with, int32_t row)
{
    double sum = with->row_sums[row];
    double terms = with->terms[row];
    switch (with->given.weight) {
    case WORK_OF_TIES:
        return fabs(with->forces[row]) < 1e-6 * terms ? fabs(with->y[row]) * terms : 0;
    case ENERGY_OF_SOFT_ROWS:
        return energy_if_soft(with, row);
    default:
        return sum * TIE_CONTRAST > with->given.stiffest && fabs(with->v[row]) > 1e-4 * sum;
    }
}

coppice_task_function coupling_cuda;
coppice_task_function weighing_cuda;

#endif
