/* A matching of rows to columns with the largest product of magnitudes, and the symmetric scaling
 * that its prices give (Duff and Pralet): no entry is much above 1, and matched ones are near it.
 * The tasks have no CUDA form: they serve a serial search on the host. */
#ifndef ALGORITHMS_MATCHING_MATCHING_H
#define ALGORITHMS_MATCHING_MATCHING_H

#include "algorithms/matching/assignment.h"

typedef struct matched_matrix {
    magnitudes a;
    /* UNMATCHED where the pattern is singular or the search was too long. NULL if every row has its
     * diagonal entry. */
    int32_t *column_of;
    int32_t *row_of;
    int32_t *heights; /* by row: what the scaling takes off the levels of that row and column */
} matched_matrix;

static inline int32_t scaled_diagonal(const matched_matrix *m, int32_t row)
{
    return m->a.diagonal[row] == NO_LEVEL ? NO_LEVEL : m->a.diagonal[row] - 2 * m->heights[row];
}

/* Not collective, but every rank gets the same. `scales` become finite and positive. */
coppice_status find_matching(magnitudes a, arena *memory, matched_matrix *result, double *scales);

#endif
