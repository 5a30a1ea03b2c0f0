/* Floyd-Warshall on the batches of a plan. Each batch keeps its rows in a strip, so all n^2
 * distances are in memory at once. A step takes one tile's width of vertices as stops: the strip
 * that has their rows makes a pivot block, and every strip is updated from that. */
#ifndef ALGORITHMS_PATHS_FLOYD_H
#define ALGORITHMS_PATHS_FLOYD_H

#include "algorithms/paths/plan.h"

/* Collective. Gives each batch a strip with its distances. They count as `part` of the progress. */
coppice_status floyd_warshall(path_query *query, path_plan *plan, double part);

#endif
