#include "algorithms/direct/planning.h"

#include "algorithms/indefinite/delay.h"
#include "algorithms/indefinite/perturbation.h"
#include "runtime/ranks/collective.h"

#include <stdlib.h>

void free_plan(front_plan *plan)
{
    if (plan != NULL) {
        release_plan(plan);
        free(plan);
    }
}

coppice_status new_plan(coppice_solver *solver, plan_request asked, coppice_block *const *values,
                        front_plan **made)
{
    coppice_context *context = solver->factors.home.context;
    void *memory = NULL;
    TRY(allocate_object(context, made, sizeof(front_plan), &memory));
    front_plan *plan = memory;
    plan->home.context = context;
    plan->asked = asked;
    coppice_status status = make_plan(plan, &solver->pattern, values);
    if (status != COPPICE_OK) {
        free_plan(plan);
        return status;
    }
    *made = plan;
    solver->analyses++;
    return COPPICE_OK;
}

coppice_status scale_again(coppice_solver *solver)
{
    TRY(match_again(solver->plan, submit_pattern_values(&solver->factors)));
    solver->factors.scaling.has_start = solver->factors.ignores_matching = false;
    solver->scales_suit_values = true;
    solver->matched = NULL;
    return COPPICE_OK;
}

/* In that order, which counts from 0; or by the method that was asked for, if it is NULL. */
static coppice_status replace_plan(coppice_solver *solver, const int32_t *order)
{
    front_plan *old = solver->plan;
    plan_request asked = old->asked;
    if (order != NULL) {
        asked.ordering = (ordering_request){COPPICE_ORDERING_GIVEN, order, 32, 0};
    }
    TRY(new_plan(solver, asked, submit_pattern_values(&solver->factors), &solver->plan));
    solver->plan->asked = old->asked;
    solver->plan->ordering = order != NULL ? old->ordering : solver->plan->ordering;
    solver->plan_suits_values = solver->scales_suit_values = true;
    solver->is_quasi_definite = false;
    solver->matched = NULL;
    coppice_status status = change_plan(&solver->factors, solver->plan);
    free_plan(old);
    return status;
}

coppice_status analyse_again(coppice_solver *solver)
{
    const front_plan *plan = solver->plan;
    /* The caller's own permutation has gone. */
    return replace_plan(
        solver, plan->asked.ordering.method == COPPICE_ORDERING_GIVEN ? plan->asked_order : NULL);
}

coppice_status delay_pivots(coppice_solver *solver)
{
    arena memory = {0};
    int32_t *order = NULL;
    coppice_status status =
        agree(solver->factors.home.context,
              delay_rows(solver->plan, &solver->factors.perturbation->live, &memory, &order));
    status = status == COPPICE_OK ? replace_plan(solver, order) : status;
    arena_release(&memory);
    return status;
}
