/* Rows and columns whose sizes differ by far more than a double has digits. */
#include "tests/indefinite/draft.h"
#include "tests/indefinite/groups.h"
#include "tests/indefinite/scaling.h"
#include "tests/unsymmetric/models.h"

#include <math.h>
#include <stdlib.h>

enum { HALF = 24, ORDER = 2 * HALF, SIDES = 2 };

/* [0 B^T; B 0] for a triangular B. It is well-conditioned, and its equilibration is far from
 * unique. */
static entry_list reducible(dice *random)
{
    draft a = start_draft(random, ORDER, true);
    for (int i = 0; i < HALF; i++) {
        for (int k = 0; k < 2 && i > 0; k++) {
            *at(&a, HALF + i, draw_below(random, i)) = draw_signed(random);
        }
        *at(&a, HALF + i, i) = 4 * draw_signed(random);
    }
    return finish_draft(&a);
}

static void expect_every_unknown(entry_list a, dice *random, solve_request how)
{
    scaling drawn = draw_scaling(random, &a, 40);
    apply_scaling(&a, drawn);
    double expected[ORDER * SIDES];
    double x[ORDER * SIDES];
    for (int e = 0; e < ORDER * SIDES; e++) {
        expected[e] = draw_signed(random) / drawn.columns[e % ORDER];
    }
    double *b = product_of(&a, expected, SIDES);
    factored system = solver_of(&a, a.symmetric ? NULL : LU);
    EXPECT_OK(try_solve(&system, how, b, x));
    for (int e = 0; e < ORDER * SIDES; e++) {
        EXPECT_NEAR(x[e] / expected[e], 1, 1e-12);
    }
    free_factored(&system);
    free(b);
    free_scaling(&drawn);
    free_entries(&a);
}

static void small_unknowns_keep_their_digits(void **state)
{
    (void)state;
    for (int draw = 0; draw < test_run()->draws; draw++) {
        dice random = {(uint64_t)test_run()->first_seed + draw};
        describe_case("seed %d", test_run()->first_seed + draw);
        solve_request how = {SIDES, .in_place = draw % 4 > 1, .in_graph = draw % 2 == 1};
        entry_list a = reducible(&random);
        expect_every_unknown(general_form(&a), &random, how);
        expect_every_unknown(a, &random, how);
    }
}

/* No scaling shows that the two loads are in unlike units. */
static void a_pair_with_a_zero_diagonal_keeps_its_small_unknown(void **state)
{
    (void)state;
    entry_list a = SYMMETRIC(2, {1, 0, 0.7});
    factored system = solver_of(&a, NULL);
    for (int digits = 0; digits <= 60; digits += 3) {
        describe_case("a load of 1e-%d", digits);
        double b[2] = {0.3, pow(10, -digits)};
        double *x = solution_of(&system, b, 1, false);
        EXPECT_NEAR(0.7 * x[0] / b[1], 1, 1e-14);
        EXPECT_NEAR(0.7 * x[1] / b[0], 1, 1e-14);
        free(x);
    }
    free_factored(&system);
}

/* Its two steps reach less far. */
static void such_a_pair_keeps_it_in_a_task_graph(void **state)
{
    (void)state;
    dice random = {1};
    for (int digits = 0; digits < 120; digits++) {
        describe_case("a load of 1e-%g", digits / 4.0);
        double value = draw_signed(&random);
        entry_list a = SYMMETRIC(2, {1, 0, value});
        factored system = solver_of(&a, NULL);
        double b[2] = {draw_signed(&random), pow(10, -digits / 4.0)};
        double x[2];
        EXPECT_OK(try_solve(&system, (solve_request){1, .in_graph = true}, b, x));
        EXPECT_NEAR(value * x[0] / b[1], 1, 1e-14);
        EXPECT_NEAR(value * x[1] / b[0], 1, 1e-14);
        free_factored(&system);
    }
}

/* [0 B^T; B 0], where B has singular blocks along its diagonal. The entries that link them restore
 * all of its rank but one, though no matching takes them. */
static entry_list linked_singular_blocks(int blocks)
{
    int half = 2 * blocks;
    entry_list a = empty_symmetric(2 * half);
    for (int i = 0; i < half; i++) {
        if (i % 2 == 0 && i > 0) {
            add_entry(&a, half + i, i - 1, 1);
        }
        add_entry(&a, half + i, i - i % 2, 1);
        add_entry(&a, half + i, i - i % 2 + 1, 1);
    }
    return a;
}

static void the_rank_does_not_depend_on_the_units(void **state)
{
    (void)state;
    for (int draw = 0; draw < 4 * test_run()->draws; draw++) {
        dice random = {(uint64_t)test_run()->first_seed + draw};
        describe_case("seed %d", test_run()->first_seed + draw);
        entry_list a = linked_singular_blocks(3);
        scaling drawn = draw_scaling(&random, &a, 16);
        apply_scaling(&a, drawn);
        factored system = solver_in(shared_context(), &a, &plain_style, draw % 4 > 0 ? LU : NULL);
        coppice_status status = refactor(&system, &a);
        /* The rows may differ by over 1e40. */
        if (status != COPPICE_LIMIT_EXCEEDED) {
            EXPECT_OK(status);
            EXPECT_NEAR(inertia_of(&system).zero, 2, 0);
        }
        free_factored(&system);
        free_scaling(&drawn);
        free_entries(&a);
    }
}

/* As the Jacobian of a trace species has. */
static void a_tiny_row_solves(void **state)
{
    (void)state;
    entry_list a = UNSYMMETRIC(2, {0, 0, 2}, {0, 1, 1}, {1, 0, 1e-250}, {1, 1, 3e-250});
    factored system = solver_of(&a, NULL);
    double *x = solution_of(&system, (double[]){4, 7e-250}, 1, false);
    EXPECT_NEAR(x[0], 1, 1e-14);
    EXPECT_NEAR(x[1], 2, 1e-14);
    EXPECT_NEAR(expect_determinant(&system, 1, 0), log(5e-250), 1e-12);
    free(x);
    free_factored(&system);
}

static entry_list with_equal_rows(double diagonal, double beside)
{
    return copy_entries(&UNSYMMETRIC(4, {0, 0, diagonal}, {0, 1, beside}, {1, 0, 2}, {1, 1, 1},
                                     {2, 1, 4}, {2, 2, 1}, {2, 3, 3}, {3, 1, 4}, {3, 2, 1},
                                     {3, 3, 3}, {1, 2, 5}));
}

static void the_rank_is_told_only_within_the_limit(void **state)
{
    (void)state;
    entry_list penalty = with_equal_rows(1e300, 1);
    entry_list wild = with_equal_rows(1, 1e90);
    factored system = solver_of(&penalty, LU);
    expect_determinant(&system, 0, 1);
    free_factored(&system);
    system = solver_in(shared_context(), &wild, &plain_style, LU);
    EXPECT_STATUS(refactor(&system, &wild), COPPICE_LIMIT_EXCEEDED);
    EXPECT_OK(refactor(&system, &penalty));
    expect_determinant(&system, 0, 1);
    free_factored(&system);
    free_entries(&wild);
    free_entries(&penalty);
}

static void scales_beyond_a_double_are_refused(void **state)
{
    (void)state;
    entry_list a = UNSYMMETRIC(2, {0, 1, 1e250}, {1, 0, 1e-250});
    coppice_matrix *matrix = create_matrix(shared_context(), &a, &plain_style);
    coppice_solver *solver = NULL;
    EXPECT_STATUS(coppice_solver_analyse(matrix, LU, &solver), COPPICE_LIMIT_EXCEEDED);
    assert_null(solver);
    coppice_matrix_free(matrix);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(small_unknowns_keep_their_digits),
    cmocka_unit_test(a_pair_with_a_zero_diagonal_keeps_its_small_unknown),
    cmocka_unit_test(such_a_pair_keeps_it_in_a_task_graph),
    cmocka_unit_test(the_rank_does_not_depend_on_the_units),
    cmocka_unit_test(a_tiny_row_solves),
    cmocka_unit_test(the_rank_is_told_only_within_the_limit),
    cmocka_unit_test(scales_beyond_a_double_are_refused),
};

const test_group wide_scales_group = {"wide_scales", tests, COUNT_OF(tests), NULL};
