/* Boruvka's part: rounds on batches, side by side, until no edge joins two components. */
#ifndef ALGORITHMS_FOREST_ROUNDS_H
#define ALGORITHMS_FOREST_ROUNDS_H

#include "algorithms/forest/growth.h"

/* Collective. Replace the lists of the first `count` batches with their minimum forests, in `kept`.
 * Those that had an edge are left with their `parents` and their `roots`. */
coppice_status reduce_to_forests(growth *state, int count, store *kept);

#endif
