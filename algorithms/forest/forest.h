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
    coppice_block *
        *picks; /* the arcs of the first round, by vertex; NULL unless the graph is symmetric */
};

/* Collective. Fill a forest that has its `home` and its `graph`. */
coppice_status grow_forest(coppice_forest *forest);

/* The blocks after the ledger. */
#define BLOCKS(...) ((const coppice_operand[COPPICE_MAX_OPERANDS - 1]){__VA_ARGS__})

/* A step at the owner of the first of `blocks`. */
void submit_at_owner(const coppice_forest *forest, forest_step step, const coppice_operand *blocks);

/* A step on a part, and on up to four `blocks` more. */
void submit_on_part(const coppice_forest *forest, const graph_part *part, forest_step step,
                    const coppice_operand *blocks);

/* See codelets/forest/rules.h. */
typedef struct ranking {
    int32_t words;
    coppice_block *bits;
    coppice_block *ranks;
    coppice_block *scratch;
} ranking;

ranking new_ranking(store *from, int owner, int64_t bits);

/* Mark the indices of `range` that are their own parent. */
void submit_root_marks(const coppice_forest *forest, coppice_block *bits, coppice_block *parents,
                       index_range range);

/* Fill in the ranks of the bits. The ledger's tally finds their number. */
void submit_ranking(const coppice_forest *forest, ranking marks);

/* The most edges that a block of them holds, on any owner. */
int32_t edge_block_limit(const coppice_context *context);

#endif
