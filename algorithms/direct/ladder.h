/* From a matrix to a factor that can be relied on. Each rung costs more than the one before, and is
 * taken only if that has failed:
 *
 *   1. Cholesky;
 *   2. LDL^T, or LU for an unsymmetric matrix, with its perturbed pivots corrected. If they are
 * many: new scales, a new analysis, delays, and at last no correction. New null pivots get a second
 * scaling;
 *   3. LU for a nearly symmetric matrix whose lower triangle misleads; then a probe of the factor.
 * If that fails: stricter pivots, a new analysis, grounded rows;
 *   4. a new analysis, for a solve that still fails; for LU also other orders, and one without the
 * matching.
 *
 * Before them comes the float factor of precision.h, if one is wanted.
 * pivoted_factor.h has the rungs of LDL^T and LU. The calls are collective. */
#ifndef ALGORITHMS_DIRECT_LADDER_H
#define ALGORITHMS_DIRECT_LADDER_H

#include "algorithms/direct/solver.h"
#include "runtime/call.h"

/* After an inspection of the values. In a task graph its failure has ended the graph. */
static inline bool calls_for_lu(const coppice_solver *solver, coppice_status status)
{
    return status == COPPICE_NOT_SYMMETRIC && solver->method == COPPICE_METHOD_AUTO &&
           !only_submitting(solver->factors.home.context);
}

/* After the same. Cholesky cannot take a complex matrix that is symmetric and not Hermitian. */
coppice_status check_method(const coppice_solver *solver, bool is_complex_symmetric);

/* The first two rungs. It waits only as coppice_solver_factor does. */
coppice_status factor_matrix(coppice_solver *solver, coppice_matrix *matrix);

/* Fails if there is no factor. It waits only to make one again that a failed rung has lost. */
coppice_status restore_factor(coppice_solver *solver);

/* After that and before a solve: take the rungs that it needs, if it may wait. */
coppice_status complete_factor(coppice_solver *solver);

/* Waits. The third rung, unless it has been taken. The inertia is then right. */
coppice_status verify_factor(coppice_solver *solver);

/* The same, except that it does not look for null pivots behind Cholesky's. */
coppice_status verify_pivots(coppice_solver *solver);

/* After a solve that has failed or is poor: whether a rung is left that could help; and taking it,
 * which waits. */
bool can_improve(coppice_solver *solver, coppice_status of_solve);
coppice_status improve_factor(coppice_solver *solver);

/* Waits. Make the factor Cholesky's, or fail because the matrix is not positive definite. */
coppice_status require_cholesky(coppice_solver *solver);

#endif
