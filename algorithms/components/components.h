/* This room finds strong and weak components. find.h chooses a search; each search (weak.h,
 * strong.h, contraction.h) only has to name some leader for every component. This header has the
 * result, and turns leaders into labels, sizes and numbers.
 *
 * A label is the lowest vertex of a component, and components are numbered in the order of their
 * labels. So the answer does not depend on the search, the layout or the schedule. All blocks
 * lie with the graph's first part. The graph must outlive the result. */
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

/* Collective. Leaves at the root a leader for each vertex: a vertex of its component, the same for
 * all members. If those are the labels already, it fills `known`. */
typedef coppice_status leader_search(traversal *walk, replicas leaders,
                                     coppice_components_info *known);

/* Collective. Fill `found`, which starts as zeros. Recycle its store at the end, after a failure
 * too. */
coppice_status label_components(const coppice_graph *graph, leader_search *find_leaders,
                                coppice_components *found);

/* Collective. Make `numbers` and the count from the labels. */
coppice_status number_components(coppice_components *found);

#endif
