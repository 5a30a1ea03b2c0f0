#include "algorithms/direct/refinement.h"

#include "algorithms/direct/loose_ties.h"
#include "algorithms/indefinite/gmres.h"
#include "algorithms/indefinite/perturbation.h"
#include "runtime/call.h"

/* A double factor mostly leaves less than this, so a float one goes on while it gains briskly. */
static const double AS_GOOD_AS_DOUBLE = 1e-15;

/* A window of components has room for so many results in all columns together; or for more, up to
 * about the size of the vectors. */
enum { FEW_RESULTS = 4096, ROWS_PER_RESULT = 16 };

static int32_t power_of_two_up_to(int64_t most)
{
    return 1 << bits_for((uint64_t)most / 2);
}

static int32_t widest_window(slab x)
{
    int64_t rows_of_part = x.parts->starts[x.parts->count] / x.parts->count;
    return power_of_two_up_to(larger(FEW_RESULTS / x.columns, rows_of_part / ROWS_PER_RESULT));
}

/* The first of the windows that cover `count` components. */
static row_components first_window(const refinement *with, slab x, int64_t count)
{
    if (count <= 1) {
        return ONE_COMPONENT;
    }
    int32_t width = power_of_two_up_to(smaller(2 * count - 1, widest_window(x)));
    return (row_components){with->factors->components.numbers, {0, width, count <= width}};
}

/* False after the last. */
static bool next_window(component_window *window, int64_t count)
{
    if (window->is_last) {
        return false;
    }
    window->first += window->count;
    window->is_last = count - window->first <= window->count;
    return true;
}

static slab shaped_like(slab model, slab vectors)
{
    model.blocks = vectors.blocks;
    return model;
}

/* The residual; with a projection, its part in the range. */
static void submit_remainder(const refinement *with, const solved_system *system)
{
    submit_residual(system);
    if (with->projects) {
        submit_projection(with->factors, load_plane(with->factors), system->residual);
    }
}

static void submit_step(const refinement *with, slab residual, slab step)
{
    submit_inverse(with->factors, residual, step);
    if (with->projects) {
        submit_projection(with->factors, solution_plane(with->factors), step);
    }
}

static void add_to_x(const refinement *with, const solved_system *system, slab step)
{
    submit_slab_sum(with->factors->home.context, system->x, GATHER_ADD, step);
}

/* It overwrites the residual. */
static void submit_plain_step(const refinement *with, const solved_system *system)
{
    submit_step(with, system->residual, system->residual);
    add_to_x(with, system, system->residual);
}

static trust trust_in(const refinement *with)
{
    const factorisation *factors = with->factors;
    if (with->projects) {
        return FACTOR_SOLVES_PROJECTION;
    }
    if (!factors->is_pivoted || factors->allows_singular) {
        return FACTOR_IS_REGULAR;
    }
    if (factors->standing == FACTOR_VERIFIED && nullity_of(factors) == 0) {
        return FACTOR_IS_REGULAR;
    }
    if (factors->standing != FACTOR_VERIFIED || !leaves_out_null_space(factors)) {
        return is_lu(factors) ? FACTOR_IS_UNTESTED_LU : FACTOR_IS_UNTESTED;
    }
    return has_null_bases(factors) ? FACTOR_IS_SINGULAR : FACTOR_HAS_MANY_NULLS;
}

static correction correction_of(const refinement *with, const solved_system *system)
{
    return (correction){system->residual, shaped_like(system->x, with->work->correction)};
}

static correction submit_correction(const refinement *with, const solved_system *system)
{
    correction made = correction_of(with, system);
    submit_step(with, made.residual, made.step);
    return made;
}

/* Of all columns. */
typedef struct appraisal {
    double backward_error;
    double distance;
    double doubtful_pivot;
    double contrast;
    bool is_suspect;
    double lost_load; /* over the largest force; or 1 without any */
    verdict by_sizes;
} appraisal;

static appraisal appraise(const refinement *with, const solved_system *system)
{
    int32_t count = system->components.window.count;
    submit_remainder(with, system);
    verdict_arguments given = verdict_arguments_of(&with->work->examiner, system);
    const solution_sizes *sizes = read_sizes(&with->work->examiner, system, NULL);
    appraisal all = {.lost_load = 1, .by_sizes = X_IS_SOUND};
    for (int32_t column = 0; column < system->x.columns; column++, sizes += count) {
        solution_sizes whole = largest_sizes(sizes, count);
        all.backward_error = larger_magnitude(all.backward_error, backward_error_from(&whole));
        all.distance = larger_magnitude(all.distance, distance_from(&whole));
        all.doubtful_pivot = doubtful_pivot(&whole);
        all.contrast = whole.of[LARGEST_ROW] * whole.of[SOFTEST_ROW];
        if (whole.of[LOST_LOAD] > 0) {
            all.lost_load = fmin(all.lost_load, whole.of[LOST_LOAD] / whole.of[INNER_FORCE]);
        }
        all.by_sizes = (verdict)smaller(all.by_sizes, verdict_on_sizes(sizes, &given));
        for (int32_t c = 0; c < count; c++) {
            all.is_suspect |= is_suspect(&sizes[c]);
        }
    }
    return all;
}

/* A pivoted factor is stable only in the scaling that it chose, and only there can its error be
 * seen. A step makes x right in the others too; more are needed the further those can differ. */
static int fewest_steps(const factorisation *factors)
{
    return factors->is_pivoted ? 1 + (spread_of_scales(factors) > log(1e3)) : 0;
}

/* Of plain refinement, or else of GMRES, for as long as each halves the error. */
static coppice_status take_steps(const refinement *with, const solved_system *system, bool is_plain,
                                 appraisal *now, int *steps)
{
    double before = INFINITY;
    int fewest = is_plain ? fewest_steps(with->factors) : 0;
    for (int taken = 0;
         taken < with->most_steps &&
         (taken < fewest ? now->distance > 0
                         : now->distance > GOOD_ENOUGH && now->distance < before / 2);
         taken++, ++*steps) {
        before = now->distance;
        if (is_plain) {
            submit_plain_step(with, system);
        } else {
            TRY(improve_by_gmres(with->factors, system->residual, system->x));
        }
        *now = appraise(with, system);
    }
    return COPPICE_OK;
}

/* Many scalings equilibrate a reducible matrix, and the chosen one can leave a part of x far below
 * the rest. Plain steps keep flooding that part with the rounding of the large rows. So these solve
 * only for the rows whose residual is more than the rounding of their own terms. */
static coppice_status submit_unsettled_rows(const refinement *with, const solved_system *system)
{
    slab sizes = shaped_like(system->x, with->work->spare);
    submit_slab_map(with->factors->home.context, sizes, MAP_MAGNITUDE, system->x, NULL);
    return submit_flush(system->a, sizes, system->residual, correction_of(with, system).step);
}

/* Waits. */
static double worst_balanced_error(const refinement *with, const solved_system *system)
{
    const solution_sizes *sizes = read_sizes(&with->work->examiner, system, NULL);
    double worst = 0;
    for (int32_t r = 0; r < system->x.columns * system->components.window.count; r++) {
        worst = larger_magnitude(worst, balanced_error_from(&sizes[r]));
    }
    return worst;
}

/* A zero diagonal can hide unlike units from the scales, and then only b shows them. The rotation
 * of such a pair mixes its rows, and one step leaves the square of the rounding in both. */
static bool has_small_rows(const factorisation *factors, const appraisal *now)
{
    return factors->is_pivoted && (spread_of_scales(factors) > log(WIDE_SPREAD) ||
                                   DBL_EPSILON * DBL_EPSILON > GOOD_ENOUGH * now->lost_load);
}

static coppice_status settle_small_rows(refinement *with, const solved_system *system,
                                        double lost_load, bool *are_settled)
{
    /* A row whose true terms are all zero never settles. No likely scaling would show this. */
    double negligible = DBL_EPSILON * fmin(lost_load, exp(-2 * spread_of_scales(with->factors)));
    double before = INFINITY;
    for (int taken = 0; taken < with->most_steps; taken++, with->steps++) {
        TRY(submit_unsettled_rows(with, system));
        double error = worst_balanced_error(with, system);
        *are_settled = !(error > negligible);
        if (*are_settled || !(error < before / 2)) {
            break;
        }
        before = error;
        submit_plain_step(with, system);
        submit_remainder(with, system);
    }
    return COPPICE_OK;
}

/* Waits. The residual keeps only the rows that are unsettled. */
static coppice_status are_rows_settled(const refinement *with, const solved_system *system,
                                       bool *are_settled)
{
    TRY(submit_unsettled_rows(with, system));
    const solution_sizes *sizes = read_sizes(&with->work->examiner, system, NULL);
    int32_t results = system->x.columns * system->components.window.count;
    *are_settled = largest_sizes(sizes, results).of[LARGEST_RESIDUAL] == 0;
    return COPPICE_OK;
}

/* A double factor can get tiny unknowns right, which no norm shows. So a float one is poor unless
 * every row's residual is within the rounding of its own terms, whatever their scale. */
static coppice_status take_float_steps(refinement *with, const solved_system *system,
                                       appraisal *now, bool *are_settled)
{
    for (double before = INFINITY; now->by_sizes != B_IS_NOT_FINITE; with->steps++) {
        bool is_last = with->steps >= with->most_steps;
        bool goes_on = now->distance < BRISK_CONTRACTION * before && !is_last;
        bool is_near = now->distance <= (goes_on ? AS_GOOD_AS_DOUBLE : GOOD_ENOUGH);
        *are_settled = false;
        TRY(is_near ? are_rows_settled(with, system, are_settled) : COPPICE_OK);
        if (*are_settled || is_last || !(is_near || goes_on)) {
            submit_remainder(with, system);
            break;
        }
        before = now->distance;
        submit_plain_step(with, system);
        *now = appraise(with, system);
    }
    return COPPICE_OK;
}

/* Where A may be singular, no x need have a small residual. */
static bool is_poor(const refinement *with, const appraisal *now)
{
    return with->factors->is_pivoted && nullity_of(with->factors) == 0 && with->most_steps > 0 &&
           now->distance > POOR_BACKWARD_ERROR;
}

/* Waits. Relative to x, in the worst component that has grown. */
static double size_of_correction(const refinement *with, const solved_system *system, slab step)
{
    const solution_sizes *sizes = read_sizes(&with->work->examiner, system, &step);
    double worst = 0;
    for (int32_t r = 0; r < system->x.columns * system->components.window.count; r++) {
        if (has_grown(&sizes[r])) {
            worst = larger_magnitude(worst, relative_correction(&sizes[r]));
        }
    }
    return worst;
}

/* The backward error of an x that has grown says nothing of its digits. If it has none, refinement
 * may still converge. Otherwise it is left alone, as the residual's rounding could make it worse.
 * Needs the correction of x, and keeps it up to date. */
static coppice_status examine(const refinement *with, const solved_system *system, int *steps)
{
    correction next = correction_of(with, system);
    for (double before = 1;; ++*steps) {
        submit_examination(&with->work->examiner, system, &next, NULL);
        coppice_status status = settle(with->factors->home.context);
        if (status != COPPICE_SINGULAR || *steps >= with->most_steps) {
            return status;
        }
        double size = size_of_correction(with, system, next.step);
        if (!(size > NOTABLE_CORRECTION && size < before / 2)) {
            return status;
        }
        before = size;
        add_to_x(with, system, next.step);
        submit_remainder(with, system);
        submit_correction(with, system);
    }
}

static coppice_status examine_each_component(const refinement *with, solved_system system,
                                             int *steps)
{
    int32_t count = with->factors->components.count;
    with->factors->components.were_doubted = true;
    system.components = first_window(with, system.x, count);
    TRY(prepare_results(&with->work->examiner, &system));
    submit_correction(with, &system);
    do {
        TRY(examine(with, &system, steps));
    } while (next_window(&system.components.window, count));
    return COPPICE_OK;
}

static coppice_status find_doubt(const refinement *with, const solved_system *system,
                                 const appraisal *now, bool *is_doubtful)
{
    /* A small loose flap shows only in a lost load; but so does any b with tiny entries, which is
     * common. Among components that were measured as one it need not show at all. */
    bool are_as_one = with->factors->components.count > system->components.window.count;
    *is_doubtful = (examines_energy(with->factors) && now->is_suspect) ||
                   (are_as_one && knows_null_space(system->factor));
    if (!*is_doubtful && is_examined(with->factors) &&
        ((now->lost_load < 1 && !is_lu(with->factors)) || are_as_one)) {
        TRY(summarise_pivots(with->factors));
        *is_doubtful =
            with->factors->summary.min_ratio < (are_as_one ? now->doubtful_pivot : DOUBTFUL_PIVOT);
    }
    return COPPICE_OK;
}

static coppice_status examine_ties(const refinement *with, const solved_system *system,
                                   double contrast)
{
    return with->examines_ties ? refuse_loose_ties(with->factors, *system,
                                                   correction_of(with, system).step, contrast)
                               : COPPICE_OK;
}

static coppice_status take_double_steps(refinement *with, const solved_system *system,
                                        appraisal *now, bool *are_settled)
{
    TRY(take_steps(with, system, true, now, &with->steps));
    TRY(is_poor(with, now) ? take_steps(with, system, false, now, &with->steps) : COPPICE_OK);
    if (has_small_rows(with->factors, now)) {
        TRY(settle_small_rows(with, system, now->lost_load, are_settled));
        *now = appraise(with, system);
    }
    return COPPICE_OK;
}

static coppice_status refine_while_it_helps(refinement *with, const solved_system *system)
{
    appraisal now = appraise(with, system);
    bool are_settled = true;
    TRY((with->factors->is_float ? take_float_steps : take_double_steps)(with, system, &now,
                                                                         &are_settled));
    if (with->factors->is_float && !are_settled) {
        with->is_poor = true; /* so the caller solves again in double */
        return COPPICE_OK;
    }
    int appraised_steps = with->steps;
    bool is_doubtful = false;
    TRY(find_doubt(with, system, &now, &is_doubtful));
    coppice_status status = is_doubtful ? examine_each_component(with, *system, &with->steps)
                                        : explain_verdict(NULL, now.by_sizes);
    if (with->steps > appraised_steps) {
        now = appraise(with, system);
    }
    with->backward_error = now.backward_error;
    /* Cholesky is slow to converge only if the triangles differ. */
    bool is_slow = with->steps > 2 || (with->steps > 0 && now.distance > POOR_BACKWARD_ERROR);
    with->is_poor =
        !with->factors->is_float && (with->factors->is_pivoted ? is_poor(with, &now) : is_slow);
    /* Another scaling may show a large error in such rows, so the factor is due for its probe. */
    with->is_poor |= !are_settled && with->factors->plan->of_scales.may_be_fitted &&
                     with->factors->standing == FACTOR_CORRECTED;
    return status == COPPICE_OK ? examine_ties(with, system, now.contrast) : status;
}

/* How a solve looks at the components before it has any reason for doubt. Thousands would slow it,
 * so those are measured as one. */
typedef struct first_look {
    int64_t count;              /* that it measures apart */
    coppice_block *least_pivot; /* in a task graph, if there may be more, or perturbed pivots */
} first_look;

static coppice_status plan_first_look(const refinement *with, slab x, first_look *look)
{
    matrix_components *all = &with->factors->components;
    if (!only_submitting(with->factors->home.context)) {
        count_components(all);
        look->count = all->count <= widest_window(x) ? all->count : 1;
        return COPPICE_OK;
    }
    /* Only a factorisation that has waited knows of null pivots. */
    if (nullity_of(with->factors) > 0) {
        count_components(all);
        look->count = all->count;
        return COPPICE_OK;
    }
    /* The analysis may have seen other values, such as those of the identity. */
    bool trusts_count = all->is_counted || all->of_pattern > COMPONENTS_IN_GRAPH;
    int64_t expected = trusts_count ? all->count : larger(all->count, all->of_pattern);
    int64_t possible = all->is_counted ? all->count : x.parts->starts[x.parts->count] / 2;
    bool is_worth_it =
        expected <= larger(COMPONENTS_IN_GRAPH, widest_window(x)) || all->were_doubted;
    look->count = is_worth_it ? smaller(expected + SPARE_COMPONENTS, possible) : 1;
    bool may_be_perturbed =
        with->factors->is_pivoted && with->factors->standing == FACTOR_SUBMITTED;
    return (look->count < possible || may_be_perturbed) && is_examined(with->factors)
               ? submit_least_pivot(with->factors, &look->least_pivot)
               : COPPICE_OK;
}

/* Nothing that is measured can steer the host here. Cholesky takes one step, in the columns that
 * need it. LDL^T or LU, whose errors can be larger, takes two, and more for the small rows if the
 * matching's scales are wide. */
static coppice_status submit_fixed_steps(refinement *with, solved_system system, first_look look)
{
    factorisation *factors = with->factors;
    int plain = (int)smaller(with->most_steps, 1 + factors->is_pivoted);
    double spread = factors->is_pivoted ? factors->plan->of_scales.spread : 0;
    int steps = (int)smaller(with->most_steps, plain + (int)(spread / log(WIDE_SPREAD)));
    bool ends_plainly = steps > 0 && steps == plain;
    correction next = correction_of(with, &system);
    submit_remainder(with, &system);
    for (; with->steps < steps; with->steps++) {
        if (with->steps >= plain) {
            TRY(submit_unsettled_rows(with, &system));
        } else if (with->steps > 0) {
            /* As for has_small_rows. The loads stand for the terms, which would take a product. */
            submit_flush_by(factors->home.context, system.residual, system.b);
        }
        submit_correction(with, &system);
        if (factors->is_pivoted) {
            add_to_x(with, &system, next.step);
        } else {
            TRY(add_where_needed(&with->work->examiner, system, next.step));
        }
        if (with->steps + 1 == steps && ends_plainly) {
            system.residual = shaped_like(system.x, with->work->last_residual);
        }
        submit_remainder(with, &system);
    }
    /* Even where it is not added: only a correction shows a loose flap with little energy. */
    if (!ends_plainly && examines_energy(factors)) {
        submit_correction(with, &system);
    }
    if (factors->standing == FACTOR_SUBMITTED && may_have_drifted(factors)) {
        submit_drift(factors->scaling, &factors->coefficients, with->work->spare);
        with->work->examiner.drift = factors->coefficients.total;
    }
    component_window *window = &system.components.window;
    do {
        submit_examination(&with->work->examiner, &system, &next,
                           window->is_last ? look.least_pivot : NULL);
    } while (next_window(window, look.count));
    return examine_ties(with, &system, INFINITY);
}

coppice_status solve_and_refine(refinement *with, slab b, slab x)
{
    factorisation *factors = with->factors;
    first_look look = {0};
    with->work->examiner.component_count =
        is_examined(with->factors) ? factors->components.counted : NULL;
    with->work->examiner.drift = NULL;
    with->work->examiner.has_energy = examines_energy(factors);
    with->work->examiner.has_loose_scales = factors->plan->of_scales.may_be_fitted;
    with->work->examiner.has_failed = factors->is_pivoted ? &factors->is_delicate : NULL;
    with->work->examiner.may_retry = factors->is_pivoted && factors->standing != FACTOR_VERIFIED &&
                                     !factors->is_delicate && !factors->allows_singular &&
                                     with->most_steps > 1 && only_submitting(factors->home.context);
    if (!factors->allows_singular) {
        TRY(plan_first_look(with, x, &look));
    }
    solved_system system = {solved_values(factors),
                            b,
                            x,
                            shaped_like(x, with->work->residual),
                            first_window(with, x, look.count),
                            factors->is_pivoted ? load_scales(factors) : NULL,
                            trust_in(with),
                            is_lu(factors)};
    TRY(prepare_results(&with->work->examiner, &system));
    if (b.blocks == x.blocks) {
        system.b = shaped_like(b, with->work->right_side);
        submit_slab_sum(factors->home.context, system.b, GATHER_REPLACE, b);
    }
    if (with->projects) {
        submit_slab_sum(factors->home.context, system.residual, GATHER_REPLACE, b);
        submit_projection(factors, load_plane(factors), system.residual);
    }
    submit_step(with, with->projects ? system.residual : b, x);
    return only_submitting(factors->home.context) ? submit_fixed_steps(with, system, look)
                                                  : refine_while_it_helps(with, &system);
}
