/* Orderings of the rows that keep the factor sparse. Every rank gets the same one. */
#ifndef ALGORITHMS_SYMBOLIC_ORDERING_H
#define ALGORITHMS_SYMBOLIC_ORDERING_H

#include "algorithms/symbolic/elimination.h"

#include <coppice/ordering.h>

/* The same on every rank, but only rank 0 follows the permutation's address. */
typedef struct ordering_request {
    coppice_ordering method;
    const void *permutation; /* for COPPICE_ORDERING_GIVEN, with these two: */
    int bits;
    int base;
    int64_t factorisations; /* that the order is expected to serve; 0 is as 1 */
} ordering_request;

/* Start it as zeros, and release its memory even after a failure. */
typedef struct ordered_graph {
    coppice_ordering method; /* never the automatic one */
    int32_t *order;          /* element k is the vertex to eliminate k-th */
    elimination columns;
    arena memory;
} ordered_graph;

/* Only those take a graph with weights. */
static inline bool is_own_ordering(ordering_request asked)
{
    return asked.method == COPPICE_ORDERING_AUTO || asked.method == COPPICE_ORDERING_DISSECTION;
}

/* Collective. */
coppice_status find_ordering(lists graph, ordering_request asked, ordered_graph *result);

/* What the search for an ordering took. */
typedef struct ordering_work {
    int dissections;
    int64_t degree_steps;
} ordering_work;

/* Collective. The best of those of our own orderings that are worth trying: the dissections and,
 * for the automatic method, minimum degree. */
coppice_status choose_ordering(lists graph, ordering_request asked, ordered_graph *best,
                               ordering_work *work);

/* Checks the caller's permutation, and copies it. */
coppice_status order_as_given(int32_t n, ordering_request asked, int32_t *order);

/* Serial, on the calling thread. The graph has an edge. */
coppice_status order_by_amd(lists graph, int32_t *order);
coppice_status order_by_metis(lists graph, int32_t *order);

#endif
