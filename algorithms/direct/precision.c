#include "algorithms/direct/precision.h"

#include "algorithms/direct/pivoted_factor.h"
#include "algorithms/direct/refinement.h"
#include "algorithms/indefinite/perturbation.h"
#include "runtime/call.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"

/* Such a GPU has a 32nd of its float units for double, or fewer. */
static const double WEAK_BESIDE_INTEGERS = 0.25;

/* A double factorisation must take this many sweeps' time to repay the probe and the refinement. */
static const double REPAYING_SWEEPS = 50;
static const double SHORTEST_REPAYING_US = 50e3;

/* Of the probe, in the 2-norm of the scaled system. */
static const double SOLVED_RESIDUAL = 1e-6;
static const double LARGEST_SOLUTION = 1e8;

/* A reproducible context must not depend on a measurement. */
static bool has_weak_gpus(const factorisation *factors)
{
    coppice_context *context = factors->home.context;
    double flops = work_in(layout_of(factors)) * factors->plan->flops;
    bool are_weak = true;
    for (int o = 0; o < coppice_owner_count(context); o++) {
        const owner_info *owner = owner_at(context, o);
        double sweeping = (double)factors->bytes.factor / owner->speed.bytes;
        double factoring = flops / owner_flops(owner);
        are_weak &= owner->share_of_flops == 0 ||
                    (owner->gpu >= 0 && !owner->always_shares &&
                     owner->speed.flops < WEAK_BESIDE_INTEGERS * owner->speed.integers &&
                     factoring > fmax(REPAYING_SWEEPS * sweeping,
                                      SHORTEST_REPAYING_US / owner->share_of_flops));
    }
    return lowest_of_all(context, are_weak) != 0;
}

static bool spills(const factorisation *factors)
{
    bool has_spilled = false;
    for (int o = 0; o < coppice_owner_count(factors->home.context); o++) {
        has_spilled |= factors->bytes.spilled[o] > 0;
    }
    return highest_of_all(factors->home.context, has_spilled) != 0;
}

coppice_status choose_precision(coppice_solver *solver, coppice_precision asked)
{
    factorisation *factors = &solver->factors;
    /* Those two options are for singular matrices. */
    if (asked == COPPICE_PRECISION_DOUBLE || solver->plan->width == 2 ||
        solver->plan->front_count == 0 || solver->most_refinements == 0 || solver->projects ||
        factors->allows_singular) {
        return COPPICE_OK;
    }
    solver->tries_float = asked == COPPICE_PRECISION_MIXED || has_weak_gpus(factors);
    if (!solver->tries_float && spills(factors)) {
        TRY(change_precision(factors, true));
        solver->tries_float = !spills(factors);
    }
    return change_precision(factors, solver->tries_float);
}

/* Waits. It overwrites `spare`. */
static double scaled_norm(const part_results *sums, slab v, element_map map,
                          coppice_block *const *scales, slab spare)
{
    submit_slab_map(block_context(sums->total), spare, map, v, scales);
    return slab_norm(sums, spare);
}

/* Refines the solution of a random load, whose part along any direction is about 1. If A has a tiny
 * singular value, that part either stays in the residual or makes x huge. A caller's own load could
 * lack it, and so hide that the matrix is singular, or has a negative eigenvalue. */
static bool solves_random_load(const factorisation *factors, const part_results *sums)
{
    coppice_context *context = factors->home.context;
    const solve_workspace *work = factors->workspaces[1];
    slab b = work->right_side;
    slab x = work->correction;
    slab residual = work->residual;
    slab rough = work->last_residual;
    if (!factors->is_pivoted) {
        submit_rough_scales(factors->factored, rough);
    }
    coppice_block *const *of_rows = factors->is_pivoted ? load_scales(factors) : rough.blocks;
    coppice_block *const *of_columns =
        factors->is_pivoted ? solution_scales(factors) : rough.blocks;
    submit_slab_map(context, b, MAP_RANDOM, b, NULL);
    submit_slab_map(context, b, MAP_OVER, b, of_rows);
    submit_sweeps(factors, b, x);
    for (double before = sqrt(factors->plan->n);;) {
        submit_matrix_product(-1, factors->factored, x, 1, b, residual);
        double left = scaled_norm(sums, residual, MAP_TIMES, of_rows, work->spare);
        if (left <= SOLVED_RESIDUAL) {
            return scaled_norm(sums, x, MAP_OVER, of_columns, work->spare) <= LARGEST_SOLUTION;
        }
        if (!(left < BRISK_CONTRACTION * before)) {
            return false;
        }
        before = left;
        submit_sweeps(factors, residual, residual);
        submit_slab_sum(context, x, GATHER_ADD, residual);
    }
}

static coppice_status probe(factorisation *factors, bool *is_sound)
{
    TRY(prepare_inverse(factors, 1));
    store home = {.context = factors->home.context};
    part_results sums = describe_coefficients(&home, &factors->plan->vector_parts);
    coppice_status status = agree(home.context, store_status(&home));
    *is_sound = status == COPPICE_OK && solves_random_load(factors, &sums);
    status = status == COPPICE_OK ? settle(home.context) : status;
    store_release(&home);
    return status;
}

static coppice_status submit_pivoted(coppice_solver *solver)
{
    attempt at = {solver, .is_semidefinite = false};
    bool has_drifted = false;
    TRY(submit_uncorrected(at));
    TRY(find_drift(at, &has_drifted));
    TRY(has_drifted ? scale_again(solver) : COPPICE_OK);
    return has_drifted ? submit_uncorrected(at) : COPPICE_OK;
}

/* Values beyond float's range show as a pivot that fails or is not finite, or else in the probe. */
static coppice_status factor_and_test(coppice_solver *solver, bool *is_sound)
{
    factorisation *factors = &solver->factors;
    bool is_definite =
        solver->method == COPPICE_METHOD_CHOLESKY ||
        (solver->method == COPPICE_METHOD_AUTO && solver->expects_definite && !is_lu(factors));
    if (is_definite) {
        TRY(submit_factorisation(factors, NULL));
        coppice_status status = settle(factors->home.context);
        is_definite = status == COPPICE_OK;
        if (status != COPPICE_OK && (status != COPPICE_NOT_POSITIVE_DEFINITE ||
                                     solver->method == COPPICE_METHOD_CHOLESKY)) {
            return status == COPPICE_NOT_POSITIVE_DEFINITE ? COPPICE_OK : status;
        }
    }
    TRY(is_definite ? COPPICE_OK : submit_pivoted(solver));
    TRY(track_components(factors));
    TRY(is_definite ? COPPICE_OK : summarise_pivots(factors));
    const pivot_summary *pivots = &factors->summary;
    if (is_definite || (pivots->perturbed == 0 && isfinite(pivots->log_determinant))) {
        TRY(probe(factors, is_sound));
    }
    if (*is_sound && !is_definite) {
        factors->standing = FACTOR_CORRECTED;
        solver->expects_definite = !is_lu(factors) && pivots->negative == 0;
    }
    return COPPICE_OK;
}

coppice_status try_float_factor(coppice_solver *solver)
{
    factorisation *factors = &solver->factors;
    if (!solver->tries_float && !factors->is_float) {
        return COPPICE_OK;
    }
    /* The inspection's failure is no fault of float. */
    TRY(settle(factors->home.context));
    bool is_sound = false;
    if (solver->tries_float && !only_submitting(factors->home.context)) {
        TRY(change_precision(factors, true));
        TRY(factor_and_test(solver, &is_sound));
    }
    solver->tries_float = is_sound;
    factors->failed_column = -1;
    return change_precision(factors, is_sound);
}

coppice_status give_up_float(coppice_solver *solver)
{
    factorisation *factors = &solver->factors;
    if (!factors->is_float || !factors->is_factored) {
        return COPPICE_OK;
    }
    TRY(settle(factors->home.context));
    solver->tries_float = false;
    solver->lost_method = factors->is_pivoted ? COPPICE_METHOD_LDLT : COPPICE_METHOD_CHOLESKY;
    return change_precision(factors, false);
}
