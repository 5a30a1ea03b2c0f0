/* Mistakes in the calls that Cholesky did not have. The solver works after each. */
#include "tests/indefinite/groups.h"
#include "tests/indefinite/models.h"
#include "tests/indefinite/solved.h"

#include <math.h>
#include <stdlib.h>

#define INERTIA (&(coppice_inertia){.size = sizeof(coppice_inertia)})

static void an_unknown_method_is_refused(void **state)
{
    (void)state;
    coppice_matrix *matrix =
        create_matrix(shared_context(), &SYMMETRIC(2, {1, 0, 1}), &plain_style);
    for (int method = -1; method <= 99; method += 100) {
        coppice_solver *solver = NULL;
        EXPECT_REFUSED(
            coppice_solver_analyse(matrix, OPTIONS(.method = (coppice_method)method), &solver));
        assert_null(solver);
    }
    EXPECT_REFUSED(coppice_solver_analyse(matrix, NULL, NULL));
    coppice_matrix_free(matrix);
}

static void the_inertia_needs_a_factor_and_a_place(void **state)
{
    (void)state;
    entry_list a = SYMMETRIC(2, {1, 0, 1});
    factored system = solver_in(shared_context(), &a, &plain_style, NULL);
    EXPECT_REFUSED(coppice_solver_get_inertia(NULL, INERTIA));
    EXPECT_REFUSED(coppice_solver_get_inertia(system.cholesky, INERTIA));
    EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
    EXPECT_REFUSED(coppice_solver_get_inertia(system.cholesky, NULL));
    EXPECT_REFUSED(coppice_solver_get_inertia(system.cholesky, &(coppice_inertia){0}));
    EXPECT_REFUSED(coppice_solver_get_inertia(system.cholesky, job_rank() == 0 ? NULL : INERTIA));
    EXPECT_NEAR(expect_inertia(&system, 1, 0), 0, 1e-15);
    free_factored(&system);
}

static void the_basis_must_fit_the_null_space(void **state)
{
    (void)state;
    entry_list a = floating_grids(NULL, 3, 2);
    factored system = solver_in(shared_context(), &a, &plain_style, NULL);
    coppice_vector *fitting = create_vector(system.context, a.rows, 2, NULL);
    EXPECT_REFUSED(coppice_solver_get_null_space(NULL, fitting));
    EXPECT_REFUSED(coppice_solver_get_null_space(system.cholesky, fitting));
    EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
    EXPECT_REFUSED(coppice_solver_get_null_space(system.cholesky, NULL));
    const int shapes[][2] = {{a.rows, 1}, {a.rows, 3}, {a.rows + 1, 2}};
    for (size_t k = 0; k < COUNT_OF(shapes); k++) {
        coppice_vector *unfit = create_vector(system.context, shapes[k][0], shapes[k][1], NULL);
        EXPECT_REFUSED(coppice_solver_get_null_space(system.cholesky, unfit));
        coppice_vector_free(unfit);
    }
    free(null_space_of(&system, &a, 2));
    a.entries[0].value += 1;
    a.entries[a.rows - 1].value -= 9;
    EXPECT_OK(refactor(&system, &a));
    EXPECT_REFUSED(coppice_solver_get_null_space(system.cholesky, fitting));
    expect_solves_in_range(&system, &a, 1);
    coppice_vector_free(fitting);
    free_factored(&system);
    free_entries(&a);
}

static void numbers_that_are_not_finite_are_refused(void **state)
{
    (void)state;
    entry_list matrices[] = {saddle_point(&(dice){1}, 10, 1, 0), floating_grids(NULL, 4, 1)};
    for (int k = 0; k < 4; k++) {
        entry_list *a = &matrices[k / 2];
        describe_case("matrix %d, projects %d", k / 2, k % 2);
        factored system = solver_of(a, OPTIONS(.method = COPPICE_METHOD_LDLT, .projects = k % 2));
        double *b = load_in_range(a, 2);
        for (int in_graph = 0; in_graph < 2; in_graph++) {
            b[a->rows + 3] = in_graph ? INFINITY : NAN;
            EXPECT_STATUS(try_solve(&system, (solve_request){2, .in_graph = in_graph}, b, b),
                          COPPICE_NOT_FINITE);
        }
        double kept = a->entries[5].value;
        a->entries[5].value = NAN;
        EXPECT_STATUS(refactor(&system, a), COPPICE_NOT_FINITE);
        a->entries[5].value = kept;
        EXPECT_OK(refactor(&system, a));
        expect_solves_in_range(&system, a, 1);
        free(b);
        free_factored(&system);
    }
    free_entries(&matrices[0]);
    free_entries(&matrices[1]);
}

static void an_empty_matrix_has_no_eigenvalues(void **state)
{
    (void)state;
    entry_list a = empty_symmetric(0);
    for (coppice_method method = COPPICE_METHOD_AUTO; method <= COPPICE_METHOD_LDLT; method++) {
        factored system = solver_of(&a, OPTIONS(.method = method));
        EXPECT_NEAR(expect_inertia(&system, 0, 0), 0, 0);
        free(solution_of(&system, (double[]){0}, 1, true));
        free_factored(&system);
    }
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(an_unknown_method_is_refused),
    cmocka_unit_test(the_inertia_needs_a_factor_and_a_place),
    cmocka_unit_test(the_basis_must_fit_the_null_space),
    cmocka_unit_test(numbers_that_are_not_finite_are_refused),
    cmocka_unit_test(an_empty_matrix_has_no_eigenvalues),
};

const test_group bad_arguments_group = {"bad_arguments", tests, COUNT_OF(tests), NULL};
