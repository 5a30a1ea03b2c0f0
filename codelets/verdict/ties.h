/* A *tie* joins unknowns far more stiffly than the rest of the matrix does: a penalty for any
 * relation between them, or a part of a far stiffer material. Its rows have lost the softer terms
 * to rounding. Unless something as stiff holds it, the tie is *loose*: it can move, and no residual
 * shows that.
 *
 * These are the tests of single rows; algorithms/ties/search.h has the method. */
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
    coppice_block *diagonal;
} motion_blocks;

/* What v becomes. A row's *work* is |y| |A| |z| where its terms cancel, and else zero; no choice of
 * units changes it. The *band* of a `level` has the rows whose work is up to 1e4 times less. */
typedef enum row_weight {
    WORK_UP_TO_LEVEL,
    /* From a random v: z in the band, but stretched too, or an iterative solver could not reach its
     * tolerance. */
    BAND_AS_SOLUTION,
    BAND_AS_LOAD,        /* the terms, with the signs of z */
    ENERGY_OF_SOFT_ROWS, /* from A z^2, in the rows far under that level of work */
    /* From A times ones, and the couplings in `terms`. See vote_of_row; the level is a row's sum.
     */
    VOTES,
    ADD_COMPLIANCE, /* v + |y| / level */
    ADD_REACH       /* 1 where z moves, and else v */
} row_weight;

#define BAND_WIDTH 1e4

/* Of an element of z. */
#define MOVING 1e-3
#define REACHED 1e-6

typedef struct motion_arguments {
    int32_t rows;
    row_weight weight;
    double level;
    bool has_weak_links; /* so a tiny entry is a soft spring, and not what is left of a zero */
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
    const double *diagonal;
} motion_arrays;

static inline motion_arrays motion_arrays_of(const void *arguments, void *const *data)
{
    motion_arrays all = {*(const motion_arguments *)arguments,
                         (double *)data[0],
                         (const double *)data[1],
                         (const double *)data[2],
                         (const double *)data[3],
                         (const double *)data[4],
                         (const double *)data[5],
                         (const double *)data[6]};
    return all;
}

ON_HOST_AND_DEVICE static inline double energy_if_soft(const motion_arrays *with, int32_t row)
{
    double sum = with->row_sums[row];
    double terms = with->terms[row];
    double z = with->z[row];
    double y = fabs(with->y[row]);
    double weight = z != 0 ? y / fabs(z) : 1; /* 1 if A is symmetric */
    double soft = with->given.level / TIE_CONTRAST;
    /* For springs, this sums their stiffnesses times the squares of their stretch. A part that only
     * follows a shift, as in a graph with a very weak link, has none. */
    double energy = fabs(with->v[row] - 2 * z * with->forces[row]);
    if (fabs(z) <= MOVING) { /* it may anchor the motion by a weak entry */
        return with->given.has_weak_links && energy > MOVING * terms &&
                       fmax(weight, 1.0) * terms <= soft
                   ? energy
                   : 0;
    }
    /* Rounding looks like motion in an unknown whose unit is far smaller than its neighbours', and
     * in a multiplier, which has no stiffness of its own. */
    bool moves = y > 1e-7 && sum * fabs(z) < 1e3 * terms && fabs(with->diagonal[row]) > 1e-6 * sum;
    return moves && weight * sum <= soft && energy > 1e-11 * sum ? weight * energy : 0;
}

/* A sum above zero says that three quarters of the rows that z reaches are stiff. The matrix is
 * then singular in its own right, as in the late steps of an interior-point method, which must be
 * solved. Stiff materials do not count as stiff: their rows sum to zero. */
ON_HOST_AND_DEVICE static inline double vote_of_row(const motion_arrays *with, int32_t row)
{
    double sum = with->terms[row];
    bool is_stiff = sum * TIE_CONTRAST > with->given.level && fabs(with->v[row]) > 1e-4 * sum;
    return sum == 0 || with->z[row] == 0 ? 0 : is_stiff ? 1 : -3;
}

ON_HOST_AND_DEVICE static inline double weight_of_row(const motion_arrays *with, int32_t row)
{
    double level = with->given.level;
    double z = with->z[row];
    double terms = with->terms[row];
    bool cancels = fabs(z) > REACHED && fabs(with->forces[row]) < 1e-6 * terms;
    double work = cancels ? fabs(with->y[row]) * terms : 0;
    bool is_in_band = work <= level && work > level / BAND_WIDTH;
    switch (with->given.weight) {
    case WORK_UP_TO_LEVEL:
        return work <= level ? work : 0;
    case BAND_AS_SOLUTION:
        return is_in_band ? (2 + with->v[row]) * z : 0;
    case BAND_AS_LOAD:
        return is_in_band ? copysign(terms, z) : 0;
    case ENERGY_OF_SOFT_ROWS:
        return energy_if_soft(with, row);
    case VOTES:
        return vote_of_row(with, row);
    case ADD_COMPLIANCE:
        return with->v[row] + fabs(with->y[row]) / level;
    default:
        return fabs(z) > REACHED ? 1 : with->v[row];
    }
}

coppice_task_function coupling_cuda;
coppice_task_function weighing_cuda;

#endif
