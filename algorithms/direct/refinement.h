/* Solving with any factor of a matrix, or of one near it: iterative refinement against the matrix
 * itself, and the verdict on the result. */
#ifndef ALGORITHMS_DIRECT_REFINEMENT_H
#define ALGORITHMS_DIRECT_REFINEMENT_H

#include "algorithms/direct/components.h"
#include "algorithms/matrix/residual.h"

/* A small result of each part of the rows, and that of them all. Every rank describes them. */
typedef struct part_results {
    coppice_block **parts;
    coppice_block *total;
} part_results;

typedef struct window_results {
    solution_sizes *measured; /* room for the host to read the sizes */
    part_results sizes;
    part_results energy;
    part_results correction_energy;
} window_results;

/* For one number of columns. The vectors have blocks only for the local parts. */
typedef struct refinement_blocks {
    store *home;
    coppice_block **right_side;
    coppice_block **residual;
    coppice_block **correction;
    coppice_block **last_residual; /* after that correction */
    window_results results[31];    /* for windows of 2^k components, once they are needed */
} refinement_blocks;

/* The most of those vectors that a solve fills. */
enum { REFINEMENT_VECTORS = 4 };

/* The store's status tells of a failure. */
refinement_blocks describe_refinement(store *home, const partition *parts, int32_t columns);

typedef struct refinement {
    const matrix_values *a;
    /* Collective. Submits the solve with the factor; x may be b. */
    void (*submit_solve)(const void *factor, slab b, slab x);
    /* Collective; waits. The least ratio of a pivot to its entry of the diagonal. */
    coppice_status (*find_least_pivot)(void *factor, double *ratio);
    /* Collective. The same by tasks alone: it becomes the first double of a block. */
    coppice_status (*submit_least_pivot)(void *factor, coppice_block **ratio);
    void *factor;
    matrix_components *components; /* of `a`; unused if singular systems are allowed */
    refinement_blocks *blocks;
    int most_steps;
    bool allows_singular;

    /* The worst so far. */
    double backward_error;
    int steps;
} refinement;

/* Collective; x may be b. Fails unless x can be relied on. Between coppice_begin and coppice_end it
 * only submits, takes at most one step, and leaves the failure to a stage. */
coppice_status solve_and_refine(refinement *with, slab b, slab x);

#endif
