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

/* Large enough for several parts per rank, and b large enough to be scaled. The context of cores
 * alone is the reference. */
static void iterates_agree_with_those_of_cores(void **state)
{
    (void)state;
    entry_list a = generated_spd("poisson3d:42");
    draw_spd_values(&(dice){3}, &a);
    double *b = wavy_values(a.rows);
    const double size = 0x1p400;
    for (int i = 0; i < a.rows; i++) {
        b[i] *= size;
    }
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
        EXPECT_NEAR(ours.x[i], theirs.x[i], 1e-10 * (size + fabs(theirs.x[i])));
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

/* Through a list of cases. Slow runs try a sample: those of one draw, and those of several ranks,
 * where each step waits for messages. */
static int stride(void)
{
    return job_ranks() > 1 || test_run()->draws == 1 ? 11 : 1;
}

/* A square grid of springs, with stiffnesses from 1 to `stiffest` and no support. */
static entry_list springs(dice *random, int side, double stiffest)
{
    entry_list a = {.rows = side * side, .columns = side * side, .symmetric = true};
    for (int i = 0; i < a.rows; i++) {
        add_entry(&a, i, i, 0);
    }
    for (int i = 0; i < a.rows; i++) {
        int neighbours[] = {i % side > 0 ? i - 1 : -1, i - side};
        for (int k = 0; k < 2; k++) {
            if (neighbours[k] >= 0) {
                double stiffness = pow(stiffest, draw_between(random, 0, 1));
                add_entry(&a, i, neighbours[k], -stiffness);
                a.entries[i].value += stiffness;
                a.entries[neighbours[k]].value += stiffness;
            }
        }
    }
    return a;
}

/* The left and right edges are held at 20 and 100 times `held`. Between them lies a parabola. */
static void expect_held_grid(double penalty, double held, double load, bool has_factor)
{
    enum { SIDE = 50 };
    describe_case("penalty %g, held %g, load %g, factor %d", penalty, held, load, has_factor);
    entry_list a = springs(&(dice){1}, SIDE, 1);
    double b[SIDE * SIDE];
    double due[SIDE * SIDE];
    for (int i = 0; i < a.rows; i++) {
        int k = i % SIDE;
        bool is_held = k == 0 || k == SIDE - 1;
        due[i] = held * (20 + 80.0 * k / (SIDE - 1)) + load * k * (SIDE - 1 - k) / 2;
        a.entries[i].value += is_held ? penalty : 0;
        b[i] = is_held ? penalty * due[i] : load;
    }
    factored nearby = {0};
    if (has_factor) {
        entry_list stiffer = springs(&(dice){1}, SIDE, 1);
        for (int i = 0; i < a.rows; i++) {
            stiffer.entries[i].value = 1.01 * a.entries[i].value;
        }
        nearby = factored_plainly(&stiffer, NULL);
        free_entries(&stiffer);
    }
    outcome got = run_plainly(&a, b, CG_OPTIONS(.preconditioner = nearby.cholesky));
    EXPECT_OK(got.status);
    for (int i = 0; i < a.rows; i++) {
        EXPECT_NEAR(got.x[i], due[i], 1e-6);
    }
    free(got.x);
    if (has_factor) {
        free_factored(&nearby);
    }
    free_entries(&a);
}

static void penalties_do_not_hide_the_other_rows(void **state)
{
    (void)state;
    entry_list rod = SYMMETRIC(5, {0, 0, 1e30}, {1, 0, -1}, {1, 1, 2}, {2, 1, -1}, {2, 2, 2},
                               {3, 2, -1}, {3, 3, 2}, {4, 3, -1}, {4, 4, 1e30});
    outcome got = run_plainly(&rod, (double[]){2e31, 0, 0, 0, 1e32}, NULL);
    EXPECT_OK(got.status);
    for (int i = 0; i < rod.rows; i++) {
        EXPECT_NEAR(got.x[i], 20 * (i + 1), 1e-8);
    }
    free(got.x);
    expect_held_grid(1e30, 1, 1, false);
    static const double penalties[] = {1e8, 1e12, 1e16, 1e20, 1e30, 1e300};
    for (size_t p = 0; p < COUNT_OF(penalties) && stride() == 1; p++) {
        for (int has_factor = 0; has_factor < 2; has_factor++) {
            expect_held_grid(penalties[p], 1, 0, has_factor);
            expect_held_grid(penalties[p], 0, 1, has_factor);
            expect_held_grid(penalties[p], 1, 1, has_factor);
        }
    }
}

static void a_tie_beside_penalties_is_balanced(void **state)
{
    (void)state;
    static const double due[] = {20, 40, 60, 60, 80, 100};
    for (int digits = 8; digits <= 12; digits++) {
        describe_case("a tie of 1e%d", digits);
        double tie = pow(10, digits);
        entry_list rod = SYMMETRIC(6, {0, 0, 1e30}, {1, 0, -1}, {1, 1, 2}, {2, 1, -1},
                                   {2, 2, tie + 1}, {3, 2, -tie}, {3, 3, tie + 1}, {4, 3, -1},
                                   {4, 4, 2}, {5, 4, -1}, {5, 5, 1e30});
        outcome got = run_plainly(&rod, (double[]){2e31, 0, 0, 0, 0, 1e32}, NULL);
        EXPECT_OK(got.status);
        for (int i = 0; i < rod.rows; i++) {
            EXPECT_NEAR(got.x[i], due[i], 0.1);
        }
        free(got.x);
    }
}

static void expect_cantilever(double h, double stray_moment)
{
    enum { ELEMENTS = 5, N = 2 * ELEMENTS };
    const double element[4][4] = {
        {12}, {6 * h, 4 * h * h}, {-12, -6 * h, 12}, {6 * h, 2 * h * h, -6 * h, 4 * h * h}};
    entry_list a = empty_symmetric(N);
    for (int first = -2; first < N - 2; first += 2) {
        for (int i = 0; i < 4; i++) {
            for (int j = first < 0 ? 2 : 0; j <= i; j++) {
                add_entry(&a, first + i, first + j, element[i][j] / (h * h * h));
            }
        }
    }
    outcome got = run_plainly(&a, (double[N]){[1] = stray_moment, [N - 2] = 1}, NULL);
    EXPECT_OK(got.status);
    EXPECT_NEAR(got.x[N - 2] / (pow(ELEMENTS * h, 3) / 3), 1, 1e-9);
    free(got.x);
    free_entries(&a);
}

/* In metres its rotations are far larger than its deflections, and so is their rounding. */
static void a_short_cantilever_converges(void **state)
{
    (void)state;
    expect_cantilever(6e-4, 0);
    expect_cantilever(2e-7, 0);
    expect_cantilever(2e-7, 1e-23);
}

static void expect_solution(entry_list a, double *b, double *guess, const double *due)
{
    outcome got = run_cg(shared_context(), &a, &plain_style, b, guess, 1,
                         CG_OPTIONS(.x_is_guess = guess != NULL));
    EXPECT_OK(got.status);
    for (int i = 0; i < a.rows; i++) {
        EXPECT_NEAR(got.x[i] / due[i], 1, 1e-9);
    }
    free(got.x);
}

static void any_magnitude_is_solved_or_refused(void **state)
{
    (void)state;
    static const int exponents[] = {-1060, -1000, -430, 0, 333, 1020};
    for (size_t k = 0; k < COUNT_OF(exponents) * COUNT_OF(exponents); k += stride()) {
        int of_a = exponents[k / COUNT_OF(exponents)];
        int of_b = exponents[k % COUNT_OF(exponents)];
        describe_case("A of 2^%d, b of 2^%d", of_a, of_b);
        entry_list a =
            SYMMETRIC(2, {0, 0, ldexp(4, of_a)}, {1, 0, ldexp(2, of_a)}, {1, 1, ldexp(5, of_a)});
        double b[] = {ldexp(8, of_b), ldexp(12, of_b)};
        double due[] = {ldexp(1, of_b - of_a), ldexp(2, of_b - of_a)};
        if (due[0] > 0 && due[1] < INFINITY) {
            expect_solution(a, b, NULL, due);
            expect_solution(a, b, (double[]){1e300, -1}, due);
        } else {
            outcome got = run_plainly(&a, b, NULL);
            EXPECT_STATUS(got.status, COPPICE_NOT_FINITE);
            free(got.x);
        }
    }
    describe_case("rows of different magnitudes");
    expect_solution(SYMMETRIC(1, {0, 0, 1e100}), (double[]){1e-130}, NULL, (double[]){1e-230});
    expect_solution(SYMMETRIC(1, {0, 0, 1e-100}), (double[]){1e130}, NULL, (double[]){1e230});
    entry_list apart = SYMMETRIC(2, {0, 0, 1e300}, {1, 1, 1e-300});
    expect_solution(apart, (double[]){1e300, 1e-300}, NULL, (double[]){1, 1});
    expect_solution(apart, (double[]){1, 1}, NULL, (double[]){1e-300, 1e300});
}

static void expect_no_solution(const entry_list *a, double *b, double tolerance)
{
    outcome got = run_plainly(a, b, CG_OPTIONS(.tolerance = tolerance));
    EXPECT(got.status == COPPICE_SINGULAR || got.status == COPPICE_NOT_POSITIVE_DEFINITE ||
               got.status == COPPICE_NO_CONVERGENCE,
           "the status is %s", coppice_status_name(got.status));
    free(got.x);
}

static void a_net_force_without_support_is_no_success(void **state)
{
    (void)state;
    entry_list three = SYMMETRIC(4, {0, 0, 1}, {1, 0, -1}, {1, 1, 2}, {2, 1, -1}, {2, 2, 100001},
                                 {3, 2, -100000}, {3, 3, 100000});
    expect_no_solution(&three, (double[]){1, 1, 1, 1}, 0);
    /* The stiffness is lost in the last bit, and the residual of the huge x rounds to zero. */
    entry_list one = SYMMETRIC(2, {0, 0, 1}, {1, 0, -1}, {1, 1, 1 + 0x1p-52});
    outcome got = run_plainly(&one, (double[]){0, 1}, NULL);
    EXPECT_STATUS(got.status, COPPICE_SINGULAR);
    free(got.x);
    for (int seed = test_run()->first_seed; seed < test_run()->first_seed + 24; seed += stride()) {
        describe_case("seed %d", seed);
        entry_list a = springs(&(dice){(uint64_t)seed}, 2 + seed % 5, pow(1000, seed % 4));
        double b[36];
        for (int i = 0; i < a.rows; i++) {
            b[i] = seed % 3 == 0 || i == 0;
        }
        expect_no_solution(&a, b, seed % 7 < 4 ? 0 : 1e-2);
        free_entries(&a);
    }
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
        cmocka_unit_test(penalties_do_not_hide_the_other_rows),
        cmocka_unit_test(a_tie_beside_penalties_is_balanced),
        cmocka_unit_test(a_short_cantilever_converges),
        cmocka_unit_test(any_magnitude_is_solved_or_refused),
        cmocka_unit_test(a_net_force_without_support_is_no_success),
        cmocka_unit_test(what_has_no_answer_is_refused)};
    static const test_group group = {"cg", tests, COUNT_OF(tests), NULL};
    return run_groups(argc, argv, (const test_group *const[]){&group}, 1);
}
