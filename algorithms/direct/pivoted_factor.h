/* The rungs of ladder.h that belong to LDL^T and LU. The calls are collective. */
#ifndef ALGORITHMS_DIRECT_PIVOTED_FACTOR_H
#define ALGORITHMS_DIRECT_PIVOTED_FACTOR_H

#include "algorithms/direct/planning.h"

typedef struct attempt {
    coppice_solver *solver;
    /* Only null pivots are sought. The plan then suits any values, and a clearly negative pivot
     * fails as Cholesky's does. */
    bool is_semidefinite;
} attempt;

static inline bool may_analyse_again(attempt at)
{
    return !at.solver->plan_suits_values && !at.is_semidefinite;
}

/* After a failure: by that analysis, or else by a variation for LU. */
static inline bool may_plan_again(attempt at)
{
    return may_analyse_again(at) ||
           (is_lu(&at.solver->factors) && at.solver->variations < VARIATIONS);
}

coppice_status plan_again(attempt at);

/* Waits. Whether the factor's scales are so far from an earlier matching's that it needs a new one.
 */
coppice_status find_drift(attempt at, bool *has_drifted);

/* Waits. Factors the held values and corrects the perturbed pivots. A failure leaves no factor. */
coppice_status factor_pivoted(attempt at);

/* For a task graph, which cannot wait to correct. */
coppice_status submit_uncorrected(attempt at);

/* Waits. Probes a corrected factor, and replaces it until it passes. It fails if the factor is left
 * in doubt or uncorrected, though solves may still use that. */
coppice_status verify_pivoted(attempt at);

#endif
