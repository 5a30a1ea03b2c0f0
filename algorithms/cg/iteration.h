/* The task graph of conjugate gradients on one column. */
#ifndef ALGORITHMS_CG_ITERATION_H
#define ALGORITHMS_CG_ITERATION_H

#include "algorithms/matrix/matrix.h"
#include "codelets/cg/steps.h"

#include <coppice/cholesky.h>

/* Sums by part, and their total, which every rank gets. */
typedef struct shared_sums {
    coppice_block **parts;
    coppice_block *total;
} shared_sums;

typedef struct cg_iteration {
    store home;
    coppice_matrix *a;
    coppice_cholesky *preconditioner; /* NULL for the diagonal */
    slab b, x, r, z, p, q;            /* with blocks only for the local parts */
    coppice_block **norms;            /* for measure_backward_error */
    shared_sums curvature;
    shared_sums states[2]; /* after the last step, and after the one before */
    double enough;         /* the squared residual at which to stop */
} cg_iteration;

/* Describes the blocks; the caller has set `home`, `a` and `preconditioner`. */
coppice_status describe_iteration(cg_iteration *cg);

/* The rest are collective. These two wait. */
double squared_right_side(cg_iteration *cg);
cg_sums read_state(const cg_iteration *cg);

/* From the residual that r holds. */
void submit_start(cg_iteration *cg);
void submit_step(cg_iteration *cg);

#endif
