/* Cutting a matrix's sorted rows into strips. */
#ifndef ALGORITHMS_MATRIX_STRIPS_H
#define ALGORITHMS_MATRIX_STRIPS_H

#include "algorithms/matrix/entries.h"

/* Collective; `status` is this rank's so far. Make the strips, and the routes that bring them
 * their values and their halos. */
coppice_status build_strips(coppice_matrix *matrix, coppice_status status, entry_sources sums);

/* Collective. A route from a vector to each strip's halo, followed if asked by its own rows. */
coppice_status route_to_halos(coppice_matrix *matrix, bool with_own_rows, route **created);

/* Where a strip's entries start among this rank's. */
static inline int64_t strip_offset(const coppice_matrix *matrix, const matrix_strip *of)
{
    return matrix->offsets[of->first_row - matrix->first_row];
}

#endif
