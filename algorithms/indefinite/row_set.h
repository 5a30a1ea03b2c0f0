/* A few rows of a vector, as the columns U of the identity. */
#ifndef ALGORITHMS_INDEFINITE_ROW_SET_H
#define ALGORITHMS_INDEFINITE_ROW_SET_H

#include "algorithms/distribution/route.h"
#include "algorithms/vector/vector.h"

typedef struct chosen_row {
    int64_t row; /* from 0 */
    double scale;
    double added; /* to its pivot, once that is scaled */
} chosen_row;

typedef struct row_set {
    int32_t count;
    const chosen_row *rows;
    route *picking;
    route *placing;
    /* One owner has both. They have a row for each of the set, and up to SLAB_WIDTH columns. */
    coppice_block *picked;
    coppice_block *placed;
} row_set;

/* The calls are collective. Start the set with its rows. */
coppice_status describe_row_set(store *home, const partition *parts, row_set *set);
coppice_status prepare_row_set(const row_set *set, int32_t columns);

/* `picked` becomes U^T x; x becomes U times `placed`. */
void submit_picking(const row_set *set, slab x);
void submit_placing(const row_set *set, slab x);

/* The same through the host, and in the scaled system: `values` become U^T (x / D), or x becomes
 * U `values` / D. They wait. Placing leaves `values` undefined. */
void pick_scaled(const row_set *set, slab x, double *values);
void place_scaled(const row_set *set, double *values, slab x);

#endif
