/* Making a graph from batches of arcs that tasks fill, wherever they come from. A supplier fills
 * the batches (from_arrays.c, generate.c, components/condense.c). They are counted (plan.h), the
 * vertices are cut into parts (parts.h), and the arcs are sorted into the parts' lists
 * (lists.h).
 *
 * The build is a stable sort, so the graph does not depend on how the arcs were cut into
 * batches. Its blocks are filled only once all arcs are counted, so they have their exact sizes. */
#ifndef ALGORITHMS_GRAPH_BUILD_H
#define ALGORITHMS_GRAPH_BUILD_H

#include "algorithms/graph/room.h"
#include "codelets/graph/batch.h"

/* This rank's batches. The arcs are numbered batch by batch, rank by rank. */
typedef struct batch_list {
    store *home;
    int count;
    arc_batch *batches;
} batch_list;

/* Collective. Makes the batches in `list->home`, and submits the tasks that fill them, at positions
 * under 2^47 if they can fail. It sets the graph's vertices, base and is_symmetric first, and may
 * ask for a number_bytes of 8. */
typedef coppice_status arc_supplier(void *source, coppice_graph *graph, batch_list *list);

/* Collective; waits, and ends the public call. */
coppice_status build_graph(coppice_context *context, arc_supplier *supply, void *source,
                           coppice_graph **built);

/* For suppliers: */

/* How many of this rank's `arcs` a batch should take. */
int32_t batch_capacity(const coppice_context *context, int64_t arcs);

/* Room for `most` batches. Like the next, it leaves a failure in the store's status. */
void reserve_batches(batch_list *list, int64_t most);

/* The rank's owners take batches in turn. */
void add_batch(batch_list *list, int32_t capacity, weight_type type);

#endif
