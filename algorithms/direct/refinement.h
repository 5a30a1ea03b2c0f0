/* Solving with a factor, which may be of a matrix that is only near A: iterative refinement
 * against the matrix itself, and the verdict on the result. */
#ifndef ALGORITHMS_DIRECT_REFINEMENT_H
#define ALGORITHMS_DIRECT_REFINEMENT_H

#include "algorithms/factors/sweeps.h"

/* Each step with a float factor must leave less than this of the error. */
#define BRISK_CONTRACTION 0.04

typedef struct refinement {
    factorisation *factors;
    solve_workspace *work; /* for the number of columns */
    int most_steps;
    bool projects; /* b and x, out of the null space */
    bool examines_ties;

    /* Of the worst column. */
    double backward_error;
    int steps;
    bool is_poor; /* though acceptable: a better factor would give more digits */
} refinement;

/* Collective; x may be b, which is then kept as the workspace's right side. Fails unless x can be
 * relied on. Between coppice_begin and coppice_end it only submits, takes a fixed number of steps,
 * and leaves the failure to a stage. */
coppice_status solve_and_refine(refinement *with, slab b, slab x);

#endif
