/* Solving: the sweeps of each slab of columns, under refinement. */
#include "algorithms/direct/sweeps.h"

#include "runtime/call.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

static void submit_solve(const void *plan, slab b, slab x)
{
    submit_sweeps(plan, b, x);
}

static coppice_status find_least_pivot(void *object, double *ratio)
{
    coppice_cholesky *plan = object;
    TRY(summarise_pivots(plan));
    *ratio = plan->pivots.min_ratio;
    return COPPICE_OK;
}

static coppice_status submit_pivot_ratio(void *plan, coppice_block **ratio)
{
    return submit_least_pivot(plan, ratio);
}

static coppice_status check_arguments(const coppice_cholesky *plan, const coppice_vector *b,
                                      const coppice_vector *x)
{
    int64_t columns = coppice_vector_columns(b);
    TRY(require_factor(plan));
    TRY(check_vector(b, "the right-hand side", plan->home.context, plan->info.n, columns));
    return check_vector(x, "the solution", plan->home.context, plan->info.n, columns);
}

static coppice_status prepare(coppice_cholesky *plan, const coppice_vector *b,
                              const coppice_vector *x)
{
    TRY(agree(plan->home.context, check_arguments(plan, b, x)));
    for (int last = 0; last < 2 && plan->info.n > 0 && last < b->slab_count; last++) {
        int32_t width = slab_of(b, last * (b->slab_count - 1)).columns;
        TRY(prepare_workspace(plan, width));
        TRY(agree(plan->home.context, prepare_product(plan->factored->matrix, width)));
    }
    return COPPICE_OK;
}

coppice_status coppice_cholesky_solve(coppice_cholesky *cholesky, coppice_vector *b,
                                      coppice_vector *x)
{
    if (cholesky == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the factorisation is NULL");
    }
    coppice_context *context = cholesky->home.context;
    TRY(prepare(cholesky, b, x));
    int most_steps = cholesky->options.max_refinements;
    refinement with = {cholesky->factored,
                       submit_solve,
                       find_least_pivot,
                       submit_pivot_ratio,
                       cholesky,
                       &cholesky->components,
                       .most_steps = most_steps == COPPICE_NONE ? 0 : most_steps,
                       .allows_singular = cholesky->options.allows_singular != 0};
    coppice_status status = COPPICE_OK;
    for (int s = 0; s < b->slab_count && cholesky->info.n > 0 && status == COPPICE_OK; s++) {
        slab columns = slab_of(b, s);
        solve_workspace *work = cholesky->workspaces[columns.columns];
        with.blocks = &work->refinement;
        status = solve_and_refine(&with, columns, slab_of(x, s));
        if (columns.columns > 1) {
            store_discard(&work->home); /* for other widths to use */
        }
    }
    cholesky->info.backward_error = only_submitting(context) ? NAN : with.backward_error;
    cholesky->info.refinements = with.steps;
    return finish_call(context, status);
}
