/* Floyd-Warshall on the batches of a plan. */
#ifndef ALGORITHMS_PATHS_FLOYD_H
#define ALGORITHMS_PATHS_FLOYD_H

#include "algorithms/paths/plan.h"

/* Collective. Gives each batch a strip with its distances. They count as `part` of the progress. */
coppice_status floyd_warshall(path_query *query, path_plan *plan, double part);

#endif
