/* Delayed pivots, by a new order. A shift that is an eigenvalue of many small parts of a mesh
 * leaves each of them a zero pivot. Moved up into the parent's front, such a row has a pivot again.
 */
#ifndef ALGORITHMS_INDEFINITE_DELAY_H
#define ALGORITHMS_INDEFINITE_DELAY_H

#include "algorithms/fronts/plan.h"
#include "algorithms/indefinite/row_set.h"

/* Not collective. `order` becomes the plan's, with those rows later. It lives in `memory`. */
coppice_status delay_rows(const front_plan *plan, const row_set *rows, arena *memory,
                          int32_t **order);

#endif
