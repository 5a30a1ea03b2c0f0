/* A *tie* is a spring between two unknowns that is far stiffer than those which join them to the
 * rest. Its rows have lost the softer springs to rounding. Unless something as stiff holds it, the
 * tie is *loose*: it can shift, and no residual shows that.
 *
 * These are the steps that find the rows of ties. Each follows a product by A, the first with a
 * vector of ones: a tie's rows sum to zero, unlike those of penalties or of unlike units. Nor do
 * those of late interior-point steps, which are as loose, but to no harm. Random factors keep the
 * terms of the other products from cancelling. */
#ifndef CODELETS_VERDICT_TIES_H
#define CODELETS_VERDICT_TIES_H

#include "codelets/array/array.h"
#include "codelets/hashes.h"

#include <math.h>

/* What an element of the vector becomes. */
typedef enum tie_step {
    WEIGH_TIES, /* about the sum of its row's magnitudes if its terms have cancelled, and else 0 */
    MARK_SWAMPED, /* about 1 if a neighbour has `ratio` times its row's stiffness, and else 0 */
    LOAD_TIES     /* about its row's sum if the marked neighbours are lost in that, and else 0 */
} tie_step;

typedef struct tie_arguments {
    tie_step step;
    double ratio;
    int64_t first_row; /* in the whole vector */
    int32_t rows;
} tie_arguments;

typedef struct tie_blocks {
    coppice_block *v;
    coppice_block *row_sums;
    coppice_block *least_pivot; /* or NULL; starts with that ratio to its diagonal entry */
} tie_blocks;

/* Fails if it loads a row, and the least pivot is as small as a loose tie's. */
void submit_tie_step(coppice_context *context, const tie_blocks *blocks, tie_arguments given);

typedef struct tie_arrays {
    tie_arguments given;
    double *v;
    const double *row_sums;
    const double *least_pivot;
} tie_arrays;

static inline tie_arrays tie_arrays_of(const tie_arguments *given, void *const *data)
{
    tie_arrays all = {*given, (double *)data[0], (const double *)data[1], (const double *)data[2]};
    return all;
}

/* False if the task is to fail. */
ON_HOST_AND_DEVICE static inline bool take_tie_step(const tie_arrays *with, int32_t row)
{
    const tie_arguments *given = &with->given;
    double random = random_factor((uint64_t)given->step, (uint64_t)(given->first_row + row));
    double sum = with->row_sums[row];
    double product = fabs(with->v[row]);
    if (given->step == WEIGH_TIES) {
        with->v[row] = product < 1e-4 * sum ? random * sum : 0;
        return true;
    }
    if (given->step == MARK_SWAMPED) {
        with->v[row] = product / sum > given->ratio * sum ? random : 0;
        return true;
    }
    bool is_tie = product > 0 && given->ratio * product < sum;
    with->v[row] = is_tie ? random * sum : 0;
    return !is_tie || with->least_pivot == NULL || *with->least_pivot > 1e-8;
}

coppice_task_function tie_step_cuda;

#endif
