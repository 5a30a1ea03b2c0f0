/* A route fills blocks with sums of chosen rows of a partitioned array, wherever those are. It
 * is planned once and submitted often. Between owners only the chosen rows travel.
 *
 * A row's terms are added part after part, in an order that the plan fixes, so the bits do not
 * depend on the schedule. The route copies the partition and the targets' lists, which may go
 * once it is made. */
#ifndef ALGORITHMS_DISTRIBUTION_ROUTE_H
#define ALGORITHMS_DISTRIBUTION_ROUTE_H

#include "algorithms/distribution/partition.h"
#include "algorithms/distribution/route_target.h"
#include "runtime/tasks/task.h"

typedef struct route route;

/* Collective; `status` is this rank's so far. The route lives in `home`. */
coppice_status route_create(store *home, coppice_status status, const partition *from,
                            const route_target *targets, int target_count, route **created);

/* The targets of `first` are the local parts of the array that `second` reads. From now on it holds
 * those itself, and goes on to the targets of `second`. Not collective: follow it with agree. */
coppice_status route_join(route *first, route *second);

/* Make room for arrays of that many columns, up to SLAB_WIDTH. One is ready from the start. Not
 * collective: follow it with agree. */
coppice_status route_prepare(route *plan, int32_t columns);

/* Collective. `from` has a block per part, of which only the local are used; `to` one per target.
 */
void submit_route(const route *plan, coppice_block *const *from, coppice_block *const *to,
                  int32_t columns, coppice_order order);

/* The same for one column, whose local parts lie one after another in `rows`. They have one owner,
 * which reaches that array, and it must last until the tasks have ended. */
void submit_route_in_place(const route *plan, const double *rows, coppice_block *const *to);

#endif
