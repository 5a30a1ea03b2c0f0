#include "algorithms/direct/pivoted_factor.h"

#include "algorithms/factors/sweeps.h"
#include "algorithms/indefinite/perturbation.h"
#include "algorithms/indefinite/probe.h"
#include "codelets/verdict/verdict.h"
#include "runtime/call.h"

#include <float.h>

/* A perturbed pivot is as large as the scaled matrix, so it brings no growth. It is no round
 * number, which a matrix of integers could cancel. */
#define BOOST 0.7548776662

static const pivot_rule RULES[] = {
    [USUAL] = {0.01, 1e-8, BOOST, 0},
    [STRICT] = {0.1, 1e-4, BOOST, 0},
    [COMPLETE] = {2, 1e-4, BOOST, 0}, /* no pivot passes in order, so each is the largest left */
    [LENIENT] = {0.01, ZERO_TOLERANCE, BOOST, 0},
    [IN_ORDER] = {0, ZERO_TOLERANCE, BOOST, 0},
    /* Where there can be no correction: a change so small that refinement may mend it. */
    [UNCORRECTED] = {0.01, 1e-8, 1e-8, 0}};

/* After a rule whose perturbed pivots cannot be corrected. */
static const rule_name NEXT_RULE[] = {
    [STRICT] = USUAL,  [COMPLETE] = USUAL,      [IN_ORDER] = USUAL,
    [USUAL] = LENIENT, [LENIENT] = UNCORRECTED, [UNCORRECTED] = UNCORRECTED};

/* No rounding takes the pivot of a semidefinite matrix this low. */
static const double CLEARLY_NEGATIVE = -0.01;

/* Of a probe. The first, for each row, bounds the error of the determinant.
 * The second leaves the inertia right by a wide margin. */
static const double GOOD_CONTRACTION = 1e-10;
static const double WORST_CONTRACTION = 0.02;

/* No other pivots would do much better, whatever the contraction. */
static const double GOOD_BACKWARD_ERROR = 1e-14;

/* Rounding the entries to six digits leaves a singular matrix a smaller eigenvalue than this. */
static const double WELL_CONDITIONED = 1e-4;

enum { MOST_POSTPONED = 6 };

static bool may_scale_again(attempt at)
{
    return !at.solver->scales_suit_values && may_analyse_again(at);
}

coppice_status plan_again(attempt at)
{
    return may_analyse_again(at) ? analyse_again(at.solver) : vary_plan(at.solver);
}

coppice_status find_drift(attempt at, bool *has_drifted)
{
    factorisation *factors = &at.solver->factors;
    if (!may_have_drifted(factors) || !may_scale_again(at)) {
        return COPPICE_OK;
    }
    TRY(prepare_workspace(factors, 1));
    double drift = 0;
    submit_drift(factors->scaling, &factors->coefficients, factors->workspaces[1]->spare);
    read_coefficients(&factors->coefficients, &drift, 1);
    *has_drifted = !(drift <= LARGEST_DRIFT);
    return settle(factors->home.context);
}

static coppice_status submit_with_rule(attempt at, pivot_rule rule)
{
    rule.lowest = at.is_semidefinite ? CLEARLY_NEGATIVE : -INFINITY;
    return submit_factorisation(&at.solver->factors, &rule);
}

static rule_name usual_rule(attempt at)
{
    return at.solver->is_quasi_definite && !at.is_semidefinite ? IN_ORDER : USUAL;
}

static int64_t live_pivots(const factorisation *factors)
{
    return factors->perturbation != NULL ? load_side(factors)->live.count : 0;
}

/* A poor scaling can make an indefinite matrix look singular; no scaling can hide that it is. */
static bool may_feign_null_pivots(const factorisation *factors)
{
    int64_t nullity = nullity_of(factors);
    int64_t negative = negative_eigenvalues(factors);
    return nullity > 0 &&
           (is_lu(factors) || (negative > 0 && negative + nullity < vector_rows(factors->plan)));
}

static bool has_doubtful_nullity(const coppice_solver *solver)
{
    return nullity_of(&solver->factors) > solver->known_nullity &&
           may_feign_null_pivots(&solver->factors);
}

/* Correcting more takes longer than a new plan, and long enough to notice. */
static int64_t many_live_pivots(const front_plan *plan)
{
    return larger(48, smaller(256, 4000000 / plan->n));
}

/* What a factorisation leaves to be done before the next. */
typedef enum remedy { NO_REMEDY, OTHER_RULE, NEW_SCALES, NEW_ANALYSIS, DELAYS } remedy;

static remedy renewal(attempt at, remedy otherwise)
{
    return may_scale_again(at) ? NEW_SCALES : may_analyse_again(at) ? NEW_ANALYSIS : otherwise;
}

/* `before` is the number of live pivots that the last delays started from. */
static remedy remedy_for_live_pivots(attempt at, int64_t before)
{
    int64_t live = live_pivots(&at.solver->factors);
    if (live <= many_live_pivots(at.solver->plan)) {
        return NO_REMEDY;
    }
    /* No delay mends a pivot that stands for a small eigenvalue. */
    bool delays_help = !at.is_semidefinite && live < before - before / 8;
    remedy next = renewal(at, delays_help               ? DELAYS
                              : live > MOST_LIVE_PIVOTS ? OTHER_RULE
                                                        : NO_REMEDY);
    /* Such pivots, as of a circuit's weak links, may serve as they are. LU tries that once. */
    if (next == NO_REMEDY && is_lu(&at.solver->factors) && at.solver->last_rule == USUAL &&
        !at.solver->has_many_small_pivots) {
        at.solver->has_many_small_pivots = true;
        return OTHER_RULE;
    }
    return next;
}

static coppice_status correct_pivots(attempt at, int64_t live_before, remedy *next)
{
    factorisation *factors = &at.solver->factors;
    TRY(find_perturbation(factors));
    *next = remedy_for_live_pivots(at, live_before);
    if (*next != NO_REMEDY) {
        return COPPICE_OK;
    }
    coppice_status status = solve_capacitance(factors);
    if (status == COPPICE_NO_CONVERGENCE) {
        *next = renewal(at, OTHER_RULE);
        return COPPICE_OK;
    }
    TRY(status);
    if (may_scale_again(at) &&
        (has_doubtful_nullity(at.solver) || factors->perturbation->smallest < RULES[USUAL].tiny)) {
        *next = NEW_SCALES;
        return COPPICE_OK;
    }
    return find_null_vectors(factors);
}

static coppice_status try_rule(attempt at, rule_name rule, int64_t live_before, remedy *next)
{
    factorisation *factors = &at.solver->factors;
    at.solver->last_rule = rule;
    TRY(submit_with_rule(at, RULES[rule]));
    TRY(summarise_pivots(factors));
    *next = NO_REMEDY;
    factors->standing = FACTOR_CORRECTED;
    if (!isfinite(factors->summary.log_determinant)) {
        *next = renewal(at, may_plan_again(at) ? NEW_ANALYSIS : NO_REMEDY);
        return *next != NO_REMEDY
                   ? COPPICE_OK
                   : FAIL(COPPICE_NOT_FINITE, "the factor overflows double precision");
    }
    bool has_drifted = false;
    TRY(find_drift(at, &has_drifted));
    if (has_drifted || factors->summary.perturbed == 0) {
        *next = has_drifted ? NEW_SCALES : NO_REMEDY;
        return COPPICE_OK;
    }
    factors->is_delicate = true;
    if (rule == IN_ORDER) {
        at.solver->is_quasi_definite = false;
        *next = renewal(at, OTHER_RULE);
    } else if (rule == UNCORRECTED) {
        factors->standing = FACTOR_UNCORRECTED;
    } else {
        return correct_pivots(at, live_before, next);
    }
    return COPPICE_OK;
}

static coppice_status take_remedies(attempt at, rule_name rule)
{
    /* Stricter rules perturb more pivots by design. */
    int64_t live_before = rule == STRICT || rule == COMPLETE ? 0 : INT64_MAX;
    for (remedy next;;) {
        TRY(try_rule(at, rule, live_before, &next));
        rule = next == OTHER_RULE ? NEXT_RULE[rule] : USUAL;
        if (next == NO_REMEDY) {
            return COPPICE_OK;
        }
        if (next == DELAYS) {
            live_before = live_pivots(&at.solver->factors);
            TRY(delay_pivots(at.solver));
        } else if (next == OTHER_RULE) {
            live_before = rule == LENIENT ? 0 : live_before;
        } else {
            TRY(next == NEW_SCALES ? scale_again(at.solver) : plan_again(at));
        }
    }
}

static coppice_status climb_from(attempt at, rule_name rule)
{
    factorisation *factors = &at.solver->factors;
    coppice_status status = take_remedies(at, rule);
    factors->is_factored = status == COPPICE_OK;
    at.solver->expects_definite =
        !is_lu(factors) && factors->summary.negative == 0 && factors->summary.perturbed == 0;
    return status;
}

/* What the factor in one scaling says of the rank. */
typedef struct opinion {
    int64_t nullity;
    double perturbed;
    double spread;
    rule_name rule;
} opinion;

static opinion opinion_of(const coppice_solver *solver)
{
    return (opinion){nullity_of(&solver->factors), solver->factors.summary.perturbed,
                     spread_of_scales(&solver->factors), solver->last_rule};
}

/* In another scaling. Returns whether that is no worse. More perturbed pivots show a poorer one,
 * where rounding can lift a null mode just over the tolerance, or leave the rank unclear. */
static bool climb_against(attempt at, opinion first)
{
    const factorisation *factors = &at.solver->factors;
    if (climb_from(at, first.rule) != COPPICE_OK || factors->standing != FACTOR_CORRECTED) {
        return false;
    }
    double clear = nullity_of(factors) < first.nullity ? 10 * ZERO_TOLERANCE : CLEAR_OF_ZERO;
    return nullity_of(factors) <= first.nullity && (factors->summary.perturbed <= first.perturbed ||
                                                    factors->perturbation->smallest > clear);
}

static coppice_status match_from_other_start(coppice_solver *solver)
{
    solver->factors.is_factored = false;
    solver->plan->of_scales.are_fitted ^= true;
    return scale_again(solver);
}

/* It becomes the `best` opinion if it finds fewer null pivots, or needs closer scales. Those
 * that are needlessly wide can belittle a load outside the range; wild ones stay, to be refused. */
static coppice_status try_other_start(attempt at, opinion *best)
{
    const factorisation *factors = &at.solver->factors;
    double closer = at.solver->plan->of_scales.are_wild ? -INFINITY : best->spread;
    TRY(match_from_other_start(at.solver));
    if (!climb_against(at, *best) ||
        (nullity_of(factors) == best->nullity && spread_of_scales(factors) >= closer)) {
        return match_from_other_start(at.solver);
    }
    *best = opinion_of(at.solver);
    return COPPICE_OK;
}

/* New null pivots get a second opinion, from a scaling that does not start at the matching's.
 * Unlike units can mislead both, so they call for a third. */
static coppice_status climb_again_if_singular(attempt at, rule_name rule)
{
    coppice_solver *solver = at.solver;
    factorisation *factors = &solver->factors;
    TRY(climb_from(at, rule));
    if (!has_doubtful_nullity(solver) || solver->plan->scales == NULL ||
        factors->ignores_matching) {
        return COPPICE_OK;
    }
    opinion best = opinion_of(solver);
    TRY(solver->plan->of_scales.may_be_fitted ? try_other_start(at, &best) : COPPICE_OK);
    if (best.nullity == 0) {
        return COPPICE_OK;
    }
    factors->ignores_matching = true;
    bool is_kept = climb_against(at, best);
    factors->ignores_matching = is_kept && nullity_of(factors) < best.nullity;
    return is_kept ? COPPICE_OK : climb_from(at, rule);
}

static coppice_status factor_by_rule(attempt at, rule_name rule)
{
    coppice_solver *solver = at.solver;
    TRY(climb_again_if_singular(at, rule));
    solver->known_nullity = nullity_of(&solver->factors);
    if (!solver->plan->of_scales.are_wild || !may_feign_null_pivots(&solver->factors)) {
        return COPPICE_OK;
    }
    solver->factors.is_factored = false;
    solver->known_nullity = 0; /* so that the next values are matched again */
    return FAIL(COPPICE_LIMIT_EXCEEDED,
                "the matrix seems singular, but its rank cannot be told: its rows or its columns "
                "differ in size by over 1e40");
}

coppice_status factor_pivoted(attempt at)
{
    return factor_by_rule(at, usual_rule(at));
}

coppice_status submit_uncorrected(attempt at)
{
    pivot_rule rule = RULES[UNCORRECTED];
    rule.threshold = RULES[usual_rule(at)].threshold;
    /* The small pivots of a definite matrix bring no growth. Scales that start from other values
     * can leave a sound pivot tiny, and then they also hide what its perturbation does to x. */
    bool are_stale = !at.solver->scales_suit_values;
    rule.tiny = at.solver->expects_definite || are_stale ? ZERO_TOLERANCE : rule.tiny;
    /* LU needs no more than that x grows if a pivot does vanish. */
    if (is_lu(&at.solver->factors) && are_stale) {
        rule.tiny = rule.boost = 1e-100;
    }
    return submit_with_rule(at, rule);
}

static const char *subject_of_doubt(const factorisation *factors)
{
    return is_lu(factors) ? "the determinant" : "the inertia";
}

static coppice_status refuse_uncorrected(const factorisation *factors)
{
    return FAIL(COPPICE_LIMIT_EXCEEDED,
                "%s is not known: %.0f pivots were too small, and could not be corrected; at most "
                "%d can be",
                subject_of_doubt(factors), factors->summary.perturbed / factors->plan->width,
                MOST_LIVE_PIVOTS / factors->plan->width);
}

/* A small eigenvalue that no pivot shows is brought into the correction by grounding a row where
 * its vector is large. */
static coppice_status ground_a_row(attempt at)
{
    factorisation *factors = &at.solver->factors;
    int64_t row = 0;
    TRY(find_loosest_row(factors, &row));
    factors->grounded[factors->grounded_count++] = row;
    return factor_by_rule(at, at.solver->last_rule);
}

/* For LU a tiny singular value does no harm if rounding cannot excite it, as in a triangular
 * matrix, and no correction relies on it. */
static bool hides_nothing(const factorisation *factors, const probe_result *found)
{
    return found->smallest_eigenvalue > CLEAR_OF_ZERO ||
           (is_lu(factors) && factors->perturbation == NULL &&
            found->rounding_gain < WORST_CONTRACTION);
}

/* That the matrix's condition explains. A poor scaling can feign a small eigenvalue: LU's measure
 * needs none, but that of LDL^T needs the matching of these values. */
static double excused_contraction(attempt at, const probe_result *found)
{
    if (is_lu(&at.solver->factors)) {
        return GOOD_BACKWARD_ERROR / DBL_EPSILON * found->rounding_gain;
    }
    return at.solver->last_rule == IN_ORDER || may_scale_again(at)
               ? 0
               : GOOD_BACKWARD_ERROR / found->smallest_eigenvalue;
}

/* `tries` is how many factors have failed before. */
static bool passes_probe(attempt at, const probe_result *found, int tries)
{
    const factorisation *factors = &at.solver->factors;
    /* With few rows one vector can miss most of an error, and a stricter factor costs little. */
    int64_t rows = larger(vector_rows(factors->plan), tries == 0 ? 10 : 1000);
    double good = fmax(GOOD_CONTRACTION * (double)rows, excused_contraction(at, found));
    bool has_tried_enough = factors->grounded_count >= 2;
    /* Without bases, x grows by the reciprocal along the null space, and its rounding with it. */
    bool has_poor_nulls = tries == 0 && leaves_out_null_space(factors) &&
                          !has_null_bases(factors) &&
                          found->smallest_eigenvalue < RULES[USUAL].tiny;
    return hides_nothing(factors, found) && !has_poor_nulls &&
           found->contraction <= fmin(has_tried_enough ? 1 : good, WORST_CONTRACTION);
}

static coppice_status replace_ldlt(attempt at, const probe_result *found, int tries)
{
    factorisation *factors = &at.solver->factors;
    if (tries == 0) {
        TRY(may_scale_again(at) ? scale_again(at.solver) : COPPICE_OK);
        return factor_by_rule(at, STRICT);
    }
    if (may_analyse_again(at) && hides_nothing(factors, found)) {
        TRY(analyse_again(at.solver));
        return factor_by_rule(at, STRICT);
    }
    if (factors->grounded_count < MOST_GROUNDED) {
        return ground_a_row(at);
    }
    factors->standing = FACTOR_IN_DOUBT;
    return COPPICE_OK;
}

/* LU cannot ground a row, which may meet any column. It eliminates the loosest column last, so that
 * a pivot shows the small singular value. */
static coppice_status replace_lu(attempt at, const probe_result *found, int tries)
{
    factorisation *factors = &at.solver->factors;
    bool is_loose = !hides_nothing(factors, found);
    /* Stricter pivots mend no small singular value, and each plan would have to correct them all.
     */
    at.solver->has_many_small_pivots |= is_loose && live_pivots(factors) > SLAB_WIDTH;
    if (tries == 0) {
        return factor_by_rule(at, is_loose && factors->perturbation != NULL ? LENIENT : COMPLETE);
    }
    if (may_analyse_again(at)) {
        TRY(analyse_again(at.solver));
    } else if (is_loose && found->contraction < 10 && tries <= MOST_POSTPONED) {
        int64_t column = 0;
        TRY(find_loosest_row(factors, &column));
        TRY(postpone_column(at.solver, column));
    } else if (may_plan_again(at)) {
        TRY(plan_again(at));
    } else {
        factors->standing = FACTOR_IN_DOUBT;
        return COPPICE_OK;
    }
    return factor_by_rule(at, is_loose && at.solver->has_many_small_pivots ? LENIENT : COMPLETE);
}

/* Of the scaled A, null modes aside; or of F. */
static double least_eigenvalue(const factorisation *factors, const probe_result *found)
{
    return fmin(found->smallest_eigenvalue,
                factors->perturbation != NULL ? factors->perturbation->smallest : INFINITY);
}

/* Unlike units can feign a small singular value too, which costs the determinant and the small rows
 * their digits. The other start stays if it leaves a far larger one. */
static coppice_status probe_in_better_scaling(attempt at, probe_result *found)
{
    factorisation *factors = &at.solver->factors;
    TRY(probe_factor(factors, found));
    double least = least_eigenvalue(factors, found);
    if (!is_lu(factors) || !at.solver->plan->of_scales.may_be_fitted || least > RULES[USUAL].tiny) {
        return COPPICE_OK;
    }
    opinion first = opinion_of(at.solver);
    /* A fit that has won for a singular matrix stays, as the rival of the second opinion. */
    bool changes_start = !at.solver->plan->of_scales.are_fitted || first.nullity == 0;
    TRY(changes_start ? match_from_other_start(at.solver) : COPPICE_OK);
    if (climb_against(at, first) && nullity_of(factors) == first.nullity) {
        TRY(probe_factor(factors, found));
        if (least_eigenvalue(factors, found) > 100 * least && passes_probe(at, found, 0)) {
            return COPPICE_OK;
        }
    }
    TRY(changes_start ? match_from_other_start(at.solver) : COPPICE_OK);
    at.solver->known_nullity = 0;
    TRY(factor_by_rule(at, first.rule));
    return factors->standing == FACTOR_CORRECTED ? probe_factor(factors, found) : COPPICE_OK;
}

coppice_status verify_pivoted(attempt at)
{
    factorisation *factors = &at.solver->factors;
    for (int tries = 0; factors->standing == FACTOR_CORRECTED; tries++) {
        probe_result found;
        TRY(tries == 0 ? probe_in_better_scaling(at, &found) : probe_factor(factors, &found));
        if (factors->standing != FACTOR_CORRECTED) {
            break;
        }
        if (passes_probe(at, &found, tries)) {
            factors->is_well_conditioned = least_eigenvalue(factors, &found) > WELL_CONDITIONED;
            factors->standing = FACTOR_VERIFIED;
        } else {
            TRY((is_lu(factors) ? replace_lu : replace_ldlt)(at, &found, tries));
        }
    }
    if (factors->standing == FACTOR_IN_DOUBT) {
        return FAIL(COPPICE_NO_CONVERGENCE,
                    "%s is in doubt: the rank of the matrix is unclear, or no choice of pivots "
                    "gave an accurate factor",
                    subject_of_doubt(factors));
    }
    return factors->standing == FACTOR_UNCORRECTED ? refuse_uncorrected(factors) : COPPICE_OK;
}
