/* Preconditioned conjugate gradients, for positive definite matrices: real symmetric or Hermitian.
 */
#ifndef COPPICE_CG_H
#define COPPICE_CG_H

#include <coppice/cholesky.h>

/* The program's own preconditioner: z becomes an approximate solution of A z = r. Both have one
 * column, of A's type, and last only for the solve; z starts as zeros, and r is a copy. Every rank
 * calls it, on the thread that called the solver, so it may make collective calls and submit tasks.
 * It need not wait for those. It must not change A. A failure on any rank, or of one of its tasks,
 * ends the solve with that status on every rank. */
typedef coppice_status coppice_preconditioner(void *data, coppice_vector *r, coppice_vector *z);

/* Rank 0's numbers hold for all ranks. */
typedef struct coppice_cg_options {
    size_t size;
    /* Of |b - Ax| / |b| in the 2-norm, and of the same with each row divided by its diagonal entry.
     * Default: 1e-10. */
    double tolerance;
    int64_t max_iterations; /* per column; default 10 n, and at least 100 */
    int x_is_guess;         /* start from x, not from zero */
    /* The factor of a nearby matrix of the same order and type. Default: the diagonal (Jacobi). */
    coppice_cholesky *preconditioner;
    /* Or a function: linear, Hermitian and positive definite. It gets `precondition_data`. */
    coppice_preconditioner *precondition;
    void *precondition_data;
} coppice_cg_options;

/* Each is the largest of the columns. The residual is computed afresh, not taken from the
 * recurrence. */
typedef struct coppice_cg_result {
    size_t size;
    int64_t iterations;
    double residual;       /* |b - Ax| / |b| in the 2-norm */
    double backward_error; /* |b - Ax| / (|A||x| + |b|) in the infinity norm */
} coppice_cg_result;

/* Collective; waits. Solve A x = b for each column of b in turn; x may be b. After
 * COPPICE_NO_CONVERGENCE, COPPICE_NOT_POSITIVE_DEFINITE or COPPICE_SINGULAR, x and `result` hold
 * what was reached, and later columns are untouched. A solution too large or too small for doubles
 * gives COPPICE_NOT_FINITE. `options` and `result` may be NULL. */
COPPICE_API coppice_status coppice_cg(coppice_matrix *a, coppice_vector *b, coppice_vector *x,
                                      const coppice_cg_options *options, coppice_cg_result *result);

#endif
