/* The inside of a route, and the planning of its targets. A target has a link for each part that
 * it takes rows from. If the part has another owner, that owner packs the rows into a shipment,
 * once for each time that they are used, and the link reads the shipment from first to last.
 * Sender and receiver list their shipments in the same order, which is how the transfers match. */
#ifndef ALGORITHMS_DISTRIBUTION_ROUTE_PLAN_H
#define ALGORITHMS_DISTRIBUTION_ROUTE_PLAN_H

#include "algorithms/distribution/partition.h"
#include "algorithms/distribution/route_target.h"
#include "codelets/array/gather.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"

/* Rows of one part that another owner needs, packed in a buffer of the part's owner. */
typedef struct shipment {
    int part;
    int32_t count;
    int rank;                               /* that needs them */
    coppice_block *indices;                 /* on the rank that packs them */
    coppice_block *buffers[SLAB_WIDTH + 1]; /* by number of columns */
} shipment;

typedef struct route_link {
    int part;
    shipment *shipped; /* NULL if the target's owner has the part */
    gather_link rows;
} route_link;

typedef struct planned_target {
    int32_t rows;
    coppice_block *indices;
    int link_count;
    route_link *links; /* in the order of their parts */
} planned_target;

typedef struct route {
    store *home;
    partition from;
    int target_count;
    planned_target *targets;
    int packed_count;
    shipment *packed;     /* by this rank, in the order in which each rank receives them */
    gather_link *scratch; /* room for the links of any target */

    /* If the targets are only on the way: the route that goes on from them, and they themselves. */
    struct route *next;
    coppice_block **relays[SLAB_WIDTH + 1]; /* by number of columns, and by its part */
} route;

static inline int rank_of_part(const route *plan, int part)
{
    return owner_at(plan->home->context, plan->from.owners[part])->rank;
}

/* The targets' links and indices. `requests` lives in `memory`, and has for each rank, for each
 * shipment that it is to pack: its part, its count, and its rows. */
coppice_status plan_targets(route *plan, const route_target *targets, arena *memory,
                            parcels *requests);

#endif
