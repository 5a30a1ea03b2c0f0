/* Choosing between single searches, groups and Floyd-Warshall. */
#ifndef ALGORITHMS_PATHS_METHOD_H
#define ALGORITHMS_PATHS_METHOD_H

#include "algorithms/paths/query.h"

/* The thread blocks that a large GPU runs at once. */
enum { GROUPS_OF_A_GPU = 264 };

coppice_paths_method choose_method(const path_query *query);

#endif
