/* iterative/ solves by conjugate gradients or by restarted GMRES, one column at a time. solve.h has
 * what both do alike: it takes *runs* of a method's steps until the true residual passes the tests
 * of progress.h. arnoldi.h serves the direct solver too.
 *
 * This has the vectors of a solve, and the sums over them. */
#ifndef ALGORITHMS_ITERATIVE_ITERATION_H
#define ALGORITHMS_ITERATIVE_ITERATION_H

#include "algorithms/ties/search.h"
#include "algorithms/vector/algebra.h"
#include "codelets/cg/steps.h"

#include <coppice/gmres.h>

/* Sums by part, and their total, which every rank gets. */
typedef struct shared_sums {
    coppice_block **parts;
    coppice_block *total;
} shared_sums;

/* What the program's preconditioner works on. */
typedef struct lent_vectors {
    coppice_vector *r;
    coppice_vector *z;
    bool has_shift; /* for this column */
    int shift;      /* brings z to the scale of x */
} lent_vectors;

typedef struct iteration {
    store home;
    coppice_matrix *a;
    coppice_gmres_options options; /* which include those of conjugate gradients */

    /* By part. For conjugate gradients both are the diagonal. */
    coppice_block *const *pivots;    /* Jacobi's preconditioner */
    coppice_block *const *divisors;  /* of the rows, in the scaled residual */
    coppice_block *const *imaginary; /* parts of the pivots; NULL if those are real */
    double soft_support;             /* see weights.h */
    loose_ties ties;

    /* With blocks only for the local parts. A run may overwrite the last four. */
    slab b, x, r, z, p, q;
    lent_vectors lent;
    coppice_block **norms; /* for measure_solution */
    coppice_block **sizes; /* for scaling.h */
    shared_sums curvature; /* p . A p; dot_product borrows it */
    shared_sums states[2]; /* after the last step, and after the one before */
    cg_goal goal;
} iteration;

static inline bool is_jacobi(const iteration *it)
{
    return it->options.preconditioner == NULL && it->options.precondition == NULL;
}

/* Describes the blocks; the caller has set `home`, `a` and `options`. */
coppice_status describe_iteration(iteration *it);

/* The rest are collective. This comes first: it fills what a step reads even if it has no length.
 */
void submit_clearing(iteration *it);

/* These three wait. The last changes the state of a run of conjugate gradients. */
cg_sums read_total(const shared_sums *sums);
double dot_product(iteration *it, slab a, slab b);
cg_sums sums_of(iteration *it, slab residual);

/* The pieces of those, for the steps of conjugate gradients. The updates go from the state in
 * states[0] to the parts of states[1]. */
cg_part part_at(const iteration *it, int p);
void submit_total(const iteration *it, const shared_sums *sums);
void submit_zeros(const iteration *it, const shared_sums *sums);
void submit_dot(const iteration *it, const shared_sums *sums, slab a, slab b);
cg_step submit_updates(const iteration *it, slab residual);

#endif
