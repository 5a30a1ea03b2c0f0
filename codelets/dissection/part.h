/* The parts that separators leave, and where their vertices go in the order. */
#ifndef CODELETS_DISSECTION_PART_H
#define CODELETS_DISSECTION_PART_H

#include "codelets/dissection/separator.h"

/* No more, since leaf.c keeps a leaf's vertex in one byte. */
enum { LARGEST_LEAF = 256 };

/* The neighbours of row r, ascending and without r, are items[starts[r]] to
 * items[starts[r + 1] - 1]. It is symmetric. */
typedef struct row_graph {
    int32_t count;
    const int64_t *starts;
    const int32_t *items;
} row_graph;

/* The edges to hubs that were taken out of a graph. They still weigh on the choice among
 * separators, and on the order within a leaf. */
typedef struct hub_ties {
    row_graph with_hubs;
    int32_t count;
    const int32_t *numbers; /* by row: a hub's, from 1; else 0 */
} hub_ties;

/* It owns both arrays. */
typedef struct graph_piece {
    level graph;
    int32_t *names; /* its vertices' numbers in the whole graph, ascending */
    int32_t first;  /* its place in the order */
    int depth;
    int streak; /* the parts above it, in a row, that a layer parted best; or minus those that it
                   parted badly */
} graph_piece;

/* What all parts of one dissection share. */
typedef struct dissection {
    level whole;
    int32_t *order;
    index_range wanted;       /* the places in the order that this rank must fill */
    const hub_ties *ties;     /* or NULL */
    const int32_t *tied_rows; /* by vertex: its first row, which stands for all; or NO_TIES */
} dissection;

enum { NO_TIES = -1 };

static inline bool is_wanted(const dissection *job, const graph_piece *piece)
{
    return piece->graph.count > 0 && piece->first < job->wanted.end &&
           piece->first + piece->graph.count > job->wanted.first;
}

/* A leaf needs only its names; its graph may be missing but for the count. */
static inline bool is_leaf(const graph_piece *piece)
{
    return piece->graph.count <= LARGEST_LEAF;
}

/* With room for so many vertices and arcs. It can be freed even after a failure. */
coppice_status allocate_piece(int32_t vertices, int32_t arcs, graph_piece *piece);
void free_piece(graph_piece *piece);

#endif
