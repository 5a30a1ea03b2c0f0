#include "algorithms/direct/loose_ties.h"

#include "algorithms/indefinite/perturbation.h"
#include "algorithms/matrix/ties.h"
#include "runtime/call.h"

/* On a grid, that of a tie which is 1e14 times as stiff as the other springs. It leaves x with an
 * error of a few thousandths. */
static const double HARMFUL_RATIO = 2e12;

/* Of the load on the ties. Loose ones leave far more, and held ones far less. */
static const double UNBORNE = 1e-6;

static coppice_status suspicion_outcome(void *object, int64_t position)
{
    factorisation *factors = object;
    factors->are_ties_held = false;
    if (position == STAGE_SKIPPED) {
        return COPPICE_OK;
    }
    factors->were_ties_doubted = true;
    return explain_verdict(NULL, X_IS_DOUBTFUL);
}

/* A solve for the load would cost every task graph, so a tiny pivot must do. */
static coppice_status submit_suspicion(factorisation *factors, const solve_workspace *work)
{
    coppice_block *least_pivot = NULL;
    TRY(submit_least_pivot(factors, &least_pivot));
    share_with_all(least_pivot);
    open_stage(factors->home.context, suspicion_outcome, factors);
    factors->are_ties_held = true;
    submit_tie_load(factors->factored, HARMFUL_RATIO, least_pivot, work->correction,
                    work->residual);
    return COPPICE_OK;
}

static coppice_status load_ties(factorisation *factors, solve_workspace *work)
{
    coppice_context *context = factors->home.context;
    solved_system system = {factors->factored, work->right_side, work->correction, work->residual,
                            .components = ONE_COMPONENT};
    TRY(prepare_results(&work->examiner, &system));
    submit_tie_load(system.a, HARMFUL_RATIO, NULL, system.b, system.residual);
    submit_slab_fill(context, system.x, 0);
    submit_residual(&system);
    const double *of = read_sizes(&work->examiner, &system, NULL)->of;
    /* The second step makes up for the growth of a pivoted factor. */
    for (int step = 0; step < 2 && of[SCALED_RESIDUAL] > UNBORNE * of[SCALED_B]; step++) {
        submit_inverse(factors, system.residual, system.residual);
        submit_slab_sum(context, system.x, GATHER_ADD, system.residual);
        submit_residual(&system);
        of = read_sizes(&work->examiner, &system, NULL)->of;
    }
    factors->were_ties_doubted &= of[LARGEST_B] > 0;
    bool is_held = of[SCALED_RESIDUAL] <= UNBORNE * of[SCALED_B] ||
                   !has_support(&system, work->examiner.results->sizes.parts);
    TRY(settle(context));
    factors->are_ties_held = is_held;
    return is_held ? COPPICE_OK : refuse_loose_tie(context);
}

coppice_status refuse_loose_ties(factorisation *factors, double contrast)
{
    if (factors->are_ties_held || factors->allows_singular || contrast < HARMFUL_RATIO) {
        return COPPICE_OK;
    }
    TRY(prepare_inverse(factors, 1));
    bool may_wait = factors->were_ties_doubted || (factors->is_pivoted && factors->is_delicate);
    return only_submitting(factors->home.context) && !may_wait
               ? submit_suspicion(factors, factors->workspaces[1])
               : load_ties(factors, factors->workspaces[1]);
}
