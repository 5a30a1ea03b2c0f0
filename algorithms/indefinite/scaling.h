/* indefinite/ has what LDL^T needs beside its tasks. scaling.h equilibrates the matrix. The
 * factorisation perturbs pivots that are too small, so it is that of a nearby matrix F;
 * perturbation.h takes the difference out again, and finds the null space in it. probe.h tests that
 * F hides nothing, and gmres.h serves where refinement stalls.
 *
 * This finds a diagonal D of powers of two, such that the magnitudes in each row of D A D sum to
 * about 1. Bounding only the largest would leave the stiffness of a saddle point free to vanish
 * beside its constraints. */
#ifndef ALGORITHMS_INDEFINITE_SCALING_H
#define ALGORITHMS_INDEFINITE_SCALING_H

#include "algorithms/matrix/matrix.h"

typedef struct equilibration {
    slab scales; /* each block goes on with the values' roundings, for sizes.h */
    slab sums;
    slab start;
    bool has_start;
} equilibration;

/* The store's status tells of a failure. */
equilibration describe_scaling(store *home, const partition *rows);

/* Collective. `start` is a guess for every row, or NULL. It is read unless `has_start`, and must
 * last until the tasks end. The result depends only on it and the values. */
coppice_status submit_scaling(equilibration *made, const matrix_values *a, const double *start);

#endif
