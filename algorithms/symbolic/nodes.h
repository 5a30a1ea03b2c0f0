/* The unknowns of a mesh's node have consecutive rows with one pattern. So they stay together in
 * any good order, and the ordering and the tree need only one vertex for them all. With three
 * unknowns that is a ninth of the edges. The tasks have no CUDA form: they read the pattern once,
 * where it lies on the host. */
#ifndef ALGORITHMS_SYMBOLIC_NODES_H
#define ALGORITHMS_SYMBOLIC_NODES_H

#include "algorithms/symbolic/elimination.h"

typedef struct node_graph {
    lists graph;         /* has weights only if rows were merged */
    int32_t *first_rows; /* likewise; by node, and one more */
} node_graph;

/* As graph_of_pattern, but it merges rows if that saves enough. */
coppice_status graph_of_nodes(lists rows, arena *memory, node_graph *nodes);

/* Replace the elimination of merged nodes by that of their rows, and the order by its postorder. */
coppice_status expand_to_rows(const node_graph *nodes, arena *memory, int32_t **order,
                              elimination *columns);

#endif
