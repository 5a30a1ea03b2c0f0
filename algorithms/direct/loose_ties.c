#include "algorithms/direct/loose_ties.h"

#include "algorithms/indefinite/perturbation.h"
#include "algorithms/ties/search.h"
#include "algorithms/ties/stiff_rows.h"
#include "codelets/verdict/ties.h"
#include "runtime/call.h"
#include "runtime/tasks/task.h"

static const double HARMLESS_SLACK = 2e-3;

static examiner *examiner_for(const factorisation *factors, const solved_system *system)
{
    return &factors->workspaces[system->x.columns]->examiner;
}

static coppice_status suspicion_outcome(void *object, int64_t position)
{
    factorisation *factors = object;
    factors->are_ties_held = false;
    if (position == STAGE_SKIPPED) {
        return COPPICE_OK;
    }
    factors->expects_ties = true;
    return explain_verdict(NULL, X_IS_DOUBTFUL);
}

/* The search would cost every task graph two solves, so a small pivot must do. */
static coppice_status submit_suspicion(factorisation *factors, const solved_system *system)
{
    const solve_workspace *work = factors->workspaces[1];
    coppice_block *least_pivot = NULL;
    TRY(submit_least_pivot(factors, &least_pivot));
    coppice_block *sizes = submit_total_sizes(examiner_for(factors, system), system, NULL);
    share_with_all(least_pivot);
    share_with_all(sizes);
    open_stage(factors->home.context, suspicion_outcome, factors);
    factors->are_ties_held = true;
    submit_couplings(system->a, work->correction, work->residual, sizes, least_pivot);
    return COPPICE_OK;
}

/* The step of refinement makes up for the growth of a pivoted factor. */
static coppice_status solve_with_factor(void *object, bool is_transposed, slab b, slab x)
{
    factorisation *factors = object;
    factors->is_transposed ^= is_transposed;
    submit_inverse(factors, b, x);
    submit_matrix_product(-1, solved_values(factors), x, 1, b, b);
    submit_inverse(factors, b, b);
    submit_slab_sum(factors->home.context, x, GATHER_ADD, b);
    factors->is_transposed ^= is_transposed;
    return COPPICE_OK;
}

/* Waits. A loose tie is sought again for each solution, as it is rare. */
static coppice_status search_ties(factorisation *factors, const solved_system *system, slab spare,
                                  store *home)
{
    tie_search search = {home,
                         system->a,
                         NULL,
                         solve_with_factor,
                         factors,
                         HARMLESS_SLACK,
                         factors->components.links.has_weak};
    if (is_lu(factors)) {
        search.transpose =
            factors->is_transposed ? factors->factored : factors->transpose.matrix->values;
    }
    loose_ties ties = {0};
    TRY(settle(home->context));
    TRY(find_stiff_rows(system->a, &factors->expects_ties));
    bool is_doubtful = factors->expects_ties;
    if (!is_doubtful && factors->components.links.has_weak) {
        TRY(summarise_pivots(factors));
        is_doubtful = factors->summary.min_ratio < DOUBTFUL_PIVOT;
    }
    TRY(is_doubtful ? find_loose_ties(&search, &ties) : COPPICE_OK);
    factors->expects_ties |= ties.are_any;
    factors->are_ties_held = !ties.are_any;
    if (factors->are_ties_held) {
        return COPPICE_OK;
    }
    solved_system slips;
    TRY(submit_slips(&ties, system, spare, &slips));
    const solution_sizes *sizes = read_sizes(examiner_for(factors, system), &slips, NULL);
    TRY(settle(home->context));
    for (int32_t column = 0; column < system->x.columns; column++) {
        TRY(has_slipped(&sizes[column]) ? refuse_loose_tie() : COPPICE_OK);
    }
    return COPPICE_OK;
}

coppice_status refuse_loose_ties(factorisation *factors, solved_system system, slab spare,
                                 double contrast)
{
    coppice_context *context = factors->home.context;
    if (factors->are_ties_held || factors->allows_singular ||
        (contrast < TIE_CONTRAST && !factors->components.links.has_weak)) {
        return COPPICE_OK;
    }
    system.components = ONE_COMPONENT;
    TRY(prepare_inverse(factors, 1));
    TRY(prepare_results(examiner_for(factors, &system), &system));
    bool may_wait = factors->expects_ties || (factors->is_pivoted && factors->is_delicate);
    if (only_submitting(context) && !may_wait) {
        return submit_suspicion(factors, &system);
    }
    store home = {.context = context};
    coppice_status status = search_ties(factors, &system, spare, &home);
    wait_for_tasks(context);
    store_release(&home);
    if (!only_submitting(context)) {
        return status;
    }
    (void)refuse_submission(context, status); /* for coppice_end to report */
    return COPPICE_OK;
}
