/* The pattern of a symmetric matrix, whole on every rank for the analysis. */
#ifndef ALGORITHMS_CHOLESKY_GRAPH_H
#define ALGORITHMS_CHOLESKY_GRAPH_H

#include "algorithms/matrix/matrix.h"

/* Lists of indices: list v is items[starts[v]] to items[starts[v + 1] - 1]. */
typedef struct lists {
    int32_t count;
    int64_t *starts;
    int32_t *items;
    coppice_context *context; /* whose cores share the work on them; NULL within a task */
} lists;

/* Collective. The columns of every row; an item's place is its entry's number in the matrix. */
coppice_status gather_pattern(const coppice_matrix *matrix, arena *memory, lists *rows);

/* The neighbours of each vertex, by the entries below the diagonal. Where both triangles were
 * given, an entry above it that has no mirror image is rounding noise. */
coppice_status graph_of_pattern(lists rows, arena *memory, lists *graph);

/* The lower triangle of P A P^T by columns. Each column starts with its diagonal entry. */
typedef struct permuted_matrix {
    lists columns;
    int64_t *sources; /* per item, its entry's number, or NO_SOURCE for a missing diagonal */
} permuted_matrix;

coppice_status permute_pattern(lists rows, const int32_t *position, arena *memory,
                               permuted_matrix *lower);

#endif
