/* Fill-reducing orderings. */
#ifndef ALGORITHMS_SYMBOLIC_ORDERING_H
#define ALGORITHMS_SYMBOLIC_ORDERING_H

#include "algorithms/symbolic/elimination.h"

#include <coppice/cholesky.h>

/* Start it as zeros, and release its memory even after a failure. */
typedef struct ordered_graph {
    coppice_ordering method; /* never the automatic one */
    int32_t *order;          /* element k is the vertex to eliminate k-th */
    elimination columns;
    arena memory;
} ordered_graph;

/* Collective. `base` is that of a given permutation. */
coppice_status find_ordering(lists graph, const coppice_cholesky_options *options, int base,
                             ordered_graph *result);

/* What the search for an ordering took. */
typedef struct ordering_work {
    int dissections;
    int64_t degree_steps;
} ordering_work;

/* Collective. The best of those of our own orderings that are worth trying: the dissections and, if
 * `is_automatic`, minimum degree. */
coppice_status choose_ordering(lists graph, bool is_automatic, ordered_graph *best,
                               ordering_work *work);

/* Serial, on the calling thread. The graph has an edge. */
coppice_status order_by_amd(lists graph, int32_t *order);
coppice_status order_by_metis(lists graph, int32_t *order);

#endif
