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
    const int32_t *weights; /* or NULL, for ones */
} row_graph;

/* The edges to hubs that were taken out of a graph. They still weigh on the choice among
 * separators, and on the order within a leaf. */
typedef struct hub_ties {
    row_graph with_hubs;
    int32_t count;
    const int32_t *numbers; /* by row: a hub's, from 1; else 0 */
} hub_ties;

typedef struct graph_piece {
    hierarchy images; /* the coarser levels are mostly what is left of its parent's */
    int32_t *names;   /* its vertices' numbers in the whole graph, ascending */
    arena memory;
    int32_t first; /* its place in the order */
    int depth;
    int32_t border; /* the weight of the separator that made it */
    double stake;   /* the highest of the parts above it; see effort.h */
    int streak; /* the parts above it, in a row, that a layer parted best; or minus those that it
                   parted badly */
} graph_piece;

/* A tangle has edges between distant vertices. A lattice is a mesh that is numbered as a grid. */
typedef enum graph_kind { MESH, LATTICE, TANGLE } graph_kind;

/* What all parts of one dissection share. */
typedef struct dissection {
    level whole;
    int32_t *order;
    index_range wanted;    /* the places in the order that this rank must fill */
    double factorisations; /* that the order is expected to serve */
    const hub_ties *ties;  /* or NULL */
    row_graph tied_hubs;   /* with those, by vertex: the hubs that its first row is tied to */
    graph_kind kind;
} dissection;

static inline const level *piece_graph(const graph_piece *piece)
{
    return piece->images.levels;
}

static inline int32_t piece_size(const graph_piece *piece)
{
    return piece_graph(piece)->count;
}

static inline bool is_wanted(const dissection *job, const graph_piece *piece)
{
    return piece_size(piece) > 0 && piece->first < job->wanted.end &&
           piece->first + piece_size(piece) > job->wanted.first;
}

/* A leaf needs only its names; its graph may be missing but for the count. */
static inline bool is_leaf(const graph_piece *piece)
{
    return piece_size(piece) <= LARGEST_LEAF;
}

#endif
