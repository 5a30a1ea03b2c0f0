/* The pattern that a solver was planned for. Any matrix whose entries lie within it can be put into
 * its form, with zeros for the rest. */
#ifndef ALGORITHMS_MATRIX_PATTERN_H
#define ALGORITHMS_MATRIX_PATTERN_H

#include "algorithms/matrix/matrix.h"

typedef struct fixed_pattern {
    store home;
    matrix_shape shape;
    uint64_t fingerprint;
    partition entry_parts;
    int64_t local_rows;
    shared_arena *memory; /* that has this rank's rows: */
    int64_t *offsets;
    int32_t *columns;
} fixed_pattern;

/* Not collective. Of a matrix that has its host pattern. It lasts whatever becomes of the matrix;
 * release it even after a failure. A pattern of zeros may be released too. */
coppice_status fix_pattern(const coppice_matrix *matrix, fixed_pattern *pattern);
void release_pattern(fixed_pattern *pattern);

static inline int64_t pattern_entries(const fixed_pattern *pattern)
{
    return pattern->entry_parts.starts[pattern->entry_parts.count];
}

/* The way into the pattern for the last matrix that had only a part of its entries. Start it with
 * the store's context, and release the store. */
typedef struct pattern_fit {
    store home;
    uint64_t fingerprint;
    route *filling; /* from the matrix's entries to the pattern's local parts */
} pattern_fit;

/* Collective. Fails if a matrix of the same shape has an entry outside the pattern. It waits only
 * for a part of the pattern that differs from the last one. */
coppice_status fit_to_pattern(const fixed_pattern *pattern, coppice_matrix *matrix,
                              pattern_fit *fit);

#endif
