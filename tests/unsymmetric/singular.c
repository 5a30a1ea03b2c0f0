/* Singular patterns, and singular values whose null space is known. */
#include "tests/indefinite/spectrum.h"
#include "tests/unsymmetric/groups.h"
#include "tests/unsymmetric/models.h"

#include <math.h>
#include <stdlib.h>

/* Rows 31 and 47, from 1. No other figure of a message is one of those. */
enum { N = 64, LOW = 30, HIGH = 46 };

typedef enum defect { EMPTY_ROW, EMPTY_COLUMN, TWO_ROWS_IN_ONE_COLUMN, DEFECTS } defect;

static entry_list defective_grid(defect kind)
{
    entry_list whole = drifting_grids(8, 1, 0.5, 1);
    entry_list a = {.rows = N, .columns = N};
    for (const entry *e = whole.entries; e < whole.entries + whole.count; e++) {
        bool is_left_out = kind == EMPTY_COLUMN
                               ? e->column == HIGH
                               : e->row == HIGH || (kind != EMPTY_ROW && e->row == LOW);
        if (!is_left_out) {
            add_entry(&a, e->row, e->column, e->value);
        }
    }
    if (kind == TWO_ROWS_IN_ONE_COLUMN) {
        add_entry(&a, LOW, 9, 1);
        add_entry(&a, HIGH, 9, 2);
    }
    free_entries(&whole);
    return a;
}

/* An empty column leaves any row over. */
static void a_singular_pattern_names_a_row(void **state)
{
    (void)state;
    for (int k = 0; k < 3 * DEFECTS; k++) {
        defect kind = (defect)(k / 3);
        describe_case("defect %d, %s", kind,
                      (const char *[]){"auto", "LU", "LU without values"}[k % 3]);
        entry_list a = defective_grid(kind);
        matrix_input input = make_input(&a, &plain_style);
        input.sparse.values = k % 3 == 2 ? NULL : input.sparse.values;
        factored system = {0};
        EXPECT_OK(create_from_input(shared_context(), &input, &system.matrix));
        coppice_method method = k % 3 == 0 ? COPPICE_METHOD_AUTO : COPPICE_METHOD_LU;
        EXPECT_STATUS(
            coppice_solver_analyse(system.matrix, OPTIONS(.method = method), &system.cholesky),
            COPPICE_SINGULAR);
        assert_null(system.cholesky);
        EXPECT(kind == EMPTY_COLUMN || message_names(HIGH + 1) ||
                   (kind == TWO_ROWS_IN_ONE_COLUMN && message_names(LOW + 1)),
               "\"%s\" does not name the row", coppice_last_message());
        free_factored(&system);
        free_input(&input);
        free_entries(&a);
    }
}

/* The zeros are entries, and may get values later. */
static void a_row_of_zeros_is_analysed(void **state)
{
    (void)state;
    entry_list later = drifting_grids(8, 1, 0.5, 1);
    entry_list a = copy_entries(&later);
    for (entry *e = a.entries; e < a.entries + a.count; e++) {
        e->value *= e->row != HIGH;
    }
    factored system = solver_of(&a, NULL);
    expect_solves_both_ways(&system, &a, 1);
    expect_determinant(&system, 0, 1);
    double b[N] = {[HIGH] = 1};
    EXPECT_STATUS(try_solve(&system, (solve_request){.sides = 1}, b, b), COPPICE_SINGULAR);
    EXPECT_OK(refactor(&system, &later));
    expect_dense_answers(&system, &later);
    free_factored(&system);
    free_entries(&a);
    free_entries(&later);
}

/* A has the constant for a null vector on each grid, and A^T one that fades along the drift. */
static void check_floating_grids(int side, int count)
{
    describe_case("%d grids of side %d", count, side);
    entry_list a = drifting_grids(side, count, 0.125, 0);
    factored system = solver_of(&a, NULL);
    expect_solves_both_ways(&system, &a, 2);
    expect_determinant(&system, 0, count);
    assert_true(info_of(&system).perturbed_pivots >= count);
    double *basis = null_space_of(&system, &a, count);
    double *b = job_allocate(a.rows, sizeof *b);
    for (int i = 0; i < side * side; i++) {
        b[i] = 1;
    }
    for (int is_transposed = 0; is_transposed < 2; is_transposed++) {
        EXPECT_STATUS(try_solve(&system, (solve_request){1, .is_transposed = is_transposed}, b, b),
                      COPPICE_SINGULAR);
    }
    remove_parts(a.rows, b, basis, count);
    EXPECT_NEAR(sqrt(dot(a.rows, b, b)), 0, 1e-10);
    free(b);
    free(basis);
    free_factored(&system);
    free_entries(&a);
}

static void grids_with_no_fixed_node_always_solve(void **state)
{
    (void)state;
    int stride = (48 + test_run()->draws - 1) / test_run()->draws;
    for (int side = 2 + test_run()->first_seed % stride; side <= 40; side += stride) {
        check_floating_grids(side, 1);
    }
    check_floating_grids(5, 3);
    check_floating_grids(3, 130);
}

static void projection_gives_the_shortest_solution(void **state)
{
    (void)state;
    entry_list a[2] = {drifting_grids(6, 3, 0.25, 0)};
    a[1] = transpose_of(a);
    double *b = draw_values(&(dice){1}, a->rows);
    double *x = job_allocate(a->rows, sizeof *x);
    factored system = solver_in(shared_context(), a, &plain_style, OPTIONS(.projects = 1));
    for (int k = 0; k < 4; k++) {
        solve_request how = {1, .in_graph = k < 2, .factors_first = k % 2 == 0,
                             .is_transposed = k == 1 || k == 2};
        describe_case("solve %d", k);
        spectrum truth = spectrum_of(&a[how.is_transposed], NULL);
        double *expected = least_squares_solution(&truth, b);
        EXPECT_OK(try_solve(&system, how, b, x));
        for (int i = 0; i < a->rows; i++) {
            EXPECT_NEAR(x[i], expected[i], 1e-11);
        }
        free(expected);
        free_spectrum(&truth);
    }
    free_factored(&system);
    free(x);
    free(b);
    free_entries(&a[0]);
    free_entries(&a[1]);
}

/* With A^T it finds the stationary distribution of a Markov chain. */
static void inverse_iteration_finds_both_eigenvectors(void **state)
{
    (void)state;
    entry_list a[2] = {drifting_grids(8, 1, 0.25, 0)};
    a[1] = transpose_of(a);
    for (int k = 0; k < 4; k++) {
        solve_request how = {1, true, .in_graph = k % 2 == 1, .factors_first = true,
                             .is_transposed = k >= 2};
        describe_case("%s%s", k >= 2 ? "A^T" : "A", how.in_graph ? ", in a graph" : "");
        factored system =
            solver_in(shared_context(), a, &plain_style, OPTIONS(.allows_singular = 1));
        double *x = draw_values(&(dice){1}, N);
        double zeros[N] = {0};
        for (int step = 0; step < 3; step++, how.factors_first = false) {
            EXPECT_OK(try_solve(&system, how, x, x));
        }
        assert_true(dot(N, x, x) > 0);
        EXPECT_NEAR(backward_error_of(&a[how.is_transposed], zeros, x, 1), 0, NULL_ERROR);
        free(x);
        free_factored(&system);
    }
    free_entries(&a[0]);
    free_entries(&a[1]);
}

/* In a graph the first attempt may fail, but not pass off a huge x. */
static void a_load_outside_the_range_is_refused_in_a_graph(void **state)
{
    (void)state;
    entry_list a = drifting_grids(8, 1, 0.3, 0);
    for (int is_transposed = 0; is_transposed < 2; is_transposed++) {
        factored system = solver_in(shared_context(), &a, &plain_style, NULL);
        solve_request how = {1, .in_graph = true, .factors_first = true,
                             .is_transposed = is_transposed};
        double b[N] = {1};
        assert_int_not_equal(try_solve(&system, how, b, b), COPPICE_OK);
        EXPECT_STATUS(try_solve(&system, how, b, b), COPPICE_SINGULAR);
        free_factored(&system);
    }
    free_entries(&a);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(a_singular_pattern_names_a_row),
    cmocka_unit_test(a_row_of_zeros_is_analysed),
    cmocka_unit_test(grids_with_no_fixed_node_always_solve),
    cmocka_unit_test(projection_gives_the_shortest_solution),
    cmocka_unit_test(inverse_iteration_finds_both_eigenvectors),
    cmocka_unit_test(a_load_outside_the_range_is_refused_in_a_graph),
};

const test_group singular_group = {"singular", tests, COUNT_OF(tests), NULL};
