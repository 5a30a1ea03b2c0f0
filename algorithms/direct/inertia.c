/* The public calls that tell of the matrix: its inertia, its pivots and its null space. */
#include "algorithms/direct/core.h"
#include "algorithms/direct/ladder.h"
#include "algorithms/indefinite/perturbation.h"
#include "algorithms/vector/algebra.h"
#include "runtime/ranks/collective.h"

static double log_determinant(const factorisation *factors)
{
    const perturbation *less = factors->perturbation;
    return nullity_of(factors) > 0
               ? -INFINITY
               : (factors->summary.log_determinant + (less != NULL ? less->log_determinant : 0)) /
                     factors->plan->width;
}

static int64_t null_pivots(const factorisation *factors)
{
    return nullity_of(factors) / factors->plan->width;
}

/* Of a determinant that is not zero. */
static double argument_of(const factorisation *factors, int64_t negative)
{
    value_layout layout = layout_of(factors);
    if (has_real_pivots(layout.kind, layout.planes)) {
        return (negative + factors->plan->is_odd) % 2 == 0 ? 0 : M_PI;
    }
    double angle = factors->summary.angle + (factors->plan->is_odd ? M_PI : 0) +
                   (factors->perturbation != NULL ? factors->perturbation->angle : 0);
    angle = remainder(angle, 2 * M_PI);
    return angle > -M_PI ? angle : M_PI;
}

static coppice_status give_inertia(coppice_solver *solver, coppice_inertia *inertia)
{
    factorisation *factors = &solver->factors;
    TRY(verify_factor(solver));
    TRY(summarise_pivots(factors));
    coppice_inertia ours = {.negative = negative_eigenvalues(factors) / solver->plan->width,
                            .zero = null_pivots(factors),
                            .log_determinant = log_determinant(factors)};
    ours.positive = solver->plan->n - ours.negative - ours.zero;
    if (ours.zero == 0) {
        ours.determinant_argument = argument_of(factors, ours.negative);
        ours.determinant_sign = cos(ours.determinant_argument) > 0 ? 1 : -1;
    }
    if (is_lu(factors) || factors->is_conjugated || solver->core != NULL) {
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
            (long long)null_pivots(factors), (long long)pivots->min_column);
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
    TRY(verify_pivots(solver));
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

/* Of the real form. */
static coppice_status fill_basis(coppice_solver *solver, coppice_vector *basis)
{
    factorisation *factors = &solver->factors;
    TRY(fill_null_basis(factors, basis));
    for (int s = 0; s < basis->slab_count && factors->is_conjugated; s++) {
        submit_conjugate(factors->home.context, slab_of(basis, s), slab_of(basis, s));
    }
    return solver->core != NULL ? extend_null_basis(solver, basis) : COPPICE_OK;
}

/* The real form's basis has each complex vector and then i times that. */
static coppice_status fill_complex_basis(coppice_solver *solver, coppice_vector *basis)
{
    coppice_context *context = solver->factors.home.context;
    coppice_vector *pairs = NULL;
    TRY(new_vector(context, basis->rows, 2 * basis->columns, 2, &pairs));
    coppice_status status = fill_basis(solver, pairs);
    int32_t width = basis->slab_width;
    for (int c = 0; c < basis->columns && status == COPPICE_OK; c++) {
        submit_column(context, slab_of(basis, c / width), c % width, GATHER_OVERWRITE,
                      slab_of(pairs, 2 * c / width), 2 * c % width);
    }
    status = status == COPPICE_OK ? settle(context) : status;
    coppice_vector_free(pairs);
    return status;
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
    TRY(agree(context, check_vector(basis, "the basis", context, vector_rows(solver->plan),
                                    null_pivots(factors), solver->plan->width)));
    return (basis->width == 2 ? fill_complex_basis : fill_basis)(solver, basis);
}

coppice_status coppice_solver_get_null_space(coppice_solver *solver, coppice_vector *basis)
{
    if (solver == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the solver is NULL");
    }
    return finish_call(solver->factors.home.context, give_null_space(solver, basis));
}
