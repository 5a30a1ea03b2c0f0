/* LDL^T and LU, on each rung that they can take. */
#include "tests/faults/countdown.h"

#include "tests/indefinite/models.h"
#include "tests/indefinite/solved.h"
#include "tests/support/phases.h"
#include "tests/unsymmetric/models.h"

#include <stdlib.h>

enum { SIDES = 2 };

typedef struct problem {
    entry_list a;
    const coppice_solver_options *options;
    int negative;
    int zero;
    int analyses; /* at least */
    bool needs_gmres;
    const entry_list *analysed; /* other values on the same pattern, or NULL */
} problem;

static coppice_status solve_in_one_graph(const factored *system, coppice_vector *b,
                                         coppice_vector *x)
{
    EXPECT_OK(coppice_begin(system->context));
    coppice_status status = coppice_solver_factor(system->cholesky, system->matrix);
    status = status == COPPICE_OK ? coppice_solver_solve(system->cholesky, b, x) : status;
    coppice_status ended = coppice_end(system->context);
    return status == COPPICE_OK ? ended : status;
}

static void expect_solved(const entry_list *a, const double *b, coppice_vector *x)
{
    double *found = vector_values(x);
    expect_backward_error(a, b, found, SIDES, REFINED_ERROR);
    EXPECT_OK(coppice_vector_fill(x, 0));
    free(found);
}

static void solve_transposed(const factored *system, const entry_list *a, coppice_vector *x)
{
    entry_list transpose = transpose_of(a);
    double *loads = load_in_range(&transpose, SIDES);
    coppice_vector *b = vector_for(system, SIDES, loads);
    STEP(coppice_solver_solve_transposed(system->cholesky, b, x));
    expect_solved(&transpose, loads, x);
    coppice_vector_free(b);
    free(loads);
    free_entries(&transpose);
}

static void list_null_space(const factored *system, const problem *given)
{
    coppice_vector *basis = vector_for(system, given->zero, NULL);
    STEP(coppice_solver_get_null_space(system->cholesky, basis));
    double *found = vector_values(basis);
    EXPECT_NEAR(orthonormality_error(given->a.rows, given->zero, found), 0, 1e-13);
    free(found);
    coppice_vector_free(basis);
}

static void steps(const void *input)
{
    const problem *given = input;
    const entry_list *a = &given->a;
    coppice_context *context = shared_context();
    factored system = {.context = context, .style = plain_style};
    matrix_input entries = make_input(given->analysed != NULL ? given->analysed : a, &plain_style);
    if (a->kind == NOT_COMPLEX) {
        EXPECT_OK(create_from_input(context, &entries, &system.matrix));
    } else {
        STEP(create_from_input(context, &entries, &system.matrix));
    }
    free_input(&entries);
    double *loads = load_in_range(a, SIDES);
    coppice_inertia inertia = {.size = sizeof inertia};
    STEP(coppice_solver_analyse(system.matrix, given->options, &system.cholesky));
    coppice_vector *b = vector_for(&system, SIDES, loads);
    coppice_vector *x = vector_for(&system, SIDES, NULL);
    if (given->analysed != NULL) {
        EXPECT_OK(replace_values(system.matrix, a, &plain_style));
    }
    STEP(coppice_solver_factor(system.cholesky, system.matrix));
    STEP(coppice_solver_solve(system.cholesky, b, x));
    expect_solved(a, loads, x);
    if (!a->symmetric || a->kind != NOT_COMPLEX) {
        solve_transposed(&system, a, x);
    }
    STEP(coppice_solver_get_inertia(system.cholesky, &inertia));
    EXPECT_NEAR(inertia.negative, given->negative, 0);
    EXPECT_NEAR(inertia.zero, given->zero, 0);
    assert_true(info_of(&system).analyses >= given->analyses);
    if (given->zero > 0) {
        list_null_space(&system, given);
    }
    /* A graph has neither GMRES nor Cholesky's search for null pivots. */
    if (!given->needs_gmres && given->options->method != COPPICE_METHOD_CHOLESKY) {
        STEP(solve_in_one_graph(&system, b, x));
        expect_solved(a, loads, x);
    }
    coppice_vector_free(x);
    coppice_vector_free(b);
    free_factored(&system);
    free(loads);
}

static void try_problem(const char *name, problem given)
{
    fail_each_allocation(name, steps, &given);
    free_entries(&given.a);
}

#define UNPAIRED OPTIONS(.ordering = COPPICE_ORDERING_NATURAL, .is_quasi_definite = 1)

static void regular_matrices(void **state)
{
    (void)state;
    dice random = {1};
    try_problem("pivots",
                (problem){saddle_point(&random, 40, 1, 0),
                          OPTIONS(.tile_size = 24, .subtree_bytes = 4096), .negative = 40});
    try_problem("perturbed pivots",
                (problem){saddle_point(&random, 12, 1, 0), UNPAIRED, .negative = 12});
    try_problem("GMRES",
                (problem){soft_saddle_point(100, 1e-11), UNPAIRED, 100, .needs_gmres = true});
    try_problem("a new analysis",
                (problem){saddle_point(&random, 280, 1, 0), UNPAIRED, 280, .analyses = 2});
}

static void singular_matrices(void **state)
{
    (void)state;
    try_problem("null pivots", (problem){floating_grids(&(dice){1}, 4, 2),
                                         OPTIONS(.method = COPPICE_METHOD_CHOLESKY), .zero = 2});
    try_problem("null pivots by default",
                (problem){floating_grids(&(dice){1}, 4, 2), OPTIONS(.method = COPPICE_METHOD_AUTO),
                          .zero = 2});
    try_problem("a projection",
                (problem){floating_grids(NULL, 2, 70), OPTIONS(.projects = 1), .zero = 70});
    try_problem("a hidden null vector",
                (problem){hidden_null_vectors(36, 1, true), NATURAL_ORDER, 12, .zero = 1});
}

static void unsymmetric_matrices(void **state)
{
    (void)state;
    try_problem("LU", (problem){drifting_grids(8, 1, 0.5, -3.3),
                                OPTIONS(.tile_size = 24, .subtree_bytes = 4096), .negative = -1});
    try_problem("perturbed pivots of LU",
                (problem){singular_leaves(30), NATURAL_ORDER, .negative = -1});
    try_problem("a projection by LU",
                (problem){drifting_grids(4, 2, 0.25, 0), OPTIONS(.projects = 1), -1, .zero = 2});
    entry_list still = drifting_grids(4, 1, 0, 1);
    try_problem("a change to LU", (problem){drifting_grids(4, 1, 0.5, 1), NATURAL_ORDER, -1,
                                            .analyses = 2, .analysed = &still});
    free_entries(&still);
}

static entry_list turned(entry_list a, complex_kind kind)
{
    give_phases(&(dice){1}, &a, kind, CONGRUENT);
    return a;
}

static void complex_matrices(void **state)
{
    (void)state;
    dice random = {1};
    try_problem("Hermitian perturbed pivots",
                (problem){turned(saddle_point(&random, 12, 1, 0), HERMITIAN_VALUES), UNPAIRED,
                          .negative = 12});
    try_problem("a complex symmetric projection",
                (problem){turned(floating_grids(NULL, 4, 2), SYMMETRIC_VALUES),
                          OPTIONS(.projects = 1), -1, .zero = 2});
    try_problem("complex LU", (problem){turned(singular_leaves(30), GENERAL_VALUES),
                                        OPTIONS(.ordering = COPPICE_ORDERING_NATURAL,
                                                .tile_size = 24, .subtree_bytes = 4096),
                                        .negative = -1});
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(regular_matrices), cmocka_unit_test(singular_matrices),
    cmocka_unit_test(unsymmetric_matrices), cmocka_unit_test(complex_matrices)};

const test_group indefinite_group = {"indefinite", tests, COUNT_OF(tests), NULL};
