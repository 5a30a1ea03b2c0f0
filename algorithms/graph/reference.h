/* What the serial checkers share. None of it serves the algorithms, so that one fault cannot
 * give the same wrong answer twice. It needs no context, and takes whole arrays on the host. */
#ifndef ALGORITHMS_GRAPH_REFERENCE_H
#define ALGORITHMS_GRAPH_REFERENCE_H

#include "algorithms/caller/views.h"
#include "runtime/memory.h"

/* Check a caller's arcs, and that they are those of a graph. */
coppice_status view_weighted_arcs(const coppice_sparse *theirs, coppice_sparse *view);

/* The same without their weights. */
coppice_status view_arcs(const coppice_sparse *theirs, coppice_sparse *view);

/* Check a caller's whole host array, named `name`, of `count` elements, or any number if that is
 * negative. */
coppice_status view_integers(const coppice_integers *theirs, int64_t count, const char *name,
                             coppice_integers *view);

/* The root of a vertex in a forest of disjoint sets, whose path it halves. */
int32_t lowest_of_set(int32_t *labels, int32_t vertex);

/* The first vertex of each vertex's component, from 0, in `memory`. */
coppice_status reference_labels(const coppice_sparse *arcs, bool is_weak, arena *memory,
                                int32_t **labels);

#endif
