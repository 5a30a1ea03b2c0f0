#include "algorithms/direct/ladder.h"

#include "algorithms/direct/refinement.h"
#include "algorithms/indefinite/perturbation.h"
#include "algorithms/indefinite/probe.h"
#include "codelets/verdict/verdict.h"
#include "runtime/ranks/collective.h"

/* A perturbed pivot is as large as the scaled matrix, so it brings no growth. It is no round
 * number, which a matrix of integers could cancel. */
#define BOOST 0.7548776662

static const pivot_rule USUAL = {0.01, 1e-8, BOOST, -INFINITY};
static const pivot_rule STRICT = {0.1, 1e-4, BOOST, -INFINITY};
static const pivot_rule LENIENT = {0.01, ZERO_TOLERANCE, BOOST, -INFINITY};
static const pivot_rule IN_ORDER = {0, ZERO_TOLERANCE, BOOST, -INFINITY};

/* Where there can be no correction: a change so small that refinement may mend it. */
static const pivot_rule UNCORRECTED = {0.01, 1e-8, 1e-8, -INFINITY};

/* No rounding takes the pivot of a semidefinite matrix this low. */
static const double CLEARLY_NEGATIVE = -0.01;

/* Correcting more pivots takes about as long as a new analysis. */
enum { MANY_LIVE_PIVOTS = 256 };

/* Of a probe. The first, for each of at least a thousand rows, bounds the error of the determinant.
 * The second leaves the inertia right by a wide margin. */
static const double GOOD_CONTRACTION = 1e-10;
static const double WORST_CONTRACTION = 0.02;

/* Rounding the entries to six digits leaves a singular matrix a smaller eigenvalue than this. */
static const double WELL_CONDITIONED = 1e-4;

/* A random vector overestimates the smallest eigenvalue, though seldom by this much. */
static const double PROBE_MARGIN = 30;

static bool may_analyse_again(const coppice_solver *solver)
{
    return !solver->plan_suits_values && solver->method != COPPICE_METHOD_CHOLESKY;
}

static bool may_scale_again(const coppice_solver *solver)
{
    return !solver->scales_suit_values && may_analyse_again(solver);
}

static coppice_status scale_again(coppice_solver *solver)
{
    TRY(match_again(solver->plan, submit_pattern_values(&solver->factors)));
    solver->factors.scaling.has_start = false;
    solver->scales_suit_values = true;
    solver->matched = NULL;
    return COPPICE_OK;
}

static bool may_wait(const coppice_solver *solver)
{
    return !only_submitting(solver->factors.home.context) || solver->factors.is_delicate ||
           solver->projects ||
           (solver->factors.allows_singular && solver->method != COPPICE_METHOD_CHOLESKY);
}

static coppice_status submit_with_rule(coppice_solver *solver, pivot_rule rule)
{
    rule.lowest = solver->method == COPPICE_METHOD_CHOLESKY ? CLEARLY_NEGATIVE : rule.lowest;
    return submit_factorisation(&solver->factors, &rule);
}

static pivot_rule usual_rule(const coppice_solver *solver)
{
    return solver->is_quasi_definite && solver->method != COPPICE_METHOD_CHOLESKY ? IN_ORDER
                                                                                  : USUAL;
}

static int64_t live_pivots(const factorisation *factors)
{
    return factors->perturbation != NULL ? factors->perturbation->live.count : 0;
}

/* A scaling that was made for other values can make an indefinite matrix look singular. */
static bool has_doubtful_nullity(const coppice_solver *solver)
{
    int64_t nullity = nullity_of(&solver->factors);
    int64_t negative = negative_eigenvalues(&solver->factors);
    return nullity > solver->known_nullity && negative > 0 && negative + nullity < solver->plan->n;
}

/* Factors and corrects. It leaves the factor unfinished if that needs another plan or rule. */
static coppice_status try_rule(coppice_solver *solver, pivot_rule rule)
{
    factorisation *factors = &solver->factors;
    TRY(submit_with_rule(solver, rule));
    TRY(summarise_pivots(factors));
    if (!isfinite(factors->summary.log_determinant)) {
        return may_analyse_again(solver)
                   ? COPPICE_OK
                   : FAIL(COPPICE_NOT_FINITE, "the factor overflows double precision");
    }
    if (factors->summary.perturbed > 0) {
        factors->is_delicate = true;
        if (rule.boost != BOOST) {
            factors->standing = FACTOR_UNCORRECTED;
            return COPPICE_OK;
        }
        if (rule.threshold == 0) {
            solver->is_quasi_definite = false;
            return COPPICE_OK;
        }
        TRY(find_perturbation(factors));
        if (live_pivots(factors) >
            (may_analyse_again(solver) ? MANY_LIVE_PIVOTS : MOST_LIVE_PIVOTS)) {
            return COPPICE_OK;
        }
        TRY(solve_capacitance(factors));
        if (may_scale_again(solver) && has_doubtful_nullity(solver)) {
            return COPPICE_OK;
        }
        TRY(find_null_vectors(factors));
    }
    solver->known_nullity = nullity_of(factors);
    factors->standing = FACTOR_CORRECTED;
    return COPPICE_OK;
}

static coppice_status factor_signed(coppice_solver *solver, pivot_rule rule)
{
    factorisation *factors = &solver->factors;
    coppice_status status = try_rule(solver, rule);
    while (status == COPPICE_OK && factors->standing == FACTOR_SUBMITTED) {
        if (may_analyse_again(solver)) {
            status = may_scale_again(solver) ? scale_again(solver) : analyse_again(solver);
            rule = USUAL;
        } else {
            rule = rule.tiny > USUAL.tiny || rule.threshold == 0 ? USUAL
                   : rule.tiny > LENIENT.tiny                    ? LENIENT
                                                                 : UNCORRECTED;
        }
        status = status == COPPICE_OK ? try_rule(solver, rule) : status;
    }
    factors->is_factored = status == COPPICE_OK;
    solver->expects_definite = factors->summary.negative == 0 && factors->summary.perturbed == 0;
    return status;
}

static coppice_status refuse_uncorrected(const factorisation *factors)
{
    return FAIL(COPPICE_LIMIT_EXCEEDED,
                "the inertia is not known: %.0f pivots were too small, and at most %d can be "
                "corrected",
                factors->summary.perturbed, MOST_LIVE_PIVOTS);
}

/* A small eigenvalue that no pivot shows is brought into the correction by grounding a row where
 * its vector is large. */
static coppice_status ground_a_row(coppice_solver *solver)
{
    factorisation *factors = &solver->factors;
    int64_t row = 0;
    TRY(find_loosest_row(factors, &row));
    factors->grounded[factors->grounded_count++] = row;
    return factor_signed(solver, factors->rule);
}

static coppice_status verify_signed(coppice_solver *solver)
{
    factorisation *factors = &solver->factors;
    for (bool was_strict = false; factors->standing == FACTOR_CORRECTED;) {
        probe_result found;
        TRY(probe_factor(factors, &found));
        bool hides_nothing = found.smallest_eigenvalue > PROBE_MARGIN * ZERO_TOLERANCE;
        double good = was_strict ? 1 : GOOD_CONTRACTION * (double)larger(solver->plan->n, 1000);
        if (hides_nothing && found.contraction <= fmin(good, WORST_CONTRACTION)) {
            factors->is_well_conditioned =
                found.smallest_eigenvalue > WELL_CONDITIONED &&
                (factors->perturbation == NULL || factors->perturbation->corrected == 0);
            factors->standing = FACTOR_VERIFIED;
        } else if (!was_strict) {
            was_strict = true;
            TRY(factor_signed(solver, STRICT));
        } else if (may_analyse_again(solver) && hides_nothing) {
            TRY(analyse_again(solver));
            TRY(factor_signed(solver, STRICT));
        } else if (factors->grounded_count < MOST_GROUNDED) {
            TRY(ground_a_row(solver));
        } else {
            factors->standing = FACTOR_IN_DOUBT;
        }
    }
    if (factors->standing == FACTOR_IN_DOUBT) {
        return FAIL(COPPICE_NO_CONVERGENCE,
                    "the inertia is in doubt: the matrix has too many eigenvalues within rounding "
                    "of zero");
    }
    return factors->standing == FACTOR_UNCORRECTED ? refuse_uncorrected(factors) : COPPICE_OK;
}

/* For the method Cholesky, which takes LDL^T only to find null pivots. `column` is Cholesky's that
 * failed, or -1. */
static coppice_status require_semidefinite(coppice_solver *solver, coppice_status status,
                                           int64_t column)
{
    factorisation *factors = &solver->factors;
    status = status == COPPICE_OK ? verify_signed(solver) : status;
    bool is_refused = status == COPPICE_OK ? negative_eigenvalues(factors) > 0
                                           : status < COPPICE_OUT_OF_MEMORY ||
                                                 factors->standing == FACTOR_UNCORRECTED;
    if (!is_refused) {
        return status;
    }
    column = column >= 0 ? column
             : factors->failed_column >= 0
                 ? factors->failed_column
                 : row_of_column(solver->plan, (int64_t)factors->summary.min_column);
    factors->is_delicate = false;
    return refuse_as_indefinite(factors, column);
}

static coppice_status factor_definite(coppice_solver *solver)
{
    factorisation *factors = &solver->factors;
    TRY(submit_factorisation(factors, NULL));
    factors->is_one_signed = true;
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
    diagonal_signs signs = signs_of_diagonal(factors->factored->matrix);
    bool is_cholesky = solver->method == COPPICE_METHOD_CHOLESKY;
    if (is_cholesky && column >= 0 && signs.negative > 0) {
        return refuse_as_indefinite(factors, column);
    }
    factors->is_one_signed = larger(signs.positive, signs.negative) == solver->plan->n;
    TRY(track_components(factors));
    coppice_status status = factor_signed(solver, usual_rule(solver));
    return is_cholesky ? require_semidefinite(solver, status, column) : status;
}

static coppice_status factor_by_method(coppice_solver *solver)
{
    factorisation *factors = &solver->factors;
    bool is_in_graph = only_submitting(factors->home.context);
    /* A failure of Cholesky would end the whole task graph. */
    bool tries_cholesky =
        solver->method == COPPICE_METHOD_CHOLESKY
            ? !is_in_graph || !may_wait(solver)
            : solver->method == COPPICE_METHOD_AUTO && !is_in_graph && solver->expects_definite;
    if (tries_cholesky) {
        coppice_status status = factor_definite(solver);
        return status == COPPICE_NOT_POSITIVE_DEFINITE && !is_in_graph
                   ? factor_indefinite(solver, factors->failed_column)
                   : status;
    }
    if (may_wait(solver)) {
        return factor_indefinite(solver, -1);
    }
    pivot_rule rule = UNCORRECTED;
    rule.threshold = usual_rule(solver).threshold;
    TRY(submit_with_rule(solver, rule));
    return track_components(factors);
}

coppice_status factor_matrix(coppice_solver *solver, coppice_matrix *matrix)
{
    factorisation *factors = &solver->factors;
    TRY(take_values(factors, matrix));
    solver->plan_suits_values = solver->scales_suit_values =
        matrix == solver->matched && matrix->is_analysed &&
        matrix->version == solver->matched_version;
    if (solver->plan->n == 0) {
        factors->is_factored = true;
        factors->standing = FACTOR_VERIFIED;
        return COPPICE_OK;
    }
    coppice_status status = factor_by_method(solver);
    /* A projection needs all of the null space, and a task graph cannot come back for it. */
    bool needs_all = solver->projects || (only_submitting(factors->home.context) &&
                                          may_wait(solver) && !factors->allows_singular);
    status = status == COPPICE_OK && needs_all ? verify_factor(solver) : status;
    bool is_only_in_doubt = factors->standing >= FACTOR_IN_DOUBT && !solver->projects;
    factors->is_factored = factors->is_factored && (status == COPPICE_OK || is_only_in_doubt);
    return factors->is_factored ? COPPICE_OK : status;
}

static coppice_status finish_submitted(coppice_solver *solver)
{
    factorisation *factors = &solver->factors;
    if (!factors->is_signed || factors->standing != FACTOR_SUBMITTED) {
        return COPPICE_OK;
    }
    TRY(summarise_pivots(factors));
    if (factors->summary.perturbed > 0 || !isfinite(factors->summary.log_determinant)) {
        return factor_signed(solver, usual_rule(solver));
    }
    factors->standing = FACTOR_CORRECTED;
    return COPPICE_OK;
}

coppice_status complete_factor(coppice_solver *solver)
{
    return may_wait(solver) ? finish_submitted(solver) : COPPICE_OK;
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
    submit_slab_fill(context, scales, 1);
    submit_slab_map(context, scales, MAP_BALANCE, scales, factors->factored->row_sums);
    submit_slab_map(context, x, MAP_RANDOM, x, NULL);
    submit_slab_map(context, x, MAP_OVER, x, scales.blocks);
    refinement with = {factors, factors->workspaces[1], .most_steps = DEFAULT_REFINEMENTS};
    coppice_status status = solve_and_refine(&with, x, x);
    *is_sound = status == COPPICE_OK;
    return status >= COPPICE_OUT_OF_MEMORY ? status : settle(context);
}

/* For a Cholesky factor that may be of a singular matrix. Unless LDL^T finds a null vector, or
 * that none is near, the factor is Cholesky's again. */
static coppice_status look_for_null_pivots(coppice_solver *solver)
{
    factorisation *factors = &solver->factors;
    coppice_method method = solver->method;
    factors->was_searched = true;
    solver->method = COPPICE_METHOD_CHOLESKY; /* the plan suits a semidefinite matrix */
    coppice_status status = factor_signed(solver, USUAL);
    status = status == COPPICE_OK ? verify_signed(solver) : status;
    solver->method = method;
    bool is_in_doubt = status != COPPICE_OK;
    if ((status == COPPICE_OK && (nullity_of(factors) > 0 || factors->is_well_conditioned)) ||
        (status >= COPPICE_OUT_OF_MEMORY && factors->standing != FACTOR_UNCORRECTED)) {
        return status;
    }
    TRY(submit_factorisation(factors, NULL));
    TRY(settle(factors->home.context));
    solver->expects_definite = true;
    factors->standing = is_in_doubt ? FACTOR_IN_DOUBT : FACTOR_VERIFIED;
    return COPPICE_OK;
}

coppice_status verify_factor(coppice_solver *solver)
{
    factorisation *factors = &solver->factors;
    TRY(settle(factors->home.context));
    TRY(require_factor(factors));
    if (!factors->is_signed && factors->standing == FACTOR_SUBMITTED) {
        bool is_sound = false;
        TRY(test_definite(factors, &is_sound));
        factors->standing = is_sound ? FACTOR_VERIFIED : FACTOR_SUBMITTED;
        TRY(is_sound ? COPPICE_OK : look_for_null_pivots(solver));
    }
    TRY(finish_submitted(solver));
    return verify_signed(solver);
}

bool can_improve(const coppice_solver *solver, coppice_status of_solve)
{
    const factorisation *factors = &solver->factors;
    if (!factors->is_signed) {
        return of_solve == COPPICE_SINGULAR && !factors->was_searched;
    }
    return factors->standing == FACTOR_CORRECTED ||
           (may_analyse_again(solver) &&
            (of_solve != COPPICE_SINGULAR || factors->standing != FACTOR_VERIFIED));
}

coppice_status improve_factor(coppice_solver *solver)
{
    factorisation *factors = &solver->factors;
    if (!factors->is_signed) {
        return look_for_null_pivots(solver);
    }
    if (factors->standing != FACTOR_CORRECTED) {
        TRY(analyse_again(solver));
        return factor_signed(solver, USUAL);
    }
    coppice_status status = verify_signed(solver);
    /* A solve judges itself, even if the inertia is not known. */
    return factors->is_factored && factors->standing >= FACTOR_IN_DOUBT ? COPPICE_OK : status;
}

coppice_status require_cholesky(coppice_solver *solver)
{
    factorisation *factors = &solver->factors;
    if (!factors->is_signed) {
        return COPPICE_OK;
    }
    TRY(verify_factor(solver));
    if (nullity_of(factors) > 0 || negative_eigenvalues(factors) > 0) {
        return FAIL(COPPICE_NOT_POSITIVE_DEFINITE,
                    "the matrix is singular or indefinite, so it has no Cholesky factor");
    }
    TRY(submit_factorisation(factors, NULL));
    factors->standing = FACTOR_VERIFIED;
    return settle(factors->home.context);
}
