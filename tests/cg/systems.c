/* Symmetric systems, most of them hard to judge, which both methods must treat alike. */
#include "tests/cg/runs.h"
#include "tests/cholesky/structures.h"

#include <math.h>
#include <stdlib.h>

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
    const coppice_gmres_options *options = ITERATING(.max_iterations = 9);
    outcome ours = run_plainly(&a, b, options);
    close_shared_context();
    coppice_context *cores = NULL;
    EXPECT_OK(job_create_context(
        &(coppice_context_options){.size = sizeof(coppice_context_options), .gpus = COPPICE_NONE},
        &cores));
    outcome theirs = run_method(cores, &a, &plain_style, b, NULL, 1, options);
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

static void a_nearby_factor_and_a_guess_save_iterations(void **state)
{
    (void)state;
    entry_list a = generated_spd(uses_gmres() ? "poisson2d:12" : "poisson2d:30");
    factored nearby = factored_plainly(&a, OPTIONS(SMALL_PIECES));
    for (int i = 0; i < a.rows; i += 7) {
        *value_at(&a, i, i) += 0.02;
    }
    double *b = wavy_values(a.rows);
    outcome jacobi = run_plainly(&a, b, NULL);
    outcome helped = run_plainly(&a, b, ITERATING(.preconditioner = nearby.cholesky));
    outcome guessed =
        run_method(shared_context(), &a, &plain_style, b, helped.x, 1, ITERATING(.x_is_guess = 1));
    EXPECT_OK(jacobi.status);
    EXPECT_OK(helped.status);
    EXPECT_OK(guessed.status);
    assert_true(worst_residual(&a, b, helped.x, 1) <= 1.01e-10);
    assert_in_range(helped.result.iterations, 2, jacobi.result.iterations / (uses_gmres() ? 4 : 8));
    assert_int_equal(guessed.result.iterations, 0);
    free(jacobi.x);
    free(helped.x);
    free(guessed.x);
    free(b);
    free_factored(&nearby);
    free_entries(&a);
}

/* The left and right edges are held at 20 and 100 times `held`. Between them lies a parabola. */
static void expect_held_grid(double penalty, double held, double load, bool has_factor)
{
    enum { WIDEST = 50 };
    /* Each step of GMRES waits for its sums. */
    int side = !uses_gmres() ? WIDEST : stride() == 1 ? 14 : 6;
    describe_case("penalty %g, held %g, load %g, factor %d", penalty, held, load, has_factor);
    entry_list a = springs(&(dice){1}, side, 1);
    double b[WIDEST * WIDEST];
    double due[WIDEST * WIDEST];
    for (int i = 0; i < a.rows; i++) {
        int k = i % side;
        bool is_held = k == 0 || k == side - 1;
        due[i] = held * (20 + 80.0 * k / (side - 1)) + load * k * (side - 1 - k) / 2;
        a.entries[i].value += is_held ? penalty : 0;
        b[i] = is_held ? penalty * due[i] : load;
    }
    factored nearby = {0};
    if (has_factor) {
        entry_list stiffer = springs(&(dice){1}, side, 1);
        for (int i = 0; i < a.rows; i++) {
            stiffer.entries[i].value = 1.01 * a.entries[i].value;
        }
        nearby = factored_plainly(&stiffer, NULL);
        free_entries(&stiffer);
    }
    outcome got = run_plainly(&a, b, ITERATING(.preconditioner = nearby.cholesky));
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

/* A load runs through a rod, in which some springs are ties that hold their ends 1 apart. */
static void ties_with_a_gap_are_balanced(void **state)
{
    (void)state;
    enum { N = 12, FIRST_TIE = 5 };
    for (int ties = 1; ties <= 3; ties++) {
        describe_case("%d ties", ties);
        entry_list rod = empty_symmetric(N);
        double b[N] = {[N - 1] = 0.5};
        double due[N];
        for (int i = 0; i < N; i++) {
            bool is_tie = i >= FIRST_TIE && i < FIRST_TIE + ties;
            double stiffness = is_tie ? 0x1p37 : 1;
            add_entry(&rod, i, i, stiffness);
            b[i] += is_tie ? stiffness : 0;
            due[i] = is_tie + 0.5 / stiffness;
            if (i > 0) {
                add_entry(&rod, i, i - 1, -stiffness);
                *value_at(&rod, i - 1, i - 1) += stiffness;
                b[i - 1] -= is_tie ? stiffness : 0;
                due[i] += due[i - 1];
            }
        }
        outcome got = run_plainly(&rod, b, NULL);
        EXPECT_OK(got.status);
        for (int i = 0; i < N; i++) {
            EXPECT_NEAR(got.x[i], due[i], 0.01);
        }
        free(got.x);
        free_entries(&rod);
    }
}

/* A rod on springs, with a tie that holds its ends apart between two softer ones. The entries and b
 * are exact. */
static void a_tie_that_stiffens_in_steps_is_balanced(void **state)
{
    (void)state;
    enum { N = 24, TIE = N / 2 };
    for (int draw = 0; draw < test_run()->draws; draw += stride()) {
        dice random = {(uint64_t)test_run()->first_seed + draw};
        describe_case("draw %d", draw);
        entry_list rod = empty_symmetric(N);
        double due[N];
        for (int i = 0; i < N; i++) {
            double stiffness = i == TIE ? 0x1p37 : abs(i - TIE) == 1 ? 0x1p18 : 1;
            add_entry(&rod, i, i, stiffness + 0.25);
            if (i > 0) {
                add_entry(&rod, i, i - 1, -stiffness);
                *value_at(&rod, i - 1, i - 1) += stiffness;
            }
            due[i] = draw_below(&random, 17) / 8.0 - 1;
        }
        double *b = product_of(&rod, due, 1);
        outcome got = run_plainly(&rod, b, NULL);
        EXPECT_OK(got.status);
        for (int i = 0; i < N; i++) {
            EXPECT_NEAR(got.x[i], due[i], 0.01);
        }
        free(got.x);
        free(b);
        free_entries(&rod);
    }
}

static void a_very_stiff_tie_is_refused_unless_it_is_held(void **state)
{
    (void)state;
    static const double stiffnesses[] = {1e9,  1e14, 1e16, 2e16, 3e16, 5e16,
                                         7e16, 1e17, 3e17, 1e18, 1e30};
    int stride = test_run()->draws < 10 ? 5 : 1; /* for ranks that take turns on a card */
    for (int k = 0; k < 2 * (int)COUNT_OF(stiffnesses); k += stride) {
        bool is_held = k % 2 == 1;
        describe_case("a tie of %g, held %d", stiffnesses[k / 2], is_held);
        double b[TIED_ROWS];
        double due[TIED_ROWS];
        entry_list a = tied_grid(stiffnesses[k / 2], is_held, b, due);
        outcome got = run_plainly(&a, b, ITERATING(.restart = TIED_ROWS));
        EXPECT_STATUS(got.status, is_held || k == 0 ? COPPICE_OK : COPPICE_SINGULAR);
        for (int i = 0; i < TIED_ROWS && got.status == COPPICE_OK; i++) {
            EXPECT_NEAR(got.x[i], due[i], 1e-3);
        }
        outcome brief = run_method(shared_context(), &a, &plain_style, b, got.x, 1,
                                   ITERATING(.x_is_guess = 1, .max_iterations = 1));
        EXPECT(!is_held || brief.status == COPPICE_OK, "the limit holds for the ties' load too");
        free(brief.x);
        free(got.x);
        free_entries(&a);
    }
}

static void no_kind_of_tie_spoils_a_success(void **state)
{
    (void)state;
    for (int draw = 0; draw < 2 * test_run()->draws; draw++) {
        dice random = {(uint64_t)test_run()->first_seed + draw};
        double stiffness = pow(10, draw_between(&random, 11, 19));
        describe_case("draw %d, a stiffness of %g", draw, stiffness);
        double b[TIED_ROWS];
        double due[TIED_ROWS];
        entry_list a = draw_tied_grid(&random, stiffness, b, due);
        outcome got = run_plainly(&a, b, ITERATING(.restart = TIED_ROWS));
        EXPECT_NEAR(got.status == COPPICE_OK ? error_of_tied_grid(got.x, due) : 0, 0, 0.03);
        free(got.x);
        free_entries(&a);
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
    outcome got = run_method(shared_context(), &a, &plain_style, b, guess, 1,
                             ITERATING(.x_is_guess = guess != NULL));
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
    outcome got = run_plainly(a, b, ITERATING(.tolerance = tolerance));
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

static void x_may_be_b_and_a_failure_leaves_later_columns(void **state)
{
    (void)state;
    entry_list a = SYMMETRIC(2, {0, 0, 4}, {1, 0, 2}, {1, 1, 3});
    coppice_matrix *matrix = create_matrix(shared_context(), &a, &plain_style);
    coppice_vector *both =
        create_vector(shared_context(), 2, 5, (double[]){6, 5, 0, 0, 4, 2, NAN, 1, 7, 8});
    EXPECT_STATUS(iterate(matrix, both, both, ITERATING(.x_is_guess = 1), NULL),
                  COPPICE_NOT_FINITE);
    double *x = vector_values(both);
    static const double due[] = {1, 1, 0, 0, 1, 0};
    for (size_t i = 0; i < COUNT_OF(due); i++) {
        EXPECT_NEAR(x[i], due[i], 1e-13);
    }
    EXPECT(x[8] == 7 && x[9] == 8, "the last column has changed");
    free(x);
    coppice_vector_free(both);
    coppice_matrix_free(matrix);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(iterates_agree_with_those_of_cores),
    cmocka_unit_test(a_nearby_factor_and_a_guess_save_iterations),
    cmocka_unit_test(penalties_do_not_hide_the_other_rows),
    cmocka_unit_test(a_tie_beside_penalties_is_balanced),
    cmocka_unit_test(ties_with_a_gap_are_balanced),
    cmocka_unit_test(a_tie_that_stiffens_in_steps_is_balanced),
    cmocka_unit_test(a_very_stiff_tie_is_refused_unless_it_is_held),
    cmocka_unit_test(no_kind_of_tie_spoils_a_success),
    cmocka_unit_test(a_short_cantilever_converges),
    cmocka_unit_test(any_magnitude_is_solved_or_refused),
    cmocka_unit_test(a_net_force_without_support_is_no_success),
    cmocka_unit_test(x_may_be_b_and_a_failure_leaves_later_columns)};

const test_group cg_systems_group = {"cg_systems", tests, COUNT_OF(tests), use_cg};
const test_group gmres_systems_group = {"gmres_systems", tests, COUNT_OF(tests), use_gmres};
