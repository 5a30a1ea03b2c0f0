/* Contract the cycles that one pass can find, however deep the graph is, and search the smaller
 * graph. Two-way arcs collapse cliques and roads. On cores, depth-first searches side by side
 * find small components whole and large ones in pieces. */
#ifndef ALGORITHMS_COMPONENTS_CONTRACTION_H
#define ALGORITHMS_COMPONENTS_CONTRACTION_H

#include "algorithms/components/components.h"

/* Collective. With `*is_done` it has done the work of a leader_search for strong components.
 * Otherwise too little could be joined, and `walk` is as it was. */
coppice_status try_contraction(traversal *walk, replicas leaders, bool *is_done);

#endif
