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
    plan->asked.element_bytes = planes_of(plan) * (int)sizeof(double);
    coppice_status status = make_plan(plan, &solver->pattern, values);
    if (status == COPPICE_OK && plan->is_triangular && solver->method == COPPICE_METHOD_AUTO &&
        (solver->plan == NULL || !is_lu(&solver->factors))) {
        status = FAIL(COPPICE_NOT_SYMMETRIC,
                      "the matrix is not symmetric, and has entries on just one side of its "
                      "diagonal. If they are half of a symmetric matrix, say so by its storage; if "
                      "it is triangular, ask for the method LU");
    }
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
    solver->factors.scaling[0].has_start = solver->factors.scaling[1].has_start =
        solver->factors.ignores_matching = false;
    solver->scales_suit_values = true;
    solver->matched = NULL;
    return COPPICE_OK;
}

/* In that order, which counts from 0; or by the method that was asked for, if it is NULL. */
static coppice_status replace_plan(coppice_solver *solver, plan_request asked, const int32_t *order)
{
    front_plan *old = solver->plan;
    if (order != NULL) {
        asked.ordering = (ordering_request){COPPICE_ORDERING_GIVEN, order, 32, 0};
    }
    TRY(new_plan(solver, asked, submit_pattern_values(&solver->factors), &solver->plan));
    solver->plan->asked.ordering = old->asked.ordering;
    solver->plan->ordering = order != NULL ? old->ordering : solver->plan->ordering;
    solver->plan_suits_values = solver->scales_suit_values = true;
    solver->is_quasi_definite = false;
    solver->matched = NULL;
    coppice_status status = change_plan(&solver->factors, solver->plan);
    free_plan(old);
    return status;
}

static coppice_status order_afresh(coppice_solver *solver, bool is_unsymmetric, bool keeps_diagonal)
{
    const front_plan *plan = solver->plan;
    plan_request asked = plan->asked;
    asked.is_unsymmetric = is_unsymmetric;
    asked.keeps_diagonal = keeps_diagonal;
    /* The caller's own permutation has gone. */
    return replace_plan(solver, asked,
                        asked.ordering.method == COPPICE_ORDERING_GIVEN ? plan->asked_order : NULL);
}

coppice_status analyse_again(coppice_solver *solver)
{
    return order_afresh(solver, is_lu(&solver->factors), false);
}

coppice_status analyse_for_lu(coppice_solver *solver)
{
    return order_afresh(solver, true, false);
}

coppice_status change_matching(coppice_solver *solver)
{
    solver->matching_changes++;
    return order_afresh(solver, true, !solver->plan->asked.keeps_diagonal);
}

coppice_status delay_pivots(coppice_solver *solver)
{
    arena memory = {0};
    int32_t *order = NULL;
    coppice_status status =
        agree(solver->factors.home.context,
              delay_rows(solver->plan, &solution_side(&solver->factors)->live, &memory, &order));
    status = status == COPPICE_OK ? replace_plan(solver, solver->plan->asked, order) : status;
    arena_release(&memory);
    return status;
}

coppice_status postpone_column(coppice_solver *solver, int64_t column)
{
    const front_plan *plan = solver->plan;
    arena memory = {0};
    int32_t *order = NEW_UNSET(&memory, int32_t, plan->n);
    for (int32_t k = 0, placed = 0; k < plan->n && order != NULL; k++) {
        order[plan->permutation[k] == column ? plan->n - 1 : placed++] = plan->permutation[k];
    }
    coppice_status status =
        agree(solver->factors.home.context, order != NULL ? COPPICE_OK : COPPICE_OUT_OF_MEMORY);
    status = status == COPPICE_OK ? replace_plan(solver, plan->asked, order) : status;
    arena_release(&memory);
    return status;
}
