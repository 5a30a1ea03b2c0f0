/* Weak components. Each holder unites the ends of its own arcs in a forest of disjoint sets over
 * all vertices. The forests are then merged in pairs, so the graph's depth costs nothing. */
#ifndef ALGORITHMS_COMPONENTS_WEAK_H
#define ALGORITHMS_COMPONENTS_WEAK_H

#include "algorithms/components/components.h"

leader_search find_weak_leaders;

/* Merge the holders' forests of sets, and give the root a leader for each vertex. */
void submit_roots(traversal *walk, replicas parents, replicas roots);

#endif
