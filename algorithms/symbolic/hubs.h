/* A hub is a row that ties together parts of the graph that are otherwise far apart, as a
 * constraint does in a mesh. Searches and coarsening would take it as a short cut, and lose the
 * mesh's shape. So the rest is dissected alone, and each hub then joins the first separator that
 * parts its ties. The tasks have no CUDA form: they read the pattern where it lies, on the host. */
#ifndef ALGORITHMS_SYMBOLIC_HUBS_H
#define ALGORITHMS_SYMBOLIC_HUBS_H

#include "algorithms/symbolic/elimination.h"

typedef struct hub_set {
    int32_t count;
    int32_t linked;   /* those that are tied to another hub */
    int32_t *numbers; /* by row: a hub's, from 1, in no set order; else 0. Only if there is one */
    lists rest;       /* the graph with the same rows, but no edge at a hub */
} hub_set;

static inline bool is_hub(const hub_set *hubs, int64_t row)
{
    return hubs->numbers[row] != 0;
}

/* It finds none where all of them together would hardly affect the dissection. */
coppice_status find_hubs(lists graph, arena *memory, hub_set *hubs);

/* From the elimination of the rest to an order of the whole graph. `local` becomes the number of
 * hubs that the first separator does not part. */
coppice_status place_hubs(lists graph, const hub_set *hubs, const elimination *rest, int32_t *order,
                          int32_t *local);

#endif
