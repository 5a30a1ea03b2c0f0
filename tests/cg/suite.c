/* Conjugate gradients, on any number of ranks. */
#include "tests/cholesky/factored.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CG_OPTIONS(...) (&(coppice_cg_options){.size = sizeof(coppice_cg_options), __VA_ARGS__})

typedef struct outcome {
    coppice_status status;
    coppice_cg_result result;
    double *x; /* to free() */
} outcome;

static outcome run_cg(coppice_context *context, const entry_list *a, const input_style *style,
                      double *b, double *guess, int sides, const coppice_cg_options *options)
{
    coppice_matrix *matrix = create_matrix(context, a, style);
    coppice_vector *right = create_vector(context, a->rows, sides, b);
    coppice_vector *left = create_vector(context, a->rows, sides, guess);
    outcome got = {.result = {.size = sizeof got.result}};
    got.status = coppice_cg(matrix, right, left, options, &got.result);
    got.x = vector_values(left);
    coppice_vector_free(left);
    coppice_vector_free(right);
    coppice_matrix_free(matrix);
    return got;
}

static outcome run_plainly(const entry_list *a, double *b, const coppice_cg_options *options)
{
    return run_cg(shared_context(), a, &plain_style, b, NULL, 1, options);
}

static double *wavy_values(int count)
{
    double *values = job_allocate(count, sizeof *values);
    for (int i = 0; i < count; i++) {
        values[i] = 0.3 + sin(1.7 * i * i);
    }
    return values;
}

static double worst_residual(const entry_list *a, const double *b, const double *x, int sides)
{
    double *product = product_of(a, x, sides);
    double worst = 0;
    for (int64_t c = 0; c < sides; c++) {
        double squares = 0;
        double given = 0;
        for (int64_t i = c * a->rows; i < (c + 1) * a->rows; i++) {
            squares += (b[i] - product[i]) * (b[i] - product[i]);
            given += b[i] * b[i];
        }
        worst = sqrt(squares / given) <= worst ? worst : sqrt(squares / given);
    }
    free(product);
    return worst;
}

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
            run_cg(shared_context(), &a, &style, b, NULL, sides, CG_OPTIONS(.tolerance = 1e-9));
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

/* Large enough for several parts per rank. The context of cores alone is the reference. */
static void iterates_agree_with_those_of_cores(void **state)
{
    (void)state;
    entry_list a = generated_spd("poisson3d:42");
    draw_spd_values(&(dice){3}, &a);
    double *b = wavy_values(a.rows);
    const coppice_cg_options *options = CG_OPTIONS(.max_iterations = 9);
    outcome ours = run_plainly(&a, b, options);
    close_shared_context();
    coppice_context *cores = NULL;
    EXPECT_OK(job_create_context(
        &(coppice_context_options){.size = sizeof(coppice_context_options), .gpus = COPPICE_NONE},
        &cores));
    outcome theirs = run_cg(cores, &a, &plain_style, b, NULL, 1, options);
    coppice_context_free(cores);
    assert_int_equal(ours.status, COPPICE_NO_CONVERGENCE);
    assert_int_equal(ours.result.iterations, 9);
    EXPECT_NEAR(ours.result.residual, worst_residual(&a, b, ours.x, 1), 1e-12);
    for (int i = 0; i < a.rows; i++) {
        EXPECT_NEAR(ours.x[i], theirs.x[i], 1e-10 * (1 + fabs(theirs.x[i])));
    }
    free(ours.x);
    free(theirs.x);
    free(b);
    free_entries(&a);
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

static void a_nearby_factor_and_a_guess_save_iterations(void **state)
{
    (void)state;
    entry_list a = generated_spd("poisson2d:30");
    factored nearby = factored_plainly(&a, OPTIONS(SMALL_PIECES));
    for (int i = 0; i < a.rows; i += 7) {
        *value_at(&a, i, i) += 0.02;
    }
    double *b = wavy_values(a.rows);
    outcome jacobi = run_plainly(&a, b, NULL);
    outcome helped = run_plainly(&a, b, CG_OPTIONS(.preconditioner = nearby.cholesky));
    outcome guessed =
        run_cg(shared_context(), &a, &plain_style, b, helped.x, 1, CG_OPTIONS(.x_is_guess = 1));
    EXPECT_OK(jacobi.status);
    EXPECT_OK(helped.status);
    EXPECT_OK(guessed.status);
    assert_true(worst_residual(&a, b, helped.x, 1) <= 1.01e-10);
    assert_in_range(helped.result.iterations, 2, jacobi.result.iterations / 8);
    assert_int_equal(guessed.result.iterations, 0);
    free(jacobi.x);
    free(helped.x);
    free(guessed.x);
    free(b);
    free_factored(&nearby);
    free_entries(&a);
}

static void expect_outcome(entry_list a, double *b, const coppice_cg_options *options,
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
    expect_outcome(sound, (double[]){1e-200, 0}, NULL, COPPICE_UNSUPPORTED);
    expect_outcome(sound, (double[]){1e200, 0}, NULL, COPPICE_UNSUPPORTED);
    expect_outcome(sound, b, CG_OPTIONS(.tolerance = -1), COPPICE_INVALID_ARGUMENT);
    expect_outcome(sound, (double[]){0, 0}, NULL, COPPICE_OK);

    entry_list a = generated_spd("poisson2d:12");
    double *wavy = wavy_values(a.rows);
    expect_outcome(a, wavy, CG_OPTIONS(.tolerance = 1e-20), COPPICE_NO_CONVERGENCE);
    assert_non_null(strstr(coppice_last_message(), "rounding"));
    free(wavy);
    free_entries(&a);
}

int main(int argc, char **argv)
{
    static const struct CMUnitTest tests[] = {
        cmocka_unit_test(iterates_agree_with_those_of_cores),
        cmocka_unit_test(drawn_matrices_are_solved),
        cmocka_unit_test(distinct_eigenvalues_bound_the_iterations),
        cmocka_unit_test(a_nearby_factor_and_a_guess_save_iterations),
        cmocka_unit_test(what_has_no_answer_is_refused)};
    static const test_group group = {"cg", tests, COUNT_OF(tests), NULL};
    return run_groups(argc, argv, (const test_group *const[]){&group}, 1);
}
