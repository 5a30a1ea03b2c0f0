/* The public call that solves: the sweeps of each slab of columns, under refinement. */
#include "algorithms/direct/refinement.h"
#include "algorithms/direct/solver.h"

#include "runtime/ranks/collective.h"

static coppice_status check_arguments(const factorisation *factors, const coppice_vector *b,
                                      const coppice_vector *x)
{
    int64_t columns = coppice_vector_columns(b);
    TRY(require_factor(factors));
    TRY(check_vector(b, "the right-hand side", factors->home.context, factors->plan->n, columns));
    return check_vector(x, "the solution", factors->home.context, factors->plan->n, columns);
}

static coppice_status prepare(factorisation *factors, const coppice_vector *b,
                              const coppice_vector *x)
{
    TRY(agree(factors->home.context, check_arguments(factors, b, x)));
    for (int last = 0; last < 2 && factors->plan->n > 0 && last < b->slab_count; last++) {
        int32_t width = slab_of(b, last * (b->slab_count - 1)).columns;
        TRY(prepare_workspace(factors, width));
        TRY(agree(factors->home.context, prepare_product(factors->factored->matrix, width)));
    }
    return COPPICE_OK;
}

coppice_status coppice_solver_solve(coppice_solver *solver, coppice_vector *b, coppice_vector *x)
{
    if (solver == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the solver is NULL");
    }
    factorisation *factors = &solver->factors;
    coppice_context *context = factors->home.context;
    TRY(prepare(factors, b, x));
    refinement with = {factors, .most_steps = solver->most_refinements};
    coppice_status status = COPPICE_OK;
    for (int s = 0; s < b->slab_count && solver->plan.n > 0 && status == COPPICE_OK; s++) {
        slab columns = slab_of(b, s);
        with.work = factors->workspaces[columns.columns];
        status = solve_and_refine(&with, columns, slab_of(x, s));
        if (columns.columns > 1) {
            store_discard(&with.work->home); /* for other widths to use */
        }
    }
    solver->backward_error = only_submitting(context) ? NAN : with.backward_error;
    solver->refinements = with.steps;
    return finish_call(context, status);
}
