/* Mistakes in the calls, and the smallest matrices. The solver works after each. */
#include "tests/unsymmetric/groups.h"
#include "tests/unsymmetric/models.h"

#include <math.h>
#include <stdlib.h>

static void a_transposed_solve_needs_a_factor_and_fitting_vectors(void **state)
{
    (void)state;
    entry_list a = drifting_grids(3, 1, 0.5, 1);
    factored system = solver_in(shared_context(), &a, &plain_style, NULL);
    coppice_vector *b = create_vector(system.context, a.rows, 2, NULL);
    EXPECT_REFUSED(coppice_solver_solve_transposed(NULL, b, b));
    EXPECT_STATUS(coppice_solver_solve_transposed(system.cholesky, b, b), COPPICE_NOT_FACTORED);
    EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
    EXPECT_REFUSED(coppice_solver_solve_transposed(system.cholesky, NULL, b));
    EXPECT_REFUSED(coppice_solver_solve_transposed(system.cholesky, b, NULL));
    for (int k = 0; k < 2; k++) {
        coppice_vector *unfit = create_vector(system.context, a.rows + k, 1 + k, NULL);
        EXPECT_REFUSED(coppice_solver_solve_transposed(system.cholesky, b, unfit));
        EXPECT_REFUSED(coppice_solver_solve_transposed(system.cholesky, unfit, b));
        coppice_vector_free(unfit);
    }
    expect_dense_answers(&system, &a);
    coppice_vector_free(b);
    free_factored(&system);
    free_entries(&a);
}

static void lu_needs_a_square_matrix(void **state)
{
    (void)state;
    entry_list a = UNSYMMETRIC(2, {0, 0, 1}, {0, 1, 2}, {1, 0, 3}, {1, 2, 4});
    a.columns = 3;
    factored system = {.matrix = create_matrix(shared_context(), &a, &plain_style)};
    EXPECT_STATUS(coppice_solver_analyse(system.matrix, LU, &system.cholesky), COPPICE_NOT_SQUARE);
    free_factored(&system);
}

static void values_that_are_not_finite_are_refused(void **state)
{
    (void)state;
    entry_list a = drifting_grids(4, 1, 0.5, 1);
    entry_list spoiled = copy_entries(&a);
    factored system = solver_of(&a, NULL);
    /* On the diagonal, below it and above it. */
    for (int k = 0; k < 3; k++) {
        entry *chosen = &spoiled.entries[a.rows - 1 + k];
        describe_case("entry (%d, %d), from 0", chosen->row, chosen->column);
        chosen->value = k == 1 ? INFINITY : NAN;
        EXPECT_STATUS(refactor(&system, &spoiled), COPPICE_NOT_FINITE);
        EXPECT_NAMED(chosen->row + 1);
        EXPECT_NAMED(chosen->column + 1);
        coppice_solver *other = NULL;
        EXPECT_STATUS(coppice_solver_analyse(system.matrix, k == 0 ? NULL : LU, &other),
                      COPPICE_NOT_FINITE);
        chosen->value = a.entries[a.rows - 1 + k].value;
        EXPECT_OK(refactor(&system, &a));
        expect_dense_answers(&system, &a);
    }
    free_factored(&system);
    free_entries(&spoiled);
    free_entries(&a);
}

static void loads_that_are_not_finite_are_refused(void **state)
{
    (void)state;
    for (int shift = 0; shift < 2; shift++) {
        entry_list a = drifting_grids(4, 1, 0.5, shift);
        factored system = solver_of(&a, NULL);
        double *b = job_allocate(2L * a.rows, sizeof *b);
        for (int k = 0; k < 4; k++) {
            describe_case("a shift of %d, solve %d", shift, k);
            b[a.rows + 3] = k % 3 == 0 ? INFINITY : NAN;
            solve_request how = {2, .in_graph = k % 2 == 1, .is_transposed = k >= 2};
            EXPECT_STATUS(try_solve(&system, how, b, b), COPPICE_NOT_FINITE);
        }
        expect_solves_both_ways(&system, &a, 1);
        free(b);
        free_factored(&system);
        free_entries(&a);
    }
}

static void the_smallest_matrices_are_solved(void **state)
{
    (void)state;
    factored system = solver_of(&(entry_list){0}, LU);
    EXPECT_NEAR(expect_determinant(&system, 1, 0), 0, 0);
    for (int is_transposed = 0; is_transposed < 2; is_transposed++) {
        EXPECT_OK(try_solve(&system, (solve_request){1, .is_transposed = is_transposed},
                            (double[]){0}, (double[]){0}));
    }
    free_factored(&system);

    entry_list matrices[] = {UNSYMMETRIC(1, {0, 0, -3}), UNSYMMETRIC(1, {0, 0, 1e-200}),
                             UNSYMMETRIC(2, {0, 1, 2}, {1, 0, 3}),
                             UNSYMMETRIC(2, {0, 1, 1e150}, {1, 0, -1e-150}),
                             UNSYMMETRIC(3, {0, 1, 2}, {1, 2, 3}, {2, 0, -4})};
    for (size_t k = 0; k < COUNT_OF(matrices); k++) {
        describe_case("matrix %zu", k);
        system = solver_of(&matrices[k], LU);
        expect_dense_answers(&system, &matrices[k]);
        free_factored(&system);
    }

    describe_case("a single zero");
    system = solver_of(&UNSYMMETRIC(1, {0, 0, 0}), LU);
    expect_determinant(&system, 0, 1);
    EXPECT_STATUS(try_solve(&system, (solve_request){.sides = 1}, (double[]){1}, (double[]){0}),
                  COPPICE_SINGULAR);
    free_factored(&system);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(a_transposed_solve_needs_a_factor_and_fitting_vectors),
    cmocka_unit_test(lu_needs_a_square_matrix),
    cmocka_unit_test(values_that_are_not_finite_are_refused),
    cmocka_unit_test(loads_that_are_not_finite_are_refused),
    cmocka_unit_test(the_smallest_matrices_are_solved),
};

const test_group bad_arguments_group = {"bad_arguments", tests, COUNT_OF(tests), NULL};
