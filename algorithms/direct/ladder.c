#include "algorithms/direct/ladder.h"

#include "algorithms/direct/core.h"
#include "algorithms/direct/pivoted_factor.h"
#include "algorithms/direct/planning.h"
#include "algorithms/direct/precision.h"
#include "algorithms/direct/refinement.h"
#include "algorithms/indefinite/perturbation.h"
#include "algorithms/indefinite/probe.h"
#include "runtime/ranks/collective.h"

static attempt by_method(coppice_solver *solver)
{
    return (attempt){solver, solver->method == COPPICE_METHOD_CHOLESKY};
}

/* Inverse iteration needs the correction, or x could not grow. */
static bool may_wait(const coppice_solver *solver)
{
    return !only_submitting(solver->factors.home.context) || solver->factors.is_delicate ||
           solver->projects || solver->factors.allows_singular;
}

static bool is_in_doubt(const factorisation *factors)
{
    return factors->is_factored &&
           (factors->standing == FACTOR_IN_DOUBT || factors->standing == FACTOR_UNCORRECTED);
}

/* By the hundreds digit of the status. */
static bool is_fault_of_machine(const factorisation *factors, coppice_status status)
{
    return status >= COPPICE_OUT_OF_MEMORY && !is_in_doubt(factors);
}

/* For the method Cholesky, which takes LDL^T only to find null pivots. `column` is Cholesky's that
 * failed, or -1. */
static coppice_status factor_semidefinite(coppice_solver *solver, int64_t column)
{
    factorisation *factors = &solver->factors;
    coppice_status status = factor_pivoted(by_method(solver));
    status = status == COPPICE_OK ? verify_pivoted(by_method(solver)) : status;
    if (status == COPPICE_OK ? negative_eigenvalues(factors) == 0
                             : is_fault_of_machine(factors, status)) {
        return status;
    }
    column = column >= 0 ? column : factors->failed_column;
    return refuse_as_indefinite(
        factors,
        column >= 0 ? column : row_of_column(solver->plan, (int64_t)factors->summary.min_column));
}

static coppice_status factor_definite(coppice_solver *solver)
{
    factorisation *factors = &solver->factors;
    TRY(submit_factorisation(factors, NULL));
    TRY(track_components(factors));
    if (!only_submitting(factors->home.context)) {
        TRY(settle(factors->home.context));
        factors->is_delicate = false;
    }
    return COPPICE_OK;
}

/* The rungs after Cholesky, which has failed at `column` unless that is -1. */
static coppice_status factor_indefinite(coppice_solver *solver, int64_t column)
{
    factorisation *factors = &solver->factors;
    TRY(settle(factors->home.context));
    bool is_cholesky = solver->method == COPPICE_METHOD_CHOLESKY;
    if (is_cholesky && column >= 0 && signs_of_diagonal(factors->factored->matrix).negative > 0) {
        return refuse_as_indefinite(factors, column);
    }
    TRY(track_components(factors));
    return is_cholesky ? factor_semidefinite(solver, column) : factor_pivoted(by_method(solver));
}

coppice_status check_method(const coppice_solver *solver, bool is_complex_symmetric)
{
    return is_complex_symmetric && solver->method == COPPICE_METHOD_CHOLESKY
               ? FAIL(COPPICE_NOT_SYMMETRIC,
                      "the matrix is complex symmetric and not Hermitian, so it has no Cholesky "
                      "factor: the method LDL^T takes it")
               : COPPICE_OK;
}

static coppice_status factor_by_method(coppice_solver *solver)
{
    factorisation *factors = &solver->factors;
    bool is_in_graph = only_submitting(factors->home.context);
    TRY(check_method(solver, factors->is_conjugated));
    TRY(try_float_factor(solver));
    if (factors->is_float) {
        return COPPICE_OK;
    }
    /* A failure of Cholesky would end the whole task graph. */
    bool tries_cholesky = solver->method == COPPICE_METHOD_CHOLESKY
                              ? !is_in_graph || !solver->projects
                              : solver->method == COPPICE_METHOD_AUTO && !is_in_graph &&
                                    solver->expects_definite && !is_lu(factors);
    if (tries_cholesky) {
        coppice_status status = factor_definite(solver);
        return status == COPPICE_NOT_POSITIVE_DEFINITE && !is_in_graph
                   ? factor_indefinite(solver, factors->failed_column)
                   : status;
    }
    if (may_wait(solver)) {
        return factor_indefinite(solver, -1);
    }
    TRY(submit_uncorrected(by_method(solver)));
    return track_components(factors);
}

static coppice_status factor_values(coppice_solver *solver, coppice_matrix *matrix, bool needs_lu)
{
    factorisation *factors = &solver->factors;
    factors->is_conjugated &= solver->method != COPPICE_METHOD_CHOLESKY;
    TRY(take_values(factors, matrix, needs_lu));
    solver->expects_definite &= !factors->is_conjugated;
    solver->variations = 0;
    solver->has_many_small_pivots = false;
    solver->lost_method = COPPICE_METHOD_AUTO;
    /* Another matrix may have got the address of that one, on some ranks. */
    bool is_matched = matrix == solver->matched && matrix->is_analysed &&
                      matrix->version == solver->matched_version;
    solver->plan_suits_values = solver->scales_suit_values =
        solver->matched != NULL && lowest_of_all(factors->home.context, is_matched) != 0;
    if (solver->plan->n == 0) {
        factors->is_factored = true;
        factors->standing = FACTOR_VERIFIED;
        return COPPICE_OK;
    }
    if (needs_lu && !is_lu(factors)) {
        TRY(settle(factors->home.context));
        TRY(analyse_unsymmetric(solver));
    }
    if (factors->factored == NULL) { /* the plan is now a core's */
        TRY(take_values(factors, solver->core->fixed.core.matrix, false));
        solver->plan_suits_values = solver->scales_suit_values = true;
    }
    coppice_status status = factor_by_method(solver);
    factors->is_factored = factors->is_factored && status == COPPICE_OK;
    return status;
}

/* Whether the last attempt has failed for want of symmetry. A task graph learns that too late. */
static bool has_missed_symmetry(const factorisation *factors)
{
    return only_submitting(factors->home.context) && !factors->is_factored &&
           factors->factored != NULL && factors->factored->matrix->was_unsymmetric;
}

static bool has_missed_lu(const coppice_solver *solver)
{
    return solver->method == COPPICE_METHOD_AUTO && has_missed_symmetry(&solver->factors);
}

/* Waits. Complex values may have the other kind, so the next attempt asks for that. */
static coppice_status guess_again(factorisation *factors, coppice_matrix *matrix, bool *needs_lu)
{
    TRY(agree(factors->home.context, check_matrix(factors->plan, matrix)));
    TRY(submit_measures(matrix));
    TRY(settle(factors->home.context));
    bool is_hermitian = is_exactly_symmetric(matrix, false);
    bool is_symmetric = is_exactly_symmetric(matrix, true);
    factors->is_conjugated = !is_hermitian && (is_symmetric || !factors->is_conjugated);
    *needs_lu = *needs_lu && !is_hermitian && !is_symmetric;
    return COPPICE_OK;
}

static coppice_status factor_core(coppice_solver *solver, coppice_matrix *matrix)
{
    fixed_rows *fixed = &solver->core->fixed;
    bool is_in_graph = only_submitting(solver->factors.home.context);
    if (!has_missed_lu(solver) && !(is_in_graph && fixed->is_spoilt)) {
        coppice_status status = take_core_values(solver, matrix);
        status = status == COPPICE_OK ? factor_values(solver, fixed->core.matrix, false) : status;
        if (!calls_for_lu(solver, status)) {
            return status;
        }
    }
    TRY(leave_core(solver, matrix));
    return factor_values(solver, matrix, true);
}

coppice_status factor_matrix(coppice_solver *solver, coppice_matrix *matrix)
{
    if (solver->core != NULL) {
        return factor_core(solver, matrix);
    }
    factorisation *factors = &solver->factors;
    bool needs_lu = is_lu(factors) || has_missed_lu(solver);
    if (solver->plan->width == 2 && !is_lu(factors) && has_missed_symmetry(factors)) {
        TRY(guess_again(factors, matrix, &needs_lu));
    }
    coppice_status status = factor_values(solver, matrix, needs_lu);
    return calls_for_lu(solver, status) && !is_lu(factors) ? factor_values(solver, matrix, true)
                                                           : status;
}

/* A rung gives up one factor for the next. If it then fails, as for want of memory, the caller has
 * done nothing to lose the factor, so the next call makes it again. */
static coppice_status take_rung(coppice_solver *solver, coppice_status (*rung)(coppice_solver *))
{
    factorisation *factors = &solver->factors;
    coppice_method method = factors->is_pivoted ? COPPICE_METHOD_LDLT : COPPICE_METHOD_CHOLESKY;
    coppice_status status = rung(solver);
    method = is_lu(factors) ? COPPICE_METHOD_LU : method;
    solver->lost_method = factors->is_factored ? COPPICE_METHOD_AUTO : method;
    return status;
}

static coppice_status remake_cholesky(coppice_solver *solver)
{
    TRY(submit_factorisation(&solver->factors, NULL));
    return settle(solver->factors.home.context);
}

coppice_status restore_factor(coppice_solver *solver)
{
    if (solver->lost_method != COPPICE_METHOD_AUTO) {
        solver->factors.was_searched = false;
        TRY(solver->lost_method == COPPICE_METHOD_CHOLESKY ? remake_cholesky(solver)
                                                           : factor_pivoted(by_method(solver)));
        solver->lost_method = COPPICE_METHOD_AUTO;
    }
    return require_factor(&solver->factors);
}

/* Waits. */
static coppice_status restore_in_double(coppice_solver *solver)
{
    TRY(settle(solver->factors.home.context));
    TRY(give_up_float(solver));
    return restore_factor(solver);
}

/* The second rung, for a factor that a task graph has made. */
static coppice_status finish_submitted(coppice_solver *solver)
{
    factorisation *factors = &solver->factors;
    if (!factors->is_pivoted || factors->standing != FACTOR_SUBMITTED) {
        return COPPICE_OK;
    }
    TRY(summarise_pivots(factors));
    bool has_drifted = false;
    TRY(find_drift(by_method(solver), &has_drifted));
    TRY(has_drifted ? scale_again(solver) : COPPICE_OK);
    if (has_drifted || factors->summary.perturbed > 0 ||
        !isfinite(factors->summary.log_determinant)) {
        return factor_pivoted(by_method(solver));
    }
    factors->standing = FACTOR_CORRECTED;
    return COPPICE_OK;
}

/* The verdict on a random load knows a singular matrix from one that is only ill-conditioned. Where
 * there can be none, a small pivot must do. */
static coppice_status test_definite(factorisation *factors, bool *is_sound)
{
    if (factors->allows_singular || only_submitting(factors->home.context)) {
        TRY(summarise_pivots(factors));
        *is_sound = factors->summary.min_ratio >= DOUBTFUL_PIVOT;
        return COPPICE_OK;
    }
    TRY(prepare_inverse(factors, 1));
    coppice_context *context = factors->home.context;
    slab x = factors->workspaces[1]->spare;
    slab scales = factors->workspaces[1]->residual;
    submit_rough_scales(factors->factored, scales);
    submit_slab_map(context, x, MAP_RANDOM, x, NULL);
    submit_slab_map(context, x, MAP_OVER, x, scales.blocks);
    refinement with = {factors, factors->workspaces[1], .most_steps = DEFAULT_REFINEMENTS,
                       .examines_ties = true};
    coppice_status status = solve_and_refine(&with, x, x);
    *is_sound = status == COPPICE_OK;
    return is_fault_of_machine(factors, status) ? status : settle(context);
}

/* For a Cholesky factor that may be of a singular matrix. Unless LDL^T finds a null vector, or
 * that none is near, the factor is Cholesky's again. */
static coppice_status look_for_null_pivots(coppice_solver *solver)
{
    factorisation *factors = &solver->factors;
    attempt at = {solver, .is_semidefinite = true};
    coppice_status status = factor_pivoted(at);
    status = status == COPPICE_OK ? verify_pivoted(at) : status;
    if (status == COPPICE_OK ? nullity_of(factors) > 0 || factors->is_well_conditioned
                             : is_fault_of_machine(factors, status)) {
        return status;
    }
    TRY(remake_cholesky(solver));
    solver->expects_definite = factors->was_searched = true;
    factors->standing = status == COPPICE_OK ? FACTOR_VERIFIED : FACTOR_IN_DOUBT;
    return COPPICE_OK;
}

static bool may_need_lu(const coppice_solver *solver)
{
    const factorisation *factors = &solver->factors;
    return solver->method == COPPICE_METHOD_AUTO && solver->plan->n > 0 && !is_lu(factors) &&
           needs_transpose(factors) && !factors->were_triangles_probed;
}

/* Weak convection passes for symmetric, yet on a fine mesh it outweighs the least eigenvalue. */
static coppice_status take_lu_if_needed(coppice_solver *solver)
{
    bool is_needed = false;
    TRY(may_need_lu(solver) ? probe_triangles(&solver->factors, &is_needed) : COPPICE_OK);
    coppice_status status = is_needed ? analyse_for_lu(solver) : COPPICE_OK;
    solver->factors.were_triangles_probed = status < COPPICE_OUT_OF_MEMORY;
    if (!is_needed || status != COPPICE_OK) {
        /* The factor stays if LU refuses the pattern, as for an empty row. */
        return solver->factors.were_triangles_probed ? COPPICE_OK : status;
    }
    return factor_pivoted(by_method(solver));
}

static coppice_status verify(coppice_solver *solver)
{
    factorisation *factors = &solver->factors;
    TRY(finish_submitted(solver));
    TRY(take_lu_if_needed(solver));
    if (!factors->is_pivoted && factors->standing == FACTOR_SUBMITTED) {
        bool is_sound = false;
        TRY(test_definite(factors, &is_sound));
        factors->standing = is_sound ? FACTOR_VERIFIED : FACTOR_SUBMITTED;
        TRY(is_sound ? COPPICE_OK : look_for_null_pivots(solver));
    }
    return verify_pivoted(by_method(solver));
}

coppice_status verify_factor(coppice_solver *solver)
{
    TRY(restore_in_double(solver));
    return take_rung(solver, verify);
}

/* Programs ask for the pivots after every factorisation, so the probe needs a cause. What a glance
 * misses can matter only beside a small pivot. */
static coppice_status take_lu_on_suspicion(coppice_solver *solver)
{
    factorisation *factors = &solver->factors;
    TRY(summarise_pivots(factors));
    bool is_suspect = factors->summary.min_ratio < DOUBTFUL_PIVOT;
    TRY(is_suspect ? COPPICE_OK : glance_at_triangles(factors, &is_suspect));
    return is_suspect ? take_lu_if_needed(solver) : COPPICE_OK;
}

coppice_status verify_pivots(coppice_solver *solver)
{
    TRY(restore_in_double(solver));
    if (!solver->factors.is_pivoted && may_need_lu(solver)) {
        TRY(take_rung(solver, take_lu_on_suspicion));
    }
    return solver->factors.is_pivoted ? take_rung(solver, verify) : COPPICE_OK;
}

/* A solve judges itself, even if the inertia is not known. */
static coppice_status verify_for_solve(coppice_solver *solver)
{
    coppice_status status = verify(solver);
    return is_in_doubt(&solver->factors) && !solver->projects ? COPPICE_OK : status;
}

/* A solve can judge a singular system only by all of its null space. In a task graph it cannot come
 * back for a better factor. */
static coppice_status complete(coppice_solver *solver)
{
    factorisation *factors = &solver->factors;
    TRY(finish_submitted(solver));
    bool is_last_chance = factors->is_pivoted && only_submitting(factors->home.context);
    return solver->projects ||
                   (!factors->allows_singular && (nullity_of(factors) > 0 || is_last_chance))
               ? verify_for_solve(solver)
               : COPPICE_OK;
}

coppice_status complete_factor(coppice_solver *solver)
{
    /* A task graph could not come back for a double one. */
    if (solver->factors.is_float && only_submitting(solver->factors.home.context)) {
        TRY(restore_in_double(solver));
    }
    return may_wait(solver) ? take_rung(solver, complete) : COPPICE_OK;
}

bool can_improve(coppice_solver *solver, coppice_status of_solve)
{
    const factorisation *factors = &solver->factors;
    if (factors->is_float || may_need_lu(solver)) {
        return true;
    }
    if (!factors->is_pivoted) {
        return of_solve == COPPICE_SINGULAR && !factors->was_searched;
    }
    return factors->standing == FACTOR_CORRECTED ||
           (may_plan_again(by_method(solver)) &&
            (of_solve != COPPICE_SINGULAR || factors->standing != FACTOR_VERIFIED));
}

static coppice_status improve(coppice_solver *solver)
{
    if (may_need_lu(solver)) {
        TRY(take_lu_if_needed(solver));
        return complete(solver);
    }
    if (!solver->factors.is_pivoted) {
        return look_for_null_pivots(solver);
    }
    if (solver->factors.standing == FACTOR_CORRECTED) {
        return verify_for_solve(solver);
    }
    TRY(plan_again(by_method(solver)));
    TRY(factor_pivoted(by_method(solver)));
    return complete(solver);
}

coppice_status improve_factor(coppice_solver *solver)
{
    if (solver->factors.is_float) {
        TRY(restore_in_double(solver));
        return complete_factor(solver);
    }
    return take_rung(solver, improve);
}

coppice_status require_cholesky(coppice_solver *solver)
{
    factorisation *factors = &solver->factors;
    TRY(restore_in_double(solver));
    if (solver->core != NULL) {
        return FAIL(COPPICE_NOT_SYMMETRIC,
                    "the matrix is not symmetric, so it has no Cholesky factor");
    }
    TRY(factors->is_pivoted ? verify_factor(solver) : COPPICE_OK);
    if (!factors->is_pivoted) {
        return COPPICE_OK;
    }
    if (is_lu(factors)) {
        return FAIL(COPPICE_NOT_SYMMETRIC,
                    "the matrix was factored by LU, so it has no Cholesky factor");
    }
    return nullity_of(factors) == 0 && negative_eigenvalues(factors) == 0
               ? take_rung(solver, remake_cholesky)
               : FAIL(COPPICE_NOT_POSITIVE_DEFINITE,
                      "the matrix is singular or indefinite, so it has no Cholesky factor");
}
