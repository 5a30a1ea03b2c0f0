/* The elimination tree of an ordering, and the column counts of its factor, in time close to the
 * size of the matrix rather than of the factor. */
#ifndef ALGORITHMS_CHOLESKY_ELIMINATION_H
#define ALGORITHMS_CHOLESKY_ELIMINATION_H

#include "algorithms/cholesky/graph.h"
#include "codelets/cholesky/subtree.h"

/* Columns are numbered in a postorder of the tree. */
typedef struct elimination {
    int32_t n;
    int32_t *vertex; /* of the graph, by column */
    int32_t *parent; /* or NO_NODE */
    int32_t *counts; /* with the diagonal */
    int64_t entries;
    double flops;
} elimination;

coppice_status eliminate(lists graph, const int32_t *order, arena *memory, elimination *result);

#endif
