/* The elimination tree of an ordering, and the column counts of its factor, in time close to the
 * size of the matrix rather than of the factor. The tasks have no CUDA form: each is a chain of
 * dependent steps through a forest. */
#ifndef ALGORITHMS_SYMBOLIC_ELIMINATION_H
#define ALGORITHMS_SYMBOLIC_ELIMINATION_H

#include "algorithms/symbolic/climb.h"
#include "algorithms/symbolic/graph.h"

/* Columns are numbered in a postorder of the tree. Siblings go in the order of their vertices, so
 * that all orderings with one tree give one result. A vertex that stands for several rows is one
 * column with the count of their first; all that is counted is rows. */
typedef struct elimination {
    lineage tree;
    int32_t *vertex;           /* of the graph, by column */
    int32_t *counts;           /* with the diagonal */
    int32_t *later_neighbours; /* by vertex: its entries under the diagonal of P A P^T */
    int64_t entries;           /* of the factor, without the zeros of supernodes */
    double flops;              /* the sum of the squares of the counts */
    bool *joins_parent; /* by column: whether it must share its parent's supernode; or NULL */
} elimination;

/* Its arrays are unset. Check `memory` afterwards. */
elimination elimination_for(int32_t n, arena *memory);

coppice_status eliminate(lists graph, const int32_t *order, arena *memory, elimination *result);

/* The same, with portions of `grain` columns. The result does not depend on that. */
coppice_status eliminate_in_portions(lists graph, const int32_t *order, int64_t grain,
                                     arena *memory, elimination *result);

/* Its steps. `position` is the inverse of the order, and then of the columns' vertices.
 * `is_open` becomes nonzero for at least the columns whose subtrees leave their portions. */
coppice_status find_parents(lists graph, const int32_t *order, const int32_t *position,
                            int64_t grain, int32_t *parent, uint8_t *is_open);
coppice_status count_columns(lists graph, const int32_t *position, int64_t grain,
                             elimination *columns);

#endif
