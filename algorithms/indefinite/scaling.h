/* indefinite/ has what LDL^T and LU need beside their tasks. scaling.h equilibrates the matrix. The
 * factorisation perturbs pivots that are too small, so it is that of a nearby matrix F;
 * perturbation.h takes the difference out again, and finds the null space in it. probe.h tests that
 * F hides nothing, and gmres.h serves where refinement stalls.
 *
 * This finds a diagonal D of powers of two, such that the magnitudes in each row of D A D sum to
 * about 1. Bounding only the largest would leave the stiffness of a saddle point free to vanish
 * beside its constraints. For LU it finds a D A E whose columns do so too. */
#ifndef ALGORITHMS_INDEFINITE_SCALING_H
#define ALGORITHMS_INDEFINITE_SCALING_H

#include "algorithms/distribution/results.h"
#include "algorithms/matrix/matrix.h"

typedef struct equilibration {
    slab scales; /* each block goes on as sizes.h needs it */
    slab sums;
    slab start;
    bool has_start;
} equilibration;

/* The store's status tells of a failure. */
equilibration describe_scaling(store *home, const partition *rows, int planes);

/* Collective. A first guess at D: the reciprocal root of the sum of the magnitudes in each row. */
void submit_rough_scales(const matrix_values *a, slab scales);

/* Collective. `made` and `a` have an element for each plane: A, and then A^T or NULL. `start` is a
 * guess for every row of each, or NULL. It is read unless `has_start`, and must last until the
 * tasks end. The result depends only on it and the values. */
coppice_status submit_scaling(equilibration *made, const matrix_values *const a[2],
                              const double *start);

/* Collective. The first coefficient becomes the *drift*: the sum of (q + 1 / q)^2 over the
 * quotients q of scale and start. A few steps from a poor start can leave a part of a saddle point
 * too small to be seen. It overwrites `spare`. */
void submit_drift(const equilibration *of, const part_results *coefficients, slab spare);

/* Collective. An element of v becomes zero if it is within the rounding of its row of A x, where
 * `sizes` is |x|. It overwrites `spare`. */
coppice_status submit_flush(const matrix_values *a, slab sizes, slab v, slab spare);

#endif
