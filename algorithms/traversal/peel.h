/* Kahn's algorithm, which is trimming too: sweeps while the levels are wide, then spreads. */
#ifndef ALGORITHMS_TRAVERSAL_PEEL_H
#define ALGORITHMS_TRAVERSAL_PEEL_H

#include "algorithms/traversal/search.h"

/* Collective. Settle the vertices that no cycle leads to, or with `levels` NULL, also those that
 * lead to none; then loops do not count. Leaves `settled` shared, unless the walk has a remainder.
 * `level_count` goes with `levels`. */
coppice_status peel(traversal *walk, replicas levels, int32_t *level_count);

#endif
