/* cg/ solves by preconditioned conjugate gradients, one column at a time. This is its task
 * graph.
 *
 * The scalars of a run stay in blocks, and a step does nothing once the run has stopped. So the
 * host can submit a batch of steps before it looks at the state. */
#ifndef ALGORITHMS_CG_ITERATION_H
#define ALGORITHMS_CG_ITERATION_H

#include "algorithms/matrix/matrix.h"
#include "codelets/cg/steps.h"

/* Sums by part, and their total, which every rank gets. */
typedef struct shared_sums {
    coppice_block **parts;
    coppice_block *total;
} shared_sums;

typedef struct cg_iteration {
    store home;
    coppice_matrix *a;
    struct factorisation *preconditioner; /* NULL for the diagonal */
    slab b, x, r, z, p, q;                /* with blocks only for the local parts */
    coppice_block **norms;                /* for measure_solution */
    coppice_block **sizes;                /* for choose_scales */
    shared_sums curvature;                /* p . A p; dot_product borrows it */
    shared_sums states[2];                /* after the last step, and after the one before */
    cg_goal goal;
} cg_iteration;

/* Describes the blocks; the caller has set `home`, `a` and `preconditioner`. */
coppice_status describe_iteration(cg_iteration *cg);

/* The rest are collective. This comes first: it fills what a step reads even if it has no length.
 */
void submit_clearing(cg_iteration *cg);

/* These three wait. Only the first leaves the state of a run as it is. */
cg_sums read_state(const cg_iteration *cg);
cg_sums sums_of(cg_iteration *cg, slab residual);
double dot_product(cg_iteration *cg, slab a, slab b);

/* From the residual that r holds. */
void submit_start(cg_iteration *cg);
void submit_step(cg_iteration *cg);

#endif
