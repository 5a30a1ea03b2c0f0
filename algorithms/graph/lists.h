/* Filling the parts' lists. The arcs are dealt to their buckets, and each bucket is then sorted
 * by vertex. Both steps are stable, so a vertex's arcs keep the order of their entries on any
 * layout. */
#ifndef ALGORITHMS_GRAPH_LISTS_H
#define ALGORITHMS_GRAPH_LISTS_H

#include "algorithms/graph/plan.h"

/* Collective; waits. Fills the parts' lists of one direction. */
coppice_status build_lists(const build_plan *plan, direction way);

#endif
