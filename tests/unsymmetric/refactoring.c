/* New values under one analysis, and values that need another. */
#include "tests/indefinite/scaling.h"
#include "tests/unsymmetric/groups.h"
#include "tests/unsymmetric/models.h"

#include <math.h>
#include <stdlib.h>

/* Row i becomes row i + 1, so that the large entries leave the diagonal. */
static entry_list rotated_grid(int side, double drift)
{
    entry_list a = drifting_grids(side, 1, drift, 1);
    for (entry *e = a.entries; e < a.entries + a.count; e++) {
        e->row = (e->row + 1) % a.rows;
    }
    return a;
}

static void replace_matrix(factored *system, const entry_list *a)
{
    coppice_matrix_free(system->matrix);
    system->matrix = create_matrix(system->context, a, &system->style);
}

static void a_pattern_is_analysed_without_values(void **state)
{
    (void)state;
    for (int k = 0; k < 4; k++) {
        coppice_method method = k % 2 == 0 ? COPPICE_METHOD_AUTO : COPPICE_METHOD_LU;
        describe_case("method %d, %s pattern", method, k < 2 ? "symmetric" : "unsymmetric");
        entry_list a = k < 2 ? drifting_grids(12, 1, 0.5, 1) : rotated_grid(12, 0.5);
        factored system = {.context = shared_context(), .style = plain_style};
        matrix_input input = make_input(&a, &plain_style);
        input.sparse.values = NULL;
        EXPECT_OK(create_from_input(system.context, &input, &system.matrix));
        EXPECT_OK(coppice_solver_analyse(system.matrix, OPTIONS(SMALL_PIECES, .method = method),
                                         &system.cholesky));
        EXPECT_REFUSED(coppice_solver_factor(system.cholesky, system.matrix));
        EXPECT_OK(refactor(&system, &a));
        expect_dense_answers(&system, &a);
        EXPECT_METHOD(&system, COPPICE_METHOD_LU);
        free_input(&input);
        free_factored(&system);
        free_entries(&a);
    }
}

/* The second part lacks entries that the analysis has matched. */
static void a_later_matrix_may_have_fewer_entries(void **state)
{
    (void)state;
    entry_list whole = drifting_grids(12, 1, 0.25, 1);
    dice random = {(uint64_t)test_run()->first_seed};
    factored system = solver_of(&whole, OPTIONS(SMALL_PIECES));
    for (int lacks_diagonal = 0; lacks_diagonal < 2; lacks_diagonal++) {
        describe_case("%s the diagonal", lacks_diagonal ? "without" : "with");
        entry_list part = {.rows = whole.rows, .columns = whole.rows};
        for (const entry *e = whole.entries; e < whole.entries + whole.count; e++) {
            int partner = e->row ^ lacks_diagonal;
            if (e->column == partner || (e->row != e->column && draw_one_in(&random, 2))) {
                add_entry(&part, e->row, e->column, e->column == partner ? 6 : e->value);
            }
        }
        replace_matrix(&system, &part);
        EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
        expect_dense_answers(&system, &part);
        free_entries(&part);
    }
    describe_case("the whole again");
    replace_matrix(&system, &whole);
    EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
    expect_dense_answers(&system, &whole);
    free_factored(&system);
    free_entries(&whole);
}

/* The plan has room for the mirror image of each entry, but the pattern has not. */
static void an_entry_outside_the_pattern_is_refused(void **state)
{
    (void)state;
    entry_list a = UNSYMMETRIC(3, {0, 0, 4}, {1, 1, 4}, {2, 2, 4}, {0, 1, 1}, {1, 2, 1}, {2, 0, 1});
    entry_list transpose = transpose_of(&a);
    factored system = solver_of(&a, NULL);
    replace_matrix(&system, &transpose);
    EXPECT_REFUSED(coppice_solver_factor(system.cholesky, system.matrix));
    replace_matrix(&system, &a);
    EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
    expect_dense_answers(&system, &a);
    free_factored(&system);
    free_entries(&transpose);
}

/* They leave the best matching as it is. */
static void new_scales_keep_the_analysis(void **state)
{
    (void)state;
    dice random = {(uint64_t)test_run()->first_seed};
    entry_list plain = rotated_grid(20, 0.5);
    factored system = solver_of(&plain, OPTIONS(SMALL_PIECES));
    double unscaled = expect_determinant(&system, -1, 0);
    for (int decades = 3; decades <= 12; decades += 3) {
        describe_case("scales of 1e+-%d", decades);
        entry_list a = copy_entries(&plain);
        scaling scales = draw_scaling(&random, &a, decades);
        apply_scaling(&a, scales);
        double expected = unscaled;
        for (int i = 0; i < a.rows; i++) {
            expected += log(scales.rows[i]) + log(scales.columns[i]);
        }
        EXPECT_OK(refactor(&system, &a));
        expect_solves_both_ways(&system, &a, 1);
        EXPECT_NEAR(expect_determinant(&system, -1, 0), expected, 1e-8);
        assert_true(decades > 3 || info_of(&system).analyses == 1);
        free_scaling(&scales);
        free_entries(&a);
    }
    free_factored(&system);
    free_entries(&plain);
}

static void a_graph_perturbs_no_pivot_for_its_scale(void **state)
{
    (void)state;
    entry_list plain = drifting_grids(7, 1, 0.5, 1);
    for (int seed = 0; seed < 4; seed++) {
        describe_case("seed %d", seed);
        dice random = {(uint64_t)seed};
        factored system = solver_of(&plain, NULL);
        entry_list a = copy_entries(&plain);
        scaling scales = draw_scaling(&random, &a, 30);
        apply_scaling(&a, scales);
        EXPECT_OK(replace_values(system.matrix, &a, &system.style));
        double x[49];
        /* The plain rows sum to 1. */
        solve_request how = {1, .in_graph = true, .factors_first = true};
        coppice_status status = try_solve(&system, how, scales.rows, x);
        /* Such a contrast could be a tie's, which only a second attempt waits to test. */
        EXPECT_OK(status == COPPICE_SINGULAR ? try_solve(&system, how, scales.rows, x) : status);
        EXPECT_NEAR(info_of(&system).analyses, 1, 0);
        for (int i = 0; i < a.rows; i++) {
            EXPECT_NEAR(x[i] * scales.columns[i], 1, 1e-10);
        }
        free_scaling(&scales);
        free_factored(&system);
        free_entries(&a);
    }
    free_entries(&plain);
}

/* The diagonal fades, while each row's tie to its partner stays strong. */
static entry_list fading_grid(int side, double fade)
{
    entry_list a = drifting_grids(side, 1, 0.25, 1);
    for (entry *e = a.entries; e < a.entries + a.count; e++) {
        e->value *= e->column == (e->row ^ 1) ? 1 : fade;
    }
    return a;
}

static void values_change_by_many_orders(void **state)
{
    (void)state;
    static const double fades[] = {1, 1e-3, 1e-8, 1e-14, 0, 1e8, 1};
    factored system = {0};
    for (size_t k = 0; k < COUNT_OF(fades); k++) {
        describe_case("a fade of %g", fades[k]);
        entry_list a = fading_grid(12, fades[k]);
        if (k == 0) {
            system = solver_of(&a, OPTIONS(SMALL_PIECES));
        }
        EXPECT_OK(refactor(&system, &a));
        expect_dense_answers(&system, &a);
        free_entries(&a);
    }
    free_factored(&system);
}

/* Each row's strong tie moves from the diagonal to a distant column, which few share a front with.
 * The new plan is made after the matrix has gone, and then serves on. */
static void values_that_the_plan_does_not_suit_get_a_new_one(void **state)
{
    (void)state;
    enum { N = 3000 };
    dice random = {(uint64_t)test_run()->first_seed};
    entry_list first = {.rows = N, .columns = N};
    entry_list later = first;
    for (int i = 0; i < N; i++) {
        double value = draw_between(&random, 1, 2);
        add_entry(&first, i, i, 4 * value);
        add_entry(&later, i, i, 0);
        add_entry(&first, i, (i + 55) % N, 1);
        add_entry(&later, i, (i + 55) % N, 4 * value);
        add_entry(&first, i, (i + 1) % N, -1);
        add_entry(&later, i, (i + 1) % N, -1);
    }
    factored fresh = solver_of(&later, NULL);
    coppice_inertia expected = inertia_of(&fresh);
    for (int in_graph = 0; in_graph < 2; in_graph++) {
        describe_case("factored %s a graph", in_graph ? "in" : "outside");
        factored system = solver_of(&first, NULL);
        EXPECT_OK(in_graph ? coppice_begin(system.context) : COPPICE_OK);
        EXPECT_OK(refactor(&system, &later));
        EXPECT_OK(in_graph ? coppice_end(system.context) : COPPICE_OK);
        replace_matrix(&system, &first);
        expect_solves_both_ways(&system, &later, 2);
        EXPECT_NEAR(expect_determinant(&system, expected.determinant_sign, 0),
                    expected.log_determinant, 1e-8);
        EXPECT_NEAR(info_of(&system).analyses, 2, 0);
        replace_matrix(&system, &later);
        EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
        expect_solves_both_ways(&system, &later, 1);
        EXPECT_NEAR(info_of(&system).analyses, 2, 0);
        free_factored(&system);
    }
    free_factored(&fresh);
    free_entries(&later);
    free_entries(&first);
}

/* One pattern is in turn dominant, singular, in need of pivots, and dominant again. */
static void nothing_is_left_of_the_factor_before(void **state)
{
    (void)state;
    static const double shifts[] = {1, 0, -1.1, -3.9, 0, -9, 2};
    factored system = {0};
    for (size_t k = 0; k < COUNT_OF(shifts); k++) {
        describe_case("shift %zu, of %g", k, shifts[k]);
        entry_list a = drifting_grids(9, 1, 0.125, shifts[k]);
        if (k == 0) {
            system = solver_of(&a, OPTIONS(SMALL_PIECES));
        }
        EXPECT_OK(refactor(&system, &a));
        if (shifts[k] == 0) {
            expect_solves_both_ways(&system, &a, 2);
            expect_determinant(&system, 0, 1);
        } else {
            expect_dense_answers(&system, &a);
        }
        free_entries(&a);
    }
    free_factored(&system);
}

/* A transposed solve too refines against the values that were factored. */
static void solves_outlast_the_values(void **state)
{
    (void)state;
    entry_list a = rotated_grid(8, 0.5);
    entry_list other = rotated_grid(8, -0.25);
    for (int is_freed = 0; is_freed < 2; is_freed++) {
        describe_case("the matrix %s", is_freed ? "is freed" : "has new values");
        factored system = solver_of(&a, NULL);
        EXPECT_OK(replace_values(system.matrix, &other, &system.style));
        if (is_freed) {
            coppice_matrix_free(system.matrix);
            system.matrix = NULL;
        }
        expect_dense_answers(&system, &a);
        free_factored(&system);
    }
    free_entries(&other);
    free_entries(&a);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(a_pattern_is_analysed_without_values),
    cmocka_unit_test(a_later_matrix_may_have_fewer_entries),
    cmocka_unit_test(an_entry_outside_the_pattern_is_refused),
    cmocka_unit_test(new_scales_keep_the_analysis),
    cmocka_unit_test(values_change_by_many_orders),
    cmocka_unit_test(a_graph_perturbs_no_pivot_for_its_scale),
    cmocka_unit_test(values_that_the_plan_does_not_suit_get_a_new_one),
    cmocka_unit_test(nothing_is_left_of_the_factor_before),
    cmocka_unit_test(solves_outlast_the_values),
};

const test_group refactoring_group = {"refactoring", tests, COUNT_OF(tests), NULL};
