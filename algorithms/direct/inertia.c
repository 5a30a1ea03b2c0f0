/* The public calls that tell of the matrix: its inertia, its pivots and its null space. */
#include "algorithms/direct/core.h"
#include "algorithms/direct/ladder.h"
#include "algorithms/indefinite/perturbation.h"
#include "runtime/ranks/collective.h"

static double log_determinant(const factorisation *factors)
{
    const perturbation *less = factors->perturbation;
    return nullity_of(factors) > 0
               ? -INFINITY
               : factors->summary.log_determinant + (less != NULL ? less->log_determinant : 0);
}

static coppice_status give_inertia(coppice_solver *solver, coppice_inertia *inertia)
{
    factorisation *factors = &solver->factors;
    TRY(verify_factor(solver));
    TRY(summarise_pivots(factors));
    coppice_inertia ours = {.negative = negative_eigenvalues(factors),
                            .zero = nullity_of(factors),
                            .log_determinant = log_determinant(factors)};
    ours.positive = solver->plan->n - ours.negative - ours.zero;
    ours.determinant_sign = ours.zero > 0                                     ? 0
                            : (ours.negative + solver->plan->is_odd) % 2 == 0 ? 1
                                                                              : -1;
    if (is_lu(factors) || solver->core != NULL) {
        ours.positive = ours.negative = -1;
    }
    return agree(factors->home.context,
                 write_sized(inertia, &ours, sizeof ours, "coppice_inertia"));
}

coppice_status coppice_solver_get_inertia(coppice_solver *solver, coppice_inertia *inertia)
{
    if (solver == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the solver is NULL");
    }
    return finish_call(solver->factors.home.context, give_inertia(solver, inertia));
}

static void warn_of_pivot(factorisation *factors, const coppice_pivots *pivots)
{
    factors->has_warned = true;
    if (factors->is_pivoted) {
        log_warning(
            factors->home.context,
            "the matrix is singular: its null space has dimension %lld, with a null pivot in "
            "column %lld. Is a boundary condition missing?",
            (long long)nullity_of(factors), (long long)pivots->min_column);
    } else {
        log_warning(factors->home.context,
                    "the matrix is singular or nearly so: the pivot of column %lld is %.2g of its "
                    "diagonal entry, which is at rounding level. Is a boundary condition missing?",
                    (long long)pivots->min_column, pivots->min_ratio);
    }
}

static coppice_status give_pivots(coppice_solver *solver, coppice_pivots *pivots)
{
    factorisation *factors = &solver->factors;
    TRY(settle(factors->home.context));
    TRY(restore_factor(solver));
    TRY(factors->is_pivoted ? verify_factor(solver) : COPPICE_OK);
    TRY(summarise_pivots(factors));
    coppice_pivots ours = {
        .log_determinant = log_determinant(factors), .min_ratio = 1, .min_column = -1};
    if (solver->plan->n > 0) {
        ours.min_ratio = factors->summary.min_ratio;
        ours.min_column = row_of_column(solver->plan, (int64_t)factors->summary.min_column);
        ours.nearly_singular =
            factors->is_pivoted ? nullity_of(factors) > 0 : has_rounded_pivot(factors);
    }
    if (ours.nearly_singular && !factors->allows_singular && !factors->has_warned) {
        warn_of_pivot(factors, &ours);
    }
    return agree(factors->home.context, write_sized(pivots, &ours, sizeof ours, "coppice_pivots"));
}

coppice_status coppice_solver_get_pivots(coppice_solver *solver, coppice_pivots *pivots)
{
    if (solver == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the solver is NULL");
    }
    return finish_call(solver->factors.home.context, give_pivots(solver, pivots));
}

static coppice_status give_null_space(coppice_solver *solver, coppice_vector *basis)
{
    factorisation *factors = &solver->factors;
    coppice_context *context = factors->home.context;
    TRY(verify_factor(solver));
    if (nullity_of(factors) == 0) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the matrix is not singular, so it has no null vector");
    }
    TRY(agree(context,
              check_vector(basis, "the basis", context, solver->plan->n, nullity_of(factors))));
    TRY(fill_null_basis(factors, basis));
    return solver->core != NULL ? extend_null_basis(solver, basis) : COPPICE_OK;
}

coppice_status coppice_solver_get_null_space(coppice_solver *solver, coppice_vector *basis)
{
    if (solver == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the solver is NULL");
    }
    return finish_call(solver->factors.home.context, give_null_space(solver, basis));
}
