/* Restarted GMRES, for any square matrix, real or complex. docs/cg.md explains when it stops. */
#ifndef COPPICE_GMRES_H
#define COPPICE_GMRES_H

#include <coppice/cg.h>

/* Rank 0's numbers hold for all ranks. */
typedef struct coppice_gmres_options {
    size_t size;
    /* Of |b - Ax| / |b| in the 2-norm, and of the same with each row divided by the sum of its
     * magnitudes. Default: 1e-10. */
    double tolerance;
    int64_t max_iterations; /* per column, in all cycles; default 10 n, and at least 100 */
    int x_is_guess;         /* start from x, not from zero */
    /* The factor of a nearby matrix of the same order and type, by any method. Default: the
     * diagonal (Jacobi), with a row's sum of magnitudes in place of an entry that is negligible. */
    coppice_solver *preconditioner;
    /* Or a function, which gets `precondition_data`. It may differ from call to call. */
    coppice_preconditioner *precondition;
    void *precondition_data;
    int restart; /* iterations in a cycle, each of which keeps two vectors; default 30 */
} coppice_gmres_options;

typedef coppice_cg_result coppice_gmres_result;

/* Collective; waits. Solve A x = b for each column of b in turn; x may be b. After
 * COPPICE_NO_CONVERGENCE or COPPICE_SINGULAR, x and `result` hold what was reached, and later
 * columns are untouched. A solution too large or too small for doubles gives COPPICE_NOT_FINITE.
 * `options` and `result` may be NULL. */
COPPICE_API coppice_status coppice_gmres(coppice_matrix *a, coppice_vector *b, coppice_vector *x,
                                         const coppice_gmres_options *options,
                                         coppice_gmres_result *result);

#endif
