/* This room sorts a graph topologically; toposort.c has the public calls. The levels are peeled
 * first. Then the vertices are ordered by them, or a walk finds a cycle among those that stay.
 *
 * A vertex's level is the length of the longest path that ends at it, and the order is by level
 * and then by vertex. So there is one answer, whatever the layout and the schedule. When it
 * condenses, a strong component counts as one vertex of a path. The graph must outlive it. */
#ifndef ALGORITHMS_TOPOSORT_SORT_H
#define ALGORITHMS_TOPOSORT_SORT_H

#include "algorithms/graph/graph.h"

#include <coppice/toposort.h>

/* The blocks hold 32-bit words, count vertices from 0, and lie with the graph's first part. */
struct coppice_toposort {
    store home;
    const coppice_graph *graph;
    coppice_toposort_info info;
    coppice_block *order; /* NULL after a cycle, and without vertices */
    coppice_block *levels;
    coppice_block *cycle;
};

/* Collective. Fill `sort`, which starts as zeros; a cycle is no failure here. Recycle its store at
 * the end, after a failure too. */
coppice_status sort_topologically(const coppice_graph *graph, bool condenses,
                                  coppice_toposort *sort);

#endif
