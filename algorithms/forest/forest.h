/* The inside of a spanning forest. */
#ifndef ALGORITHMS_FOREST_FOREST_H
#define ALGORITHMS_FOREST_FOREST_H

#include "algorithms/graph/graph.h"
#include "codelets/forest/tasks.h"

#include <coppice/forest.h>

/* Some forest_edge records, in no order. */
typedef struct edge_list {
    coppice_block *edges;
    int32_t count;
} edge_list;

typedef struct found_edges {
    edge_list list;
    const struct found_edges *next;
} found_edges;

/* All ranks describe all its blocks. A graph without vertices has none. */
struct coppice_forest {
    store home;
    const coppice_graph *graph;
    coppice_forest_info info;
    coppice_block *labels; /* at the first part's owner, like the edges of the stages */
    found_edges *stages;   /* the latest first */

    /* By owner. */
    coppice_block **ledgers;
    coppice_block **picks; /* the first round's arcs, by vertex; NULL unless is_symmetric */
};

#endif
