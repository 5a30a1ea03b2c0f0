/* The inside of a result of components. */
#ifndef ALGORITHMS_COMPONENTS_COMPONENTS_H
#define ALGORITHMS_COMPONENTS_COMPONENTS_H

#include "algorithms/traversal/traversal.h"

#include <coppice/components.h>

struct coppice_components {
    store home;
    const coppice_graph *graph;
    coppice_components_info info;
    coppice_block *labels; /* from 0; NULL without vertices */
    /* Made when first asked for. */
    coppice_block *sizes;
    coppice_block *numbers; /* of each vertex's component */
};

typedef enum connection { WEAK, STRONG, STRONG_AS_IT_IS /* without a contraction */ } connection;

/* All are collective. The first three leave at the root, for each vertex, a vertex of its component
 * that all the others have too. If those are the labels already, `known` is filled. */
coppice_status find_strong_leaders(traversal *walk, bool may_contract, replicas leaders,
                                   coppice_components_info *known);
coppice_status find_weak_leaders(traversal *walk, replicas leaders);
coppice_status try_contraction(traversal *walk, replicas leaders, bool *is_done);

/* Merge the holders' forests of sets, and give the root a leader for each vertex. */
void submit_roots(traversal *walk, replicas parents, replicas roots);

/* Fill `found`, which starts as zeros. Recycle its store at the end, after a failure too. */
coppice_status find_components(const coppice_graph *graph, connection kind,
                               coppice_components *found);

/* Make `numbers` and the count from the labels. */
coppice_status number_components(coppice_components *found);

/* The graph of numbered components. With `keeps_repeats` it has an arc for each that crosses. */
coppice_status condense(const coppice_components *found, bool keeps_repeats,
                        coppice_graph **condensed);

#endif
