/* Fill-reducing orderings. METIS and AMD are serial, and run on rank 0's calling thread. */
#ifndef ALGORITHMS_CHOLESKY_ORDERING_H
#define ALGORITHMS_CHOLESKY_ORDERING_H

#include "algorithms/cholesky/graph.h"

#include <coppice/cholesky.h>

/* Collective. order[k] becomes the vertex to eliminate k-th, and `used` the method, never the
 * automatic one. `base` is that of a given permutation. */
coppice_status find_ordering(lists graph, const coppice_cholesky_options *options, int base,
                             int32_t *order, coppice_ordering *used);

#endif
