/* The pattern that a solver was planned for. Any matrix whose entries lie within it can be put into
 * its form, with zeros for the rest. */
#ifndef ALGORITHMS_MATRIX_PATTERN_H
#define ALGORITHMS_MATRIX_PATTERN_H

#include "algorithms/matrix/matrix.h"

typedef struct fixed_pattern {
    uint64_t fingerprint;
    partition entry_parts;
    shared_arena *memory; /* that has this rank's rows: */
    const int64_t *offsets;
    const int32_t *columns;

    /* For the last matrix that had only a part of the entries. */
    store filling;
    uint64_t part_fingerprint;
    route *from_part;
    coppice_block **filled; /* by part of the entries */
} fixed_pattern;

/* Of a matrix that has its host pattern. It lasts as long as `home`, whatever becomes of the
 * matrix.
 */
coppice_status fix_pattern(store *home, const coppice_matrix *matrix, fixed_pattern *pattern);
void release_pattern(fixed_pattern *pattern);

/* Collective. Fails if a matrix of the same shape has an entry outside the pattern. It waits only
 * for a part of the pattern that differs from the last one. */
coppice_status fit_to_pattern(fixed_pattern *pattern, coppice_matrix *matrix);

/* Collective. Submit a route that starts from the pattern's entries, with the values of the matrix
 * that was last fitted. */
void submit_fitted_route(const fixed_pattern *pattern, const coppice_matrix *matrix,
                         const route *onward, coppice_block *const *to, coppice_order order);

#endif
