#include "algorithms/direct/planning.h"

#include "algorithms/direct/core.h"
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

/* A pattern, and the values that its rows are matched by; or NULL. */
typedef struct plan_input {
    const fixed_pattern *pattern;
    coppice_block *const *values;
} plan_input;

static coppice_status new_plan(coppice_solver *solver, plan_request asked, plan_input input,
                               front_plan **made)
{
    coppice_context *context = solver->factors.home.context;
    void *memory = NULL;
    TRY(allocate_object(context, made, sizeof(front_plan), &memory));
    front_plan *plan = memory;
    plan->home.context = context;
    plan->asked = asked;
    plan->asked.element_bytes = planes_of(plan) * input.pattern->shape.width * (int)sizeof(double);
    coppice_status status = make_plan(plan, input.pattern, input.values);
    /* Half of a matrix with zeros on its diagonal is structurally singular too. */
    if ((status == COPPICE_OK || status == COPPICE_SINGULAR) && plan->is_triangular &&
        solver->method == COPPICE_METHOD_AUTO &&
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

/* A positive diagonal leaves Cholesky a chance, and that needs no matching. */
static void choose_first_method(coppice_solver *made, const coppice_matrix *matrix, bool needs_lu)
{
    int64_t rows = matrix->shape.rows;
    bool is_cholesky = made->method == COPPICE_METHOD_CHOLESKY;
    bool is_seen = matrix->version > 0 && !is_cholesky;
    diagonal_signs signs = is_seen ? signs_of_diagonal(matrix) : (diagonal_signs){rows, 0};
    made->factors.is_conjugated = matrix->is_complex_symmetric && !needs_lu && !is_cholesky;
    made->expects_definite = signs.positive == rows && !made->factors.is_conjugated &&
                             made->method != COPPICE_METHOD_LDLT && !needs_lu;
    made->is_quasi_definite = made->is_quasi_definite && !needs_lu;
    /* A task graph cannot trust scales that have neither a matching nor a whole diagonal. */
    made->factors.is_delicate |= made->is_quasi_definite && signs.positive + signs.negative < rows;
    made->factors.is_pivoted = !made->expects_definite;
    if (is_seen && !made->expects_definite && !made->is_quasi_definite) {
        made->matched = matrix;
        made->matched_version = matrix->version;
    }
}

coppice_status make_first_plan(coppice_solver *solver, plan_request asked,
                               const coppice_matrix *matrix)
{
    const fixed_pattern *pattern = &solver->pattern;
    TRY(asked.is_unsymmetric ? find_core(solver, matrix, matrix->values->entries, &solver->core)
                             : COPPICE_OK);
    if (solver->core != NULL) {
        matrix = solver->core->fixed.core.matrix;
        pattern = &solver->core->pattern;
        asked.is_unsymmetric = false;
    }
    choose_first_method(solver, matrix, asked.is_unsymmetric);
    plan_input input = {pattern, solver->matched != NULL ? matrix->values->entries : NULL};
    TRY(new_plan(solver, asked, input, &solver->plan));
    solver->factors.plan = solver->plan;
    /* Only a factorisation that waits can refuse to tell the rank. */
    solver->factors.is_delicate |= solver->plan->of_scales.are_wild;
    return describe_factors(&solver->factors, matrix);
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

/* In that order, which counts from 0; or by the method that was asked for, if it is NULL. The
 * factors still have the old plan. */
static coppice_status plan_anew(coppice_solver *solver, plan_request asked, plan_input input,
                                const int32_t *order)
{
    const front_plan *old = solver->plan;
    /* The caller's own permutation has gone. */
    if (order == NULL && asked.ordering.method == COPPICE_ORDERING_GIVEN) {
        order = old->asked_order;
    }
    if (order != NULL) {
        asked.ordering = (ordering_request){COPPICE_ORDERING_GIVEN, order, .bits = 32};
    }
    TRY(new_plan(solver, asked, input, &solver->plan));
    solver->plan->asked.ordering = old->asked.ordering;
    solver->plan->ordering = order != NULL ? old->ordering : solver->plan->ordering;
    return COPPICE_OK;
}

static coppice_status replace_plan(coppice_solver *solver, plan_request asked, const int32_t *order)
{
    front_plan *old = solver->plan;
    plan_input input = {old->pattern, submit_pattern_values(&solver->factors)};
    TRY(plan_anew(solver, asked, input, order));
    solver->plan_suits_values = solver->scales_suit_values = true;
    solver->is_quasi_definite = false;
    solver->matched = NULL;
    coppice_status status = change_plan(&solver->factors, solver->plan);
    free_plan(old);
    return status;
}

static coppice_status order_afresh(coppice_solver *solver, bool is_unsymmetric,
                                   diagonal_rule matching)
{
    plan_request asked = solver->plan->asked;
    asked.is_unsymmetric = is_unsymmetric;
    asked.matching = matching;
    return replace_plan(solver, asked, NULL);
}

/* To that core, or from the present one to LU. `input` has the matrix's values. */
static coppice_status change_core(coppice_solver *solver, symmetric_core *core,
                                  const coppice_matrix *matrix, plan_input input)
{
    front_plan *old = solver->plan;
    plan_request asked = old->asked;
    asked.is_unsymmetric = core == NULL;
    TRY(settle(matrix->home.context));
    TRY(plan_anew(solver, asked, input, NULL));
    wait_for_tasks(matrix->home.context);
    start_factors_again(&solver->factors, solver->plan);
    free_plan(old);
    free_core(solver->core);
    solver->core = core;
    choose_first_method(solver, matrix, core == NULL);
    solver->matched = matrix;
    solver->matched_version = matrix->version;
    return COPPICE_OK;
}

coppice_status leave_core(coppice_solver *solver, coppice_matrix *matrix)
{
    plan_input input = {.pattern = &solver->pattern};
    solver->core->fixed.is_spoilt = solver->core->fixed.core.matrix->was_unsymmetric = false;
    TRY(take_whole_values(solver, matrix, &input.values));
    return change_core(solver, NULL, matrix, input);
}

coppice_status analyse_for_lu(coppice_solver *solver)
{
    return order_afresh(solver, true, FAVOURS_DIAGONAL);
}

coppice_status analyse_unsymmetric(coppice_solver *solver)
{
    factorisation *factors = &solver->factors;
    symmetric_core *core = NULL;
    /* The search takes a failure of symmetry for an answer, which would end a task graph. */
    if (!only_submitting(factors->home.context)) {
        TRY(find_core(solver, factors->factored->matrix, submit_pattern_values(factors), &core));
    }
    if (core == NULL) {
        return analyse_for_lu(solver);
    }
    const coppice_matrix *matrix = core->fixed.core.matrix;
    coppice_status status =
        change_core(solver, core, matrix, (plan_input){&core->pattern, matrix->values->entries});
    if (status != COPPICE_OK) {
        free_core(core);
    }
    return status;
}

coppice_status analyse_again(coppice_solver *solver)
{
    return order_afresh(solver, is_lu(&solver->factors), FAVOURS_DIAGONAL);
}

/* Each run of columns with the same first descendant, as of a supernode, is reversed. */
static void reverse_runs(const front_plan *plan, int32_t *order)
{
    for (int32_t first = 0, end = 0; first < plan->n; first = end) {
        while (end < plan->n && plan->first_descendant[end] == plan->first_descendant[first]) {
            end++;
        }
        for (int32_t k = first; k < end; k++) {
            order[k] = plan->permutation[first + end - 1 - k];
        }
    }
}

static void put_last(const front_plan *plan, int64_t column, int32_t *order)
{
    for (int32_t k = 0, placed = 0; k < plan->n; k++) {
        order[plan->permutation[k] == column ? plan->n - 1 : placed++] = plan->permutation[k];
    }
}

/* With that column last; or with reversed runs, if it is -1. */
static coppice_status reorder(coppice_solver *solver, plan_request asked, int64_t column)
{
    arena memory = {0};
    int32_t *order = NEW_UNSET(&memory, int32_t, solver->plan->n);
    if (order != NULL && column >= 0) {
        put_last(solver->plan, column, order);
    } else if (order != NULL) {
        reverse_runs(solver->plan, order);
    }
    coppice_status status =
        agree(solver->factors.home.context, order != NULL ? COPPICE_OK : COPPICE_OUT_OF_MEMORY);
    status = status == COPPICE_OK ? replace_plan(solver, asked, order) : status;
    arena_release(&memory);
    return status;
}

coppice_status postpone_column(coppice_solver *solver, int64_t column)
{
    return reorder(solver, solver->plan->asked, column);
}

/* Growth that no choice within a window stops comes from the order, or from a cycle of entries
 * that are each a little larger than the diagonal. Leaving out the matching may do harm, so that
 * plan is not the last. */
coppice_status vary_plan(coppice_solver *solver)
{
    int step = solver->variations++;
    return step == 0 ? reorder(solver, solver->plan->asked, -1)
                     : order_afresh(solver, true, step == 1 ? KEEPS_DIAGONAL : IGNORES_DIAGONAL);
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
