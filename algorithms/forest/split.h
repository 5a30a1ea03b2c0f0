/* Kruskal's part: split off the lightest edges that still join two components. A sample tells
 * where to cut, how much room that needs, and whether one component has most of the arcs. It
 * steers only the cost: every threshold gives the same forest, and a batch that overflows is
 * collected again. */
#ifndef ALGORITHMS_FOREST_SPLIT_H
#define ALGORITHMS_FOREST_SPLIT_H

#include "algorithms/forest/growth.h"

/* Collective. Fill the batches with the lightest edges between components. `*are_all` says that
 * there are no others. */
coppice_status collect_lightest(growth *state, bool *are_all);

#endif
