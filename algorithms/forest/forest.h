/* This room finds minimum spanning forests: find.c grows one in stages, each of which is a split
 * (split.h) and some rounds (rounds.h). This header has the result.
 *
 * Edges are ordered by weight and then by entry. No two are equal, so there is one minimum
 * forest, whatever the layout and the schedule. Its edges are those of `stages` and those of
 * `picks` together; get_edges.c puts them in order only when they are asked for. The graph must
 * outlive the result. */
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

    /* By owner; NULL for one without a part. A ledger has the counters that the owner's steps
     * share. */
    coppice_block **ledgers;
    coppice_block **picks; /* the first round's arcs, by vertex; NULL unless is_symmetric */
};

#endif
