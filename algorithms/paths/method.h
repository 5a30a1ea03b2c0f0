/* Choosing between single searches, groups and Floyd-Warshall. The first two give the same bits,
 * so the layout may decide between them. Floyd-Warshall rounds otherwise, so only the graph and
 * the query decide for it. */
#ifndef ALGORITHMS_PATHS_METHOD_H
#define ALGORITHMS_PATHS_METHOD_H

#include "algorithms/paths/query.h"

/* The thread blocks that a large GPU runs at once. */
enum { GROUPS_OF_A_GPU = 264 };

typedef struct path_method {
    coppice_paths_method kind;
    bool in_rounds;   /* all workers search from one source at a time, on the graph's parts */
    bool may_give_up; /* the rounds, for a search of the whole graph by one worker */
} path_method;

/* Collective. */
coppice_status choose_method(const path_query *query, path_method *method);

#endif
