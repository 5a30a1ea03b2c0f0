/* What the public calls of both methods do alike. */
#ifndef ALGORITHMS_ITERATIVE_SOLVE_H
#define ALGORITHMS_ITERATIVE_SOLVE_H

#include "algorithms/iterative/progress.h"

/* Its functions are collective, and may wait. */
typedef struct iterative_method {
    const char *name;
    const char *result_name;
    const char *why_it_stalls; /* if the residual is not at the level of rounding */

    /* Inspects the matrix, and sets the pivots and the divisors. */
    coppice_status (*prepare)(iteration *it);

    /* From the residual in r, take steps until both relative residuals seem to be within `aim`, no
     * more is gained, or `at` counts the most that the options allow. */
    coppice_status (*run)(iteration *it, double aim, progress *at);

    /* After the last run: a failure that it knows the cause of, even if the residual passes. */
    coppice_status (*diagnose)(iteration *it, const progress *at);

    void (*release)(iteration *it); /* what is not in `home`, even if unprepared; may be NULL */
} iterative_method;

/* Collective; finishes the call. `it` has the matrix, which may be NULL, and this rank's options,
 * whose reading gave `status`. */
coppice_status solve_iteratively(const iterative_method *method, iteration *it,
                                 coppice_status status, const coppice_vector *b,
                                 const coppice_vector *x, coppice_cg_result *result);

#endif
