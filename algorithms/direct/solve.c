/* The public calls that solve: each slab of columns under refinement, and again for as long as the
 * ladder has a better factor. */
#include "algorithms/direct/core.h"
#include "algorithms/direct/ladder.h"
#include "algorithms/direct/refinement.h"
#include "algorithms/indefinite/perturbation.h"
#include "runtime/ranks/collective.h"

static coppice_status check_arguments(const factorisation *factors, const coppice_vector *b,
                                      const coppice_vector *x)
{
    int64_t columns = coppice_vector_columns(b);
    const front_plan *plan = factors->plan;
    TRY(check_vector(b, "the right-hand side", factors->home.context, vector_rows(plan), columns,
                     plan->width));
    return check_vector(x, "the solution", factors->home.context, vector_rows(plan), columns,
                        plan->width);
}

static coppice_status prepare(coppice_solver *solver, const coppice_vector *b,
                              const coppice_vector *x, bool is_transposed)
{
    factorisation *factors = &solver->factors;
    TRY(enter_call(factors->home.context));
    TRY(restore_factor(solver));
    TRY(agree(factors->home.context, check_arguments(factors, b, x)));
    TRY(complete_factor(solver));
    /* LU has it already. */
    if (is_transposed && factors->plan->n > 0 && !is_lu(factors) && needs_transpose(factors)) {
        TRY(submit_transpose(factors));
    }
    for (int last = 0; last < 2 && factors->plan->n > 0 && last < b->slab_count; last++) {
        TRY(prepare_inverse(factors, slab_of(b, last * (b->slab_count - 1)).columns));
    }
    return COPPICE_OK;
}

/* The verdicts that another factor could change. */
static bool blames_factor(coppice_status status, const refinement *with)
{
    return status == COPPICE_SINGULAR ||
           (status == COPPICE_NO_CONVERGENCE && with->most_steps > 0) ||
           (status == COPPICE_OK && with->is_poor);
}

/* With the real form, or its transpose, whichever way the values are held. */
static coppice_status solve_as_held(refinement *with, slab b, slab x, bool is_transposed)
{
    factorisation *factors = with->factors;
    if (factors->is_conjugated && is_transposed) {
        submit_conjugate(factors->home.context, x, b);
        b = x;
    }
    factors->is_transposed = is_transposed;
    coppice_status status = solve_and_refine(with, b, x);
    factors->is_transposed = false;
    if (factors->is_conjugated && !is_transposed) {
        submit_conjugate(factors->home.context, x, x);
    }
    return status;
}

static coppice_status solve_slab(coppice_solver *solver, slab b, slab x, bool is_transposed)
{
    factorisation *factors = &solver->factors;
    coppice_context *context = factors->home.context;
    for (;;) {
        bool projects = solver->projects && nullity_of(factors) > 0;
        TRY(prepare_inverse(factors, b.columns));
        TRY(projects ? prepare_projection(factors) : COPPICE_OK);
        refinement with = {factors, factors->workspaces[b.columns], solver->most_refinements,
                           .projects = projects, .examines_ties = !solver->projects};
        kept_failure result;
        keep_failure(&result, solve_as_held(&with, b, x, is_transposed));
        if (!only_submitting(context) && blames_factor(result.status, &with) &&
            can_improve(solver, result.status)) {
            if (b.blocks == x.blocks && factors->is_conjugated && is_transposed) {
                submit_conjugate(context, b, with.work->right_side);
            } else if (b.blocks == x.blocks) {
                submit_slab_sum(context, b, GATHER_REPLACE, with.work->right_side);
            }
            TRY(improve_factor(solver));
            continue;
        }
        if (b.columns > 1) {
            store_discard(&with.work->home); /* for other widths to use */
        }
        solver->backward_error = larger_magnitude(solver->backward_error, with.backward_error);
        solver->refinements = (int)larger(solver->refinements, with.steps);
        return recall_failure(&result);
    }
}

static coppice_status solve_by_core(coppice_solver *solver, slab b, slab x, bool is_transposed)
{
    TRY(start_core_solve(solver, is_transposed, &b, x));
    TRY(solve_slab(solver, b, x, is_transposed));
    return finish_core_solve(solver->core, is_transposed, x);
}

typedef enum solved_form { AS_GIVEN, TRANSPOSED, ADJOINT } solved_form;

static coppice_status solve_in_form(coppice_solver *solver, slab b, slab x, solved_form form)
{
    coppice_context *context = solver->factors.home.context;
    /* The transpose of a real form is that of the adjoint. */
    bool conjugates = form == TRANSPOSED && solver->plan->width == 2;
    if (conjugates) {
        submit_conjugate(context, x, b);
    }
    coppice_status status = (solver->core != NULL ? solve_by_core : solve_slab)(
        solver, conjugates ? x : b, x, form != AS_GIVEN);
    if (conjugates) {
        submit_conjugate(context, x, x);
    }
    return status;
}

static coppice_status solve(coppice_solver *solver, coppice_vector *b, coppice_vector *x,
                            solved_form form)
{
    if (solver == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the solver is NULL");
    }
    coppice_context *context = solver->factors.home.context;
    coppice_status status = prepare(solver, b, x, form != AS_GIVEN);
    if (status == COPPICE_OK) {
        solver->backward_error = only_submitting(context) ? NAN : 0;
        solver->refinements = 0;
    }
    for (int s = 0; status == COPPICE_OK && s < b->slab_count && solver->plan->n > 0; s++) {
        status = solve_in_form(solver, slab_of(b, s), slab_of(x, s), form);
    }
    return finish_call(context, status);
}

coppice_status coppice_solver_solve(coppice_solver *solver, coppice_vector *b, coppice_vector *x)
{
    return solve(solver, b, x, AS_GIVEN);
}

coppice_status coppice_solver_solve_transposed(coppice_solver *solver, coppice_vector *b,
                                               coppice_vector *x)
{
    return solve(solver, b, x, TRANSPOSED);
}

coppice_status coppice_solver_solve_adjoint(coppice_solver *solver, coppice_vector *b,
                                            coppice_vector *x)
{
    return solve(solver, b, x, ADJOINT);
}
