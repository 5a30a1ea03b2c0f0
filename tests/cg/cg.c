/* What only conjugate gradients do. */
#include "tests/cg/runs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void drawn_matrices_are_solved(void **state)
{
    (void)state;
    for (int draw = 0; draw < test_run()->draws; draw++) {
        dice random = {(uint64_t)(test_run()->first_seed + draw)};
        entry_list a = draw_spd(&random, (shape)(draw % SHAPES), 1 + draw * 37 % 200);
        input_style style = draw_style(&random);
        int sides = a.rows < 40 ? 34 : 1;
        describe_case("draw %d, %s", draw, style_text(&style));
        double *b = wavy_values(a.rows * sides);
        outcome got =
            run_method(shared_context(), &a, &style, b, NULL, sides, ITERATING(.tolerance = 1e-9));
        EXPECT_OK(got.status);
        double residual = worst_residual(&a, b, got.x, sides);
        EXPECT(residual <= 1.01e-9, "the residual is %g", residual);
        EXPECT_NEAR(got.result.residual, residual, 1e-11);
        EXPECT_NEAR(got.result.backward_error, backward_error_of(&a, b, got.x, sides), 1e-13);
        free(got.x);
        free(b);
        free_entries(&a);
    }
}

static void distinct_eigenvalues_bound_the_iterations(void **state)
{
    (void)state;
    entry_list diagonal = SYMMETRIC(3, {0, 0, 1}, {1, 1, 4}, {2, 2, 9});
    entry_list pair = SYMMETRIC(2, {0, 0, 4}, {1, 0, 2}, {1, 1, 3});
    outcome one = run_plainly(&diagonal, (double[]){1, 4, 9}, NULL);
    outcome two = run_plainly(&pair, (double[]){6, 5}, NULL);
    assert_int_equal(one.result.iterations, 1);
    assert_int_equal(two.result.iterations, 2);
    EXPECT_NEAR(one.x[2], 1, 1e-14);
    EXPECT_NEAR(two.x[1], 1, 1e-14);
    free(one.x);
    free(two.x);
}

static void expect_outcome(entry_list a, double *b, const coppice_gmres_options *options,
                           coppice_status expected)
{
    outcome got = run_plainly(&a, b, options);
    assert_int_equal(got.status, expected);
    assert_true(expected != COPPICE_OK || got.x[0] == 0);
    free(got.x);
}

static void what_has_no_answer_is_refused(void **state)
{
    (void)state;
    entry_list sound = SYMMETRIC(2, {0, 0, 4}, {1, 0, 2}, {1, 1, 3});
    double b[] = {1, -1};
    expect_outcome(SYMMETRIC(2, {0, 0, 1}, {1, 0, 2}, {1, 1, 1}), b, NULL,
                   COPPICE_NOT_POSITIVE_DEFINITE);
    assert_non_null(strstr(coppice_last_message(), "residual"));
    expect_outcome(SYMMETRIC(2, {0, 0, 1}), b, NULL, COPPICE_NOT_POSITIVE_DEFINITE);
    expect_outcome(SYMMETRIC(2, {0, 0, 1}, {1, 1, -1}), b, NULL, COPPICE_NOT_POSITIVE_DEFINITE);
    expect_outcome(SYMMETRIC(2, {0, 0, 1}, {1, 1, NAN}), b, NULL, COPPICE_NOT_FINITE);
    expect_outcome(sound, (double[]){1, NAN}, NULL, COPPICE_NOT_FINITE);
    expect_outcome(sound, b, ITERATING(.tolerance = -1), COPPICE_INVALID_ARGUMENT);
    expect_outcome(sound, (double[]){0, 0}, NULL, COPPICE_OK);

    entry_list a = generated_spd("poisson2d:12");
    double *wavy = wavy_values(a.rows);
    expect_outcome(a, wavy, ITERATING(.tolerance = 1e-20), COPPICE_NO_CONVERGENCE);
    assert_non_null(strstr(coppice_last_message(), "rounding"));
    free(wavy);
    free_entries(&a);
}

static void lu_of_a_definite_matrix_preconditions(void **state)
{
    (void)state;
    entry_list a = SYMMETRIC(2, {0, 0, 1}, {1, 0, 2}, {1, 1, 5});
    factored help = factored_by(&a, OPTIONS(.method = COPPICE_METHOD_LU));
    assert_int_equal(
        expect_convergence(&a, (double[]){1, 1}, ITERATING(.preconditioner = help.cholesky)), 1);
    free_factored(&help);
}

static void an_unsymmetric_matrix_is_sent_to_gmres(void **state)
{
    (void)state;
    entry_list a = blown(&SYMMETRIC(2, {0, 0, 4}, {1, 0, 2}, {1, 1, 3}), 0.5);
    expect_failure(&a, (double[]){1, 1}, NULL, COPPICE_NOT_SYMMETRIC, "GMRES");
    free_entries(&a);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(drawn_matrices_are_solved),
    cmocka_unit_test(distinct_eigenvalues_bound_the_iterations),
    cmocka_unit_test(what_has_no_answer_is_refused),
    cmocka_unit_test(lu_of_a_definite_matrix_preconditions),
    cmocka_unit_test(an_unsymmetric_matrix_is_sent_to_gmres)};

const test_group cg_group = {"cg", tests, COUNT_OF(tests), use_cg};
