/* What the diagonal of L says about the matrix. */
#ifndef CODELETS_CHOLESKY_PIVOTS_H
#define CODELETS_CHOLESKY_PIVOTS_H

#include "codelets/fronts/assemble_tile.h"

#include <math.h>

/* All are doubles, so that it can be folded as an array. */
typedef struct pivot_summary {
    double min_ratio;  /* of a pivot to its entry of the matrix's diagonal */
    double min_column; /* in the factor's order */
    double log_determinant;
} pivot_summary;

/* Consecutive columns of L in one block. */
typedef struct pivot_run {
    coppice_block *factor;
    coppice_block *indices;
    coppice_block *values;
    int64_t first_column;
    int32_t columns;
    entry_map entries;
} pivot_run;

/* Folds the run into `summary`, which has the run's owner. */
void submit_pivots(coppice_context *context, coppice_block *summary, const pivot_run *run);

/* Ties go to the earlier column. */
ON_HOST_AND_DEVICE static inline void merge_pivots(pivot_summary *into, const pivot_summary *next)
{
    into->log_determinant += next->log_determinant;
    if (next->min_ratio < into->min_ratio ||
        (next->min_ratio == into->min_ratio && next->min_column < into->min_column)) {
        into->min_ratio = next->min_ratio;
        into->min_column = next->min_column;
    }
}

/* Of the run's column j alone. */
ON_HOST_AND_DEVICE static inline pivot_summary pivot_at(const pivot_run *run, const double *factor,
                                                        const int32_t *indices,
                                                        const double *values, int32_t j)
{
    int32_t entry = indices[run->entries.diagonal + j];
    double root = factor[indices[run->entries.places + entry]];
    /* The pivot is the square of the root. Dividing first keeps the product in range. */
    pivot_summary one = {root / entry_value(run->entries, indices, values, entry) * root,
                         (double)(run->first_column + j), 2 * log(root)};
    return one;
}

coppice_task_function pivots_cuda;

#endif
