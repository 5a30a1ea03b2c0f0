/* A solution with no right digit is refused, until the system gets a support. */
#include "tests/cholesky/factored.h"
#include "tests/cholesky/groups.h"
#include "tests/cholesky/structures.h"

#include <math.h>
#include <stdlib.h>

#define FREE_SPRING SYMMETRIC(2, {0, 0, 2}, {1, 0, -2}, {1, 1, 2})

static void free_springs_are_refused(void **state)
{
    (void)state;
    entry_list three = SYMMETRIC(4, {0, 0, 1}, {1, 0, -1}, {1, 1, 2}, {2, 1, -1}, {2, 2, 100001},
                                 {3, 2, -1e5}, {3, 3, 1e5});
    for (solve_manner manner = 0; manner < SOLVE_MANNERS; manner++) {
        describe_case("manner %d", manner);
        is_refused(&three, (double[]){1, 1, 1, 1}, manner);
        is_refused(&FREE_SPRING, (double[]){1, 1}, manner);
        /* The last pivot is one bit, on any worker; and only the last side has a net force. */
        for (int power = -900; power <= 900; power += 900) {
            double k = ldexp(1, power);
            entry_list a = SYMMETRIC(2, {0, 0, k}, {1, 0, -k}, {1, 1, k + ldexp(k, -52)});
            EXPECT_STATUS(solve_in_manner(&a, (double[]){0, 0, 1, -1, 1, 1}, 3, manner, NULL),
                          COPPICE_SINGULAR);
        }
    }
    expect_context_works();
}

static void inverse_iteration_is_allowed_on_request(void **state)
{
    (void)state;
    entry_list a = SYMMETRIC(2, {0, 0, 1}, {1, 0, -1}, {1, 1, 1 + 0x1p-50});
    factored system = factored_plainly(&a, OPTIONS(.allows_singular = 1));
    coppice_vector *vector = create_vector(system.context, 2, 1, (double[]){1, 0});
    EXPECT_OK(coppice_cholesky_solve(system.cholesky, vector, vector));
    EXPECT_OK(coppice_begin(system.context));
    EXPECT_OK(coppice_cholesky_solve(system.cholesky, vector, vector));
    EXPECT_OK(coppice_end(system.context));
    double *x = vector_values(vector);
    EXPECT_NEAR(x[0] / x[1], 1, 1e-12);
    free(x);
    coppice_vector_free(vector);
    free_factored(&system);
}

/* Forces everywhere, in one direction or in both, or on the last unknown. Returns their sum. */
static double draw_load(dice *random, int n, double *b)
{
    int kind = draw_below(random, 3);
    double net = 0;
    for (int i = 0; i < n; i++) {
        net += b[i] = kind == 0 ? 1 : kind == 1 ? draw_between(random, -0.9, 1) : i == n - 1;
    }
    return net;
}

static void structures_need_a_support(void **state)
{
    (void)state;
    int factored_by_luck = 0;
    for (int k = 0; k < test_run()->draws; k++) {
        dice random = {(uint64_t)test_run()->first_seed + k};
        structure kind = k % STRUCTURES;
        solve_manner manner = draw_below(&random, SOLVE_MANNERS);
        int size = k % 11 == 0 ? 10000 : (int)pow(10, draw_between(&random, 0.5, 4));
        double spread = draw_one_in(&random, 4) ? pow(10, draw_between(&random, 0, 9)) : 1e9;
        entry_list a = draw_structure(&random, kind, size, spread);
        describe_case("draw %d: structure %d of %d rows, manner %d", k, kind, a.rows, manner);
        double *b = job_allocate(2L * a.rows, sizeof *b);
        double *x = b + a.rows;
        double net = draw_load(&random, a.rows, b);
        factored_by_luck += is_refused(&a, b, manner);
        add_support(&a, kind);
        EXPECT_OK(solve_in_manner(&a, b, 1, manner, x));
        if (kind != TRUSS) {
            EXPECT_NEAR(x[0], net, 0.05 * fabs(net)); /* the support bears it all */
        }
        free(b);
        free_entries(&a);
    }
    EXPECT(factored_by_luck >= test_run()->draws / 10, "only %d reached a solve", factored_by_luck);
}

/* Such a matrix is definite half of the time, and then not even very ill-conditioned. */
static void rounding_to_few_digits_is_no_support(void **state)
{
    (void)state;
    int factored_by_luck = 0;
    for (int k = 0; k < test_run()->draws; k++) {
        dice random = {(uint64_t)test_run()->first_seed + k};
        int digits = (int[]){0, 6, 7, 9, 12, 14, 15}[k % 7];
        structure kind = (structure[]){PLANE, SOLID, TRIANGLES, TRUSS}[k % 4];
        solve_manner manner = draw_below(&random, SOLVE_MANNERS);
        describe_case("draw %d: structure %d, %d digits, manner %d", k, kind, digits, manner);
        entry_list a = draw_structure(&random, kind, 30 + draw_below(&random, 400), 10);
        double *b = job_allocate(a.rows, sizeof *b);
        draw_load(&random, a.rows, b);
        /* In other units the entries are whole numbers. */
        double unit = k % 7 < 4 && k / 7 % 2 == 0 ? pow(10, digits > 0 ? digits - 1 : 7) : 1;
        /* And here their last digits are subnormal. */
        unit = digits == 12 && k / 7 % 2 == 0 ? 1e-300 : unit;
        for (int i = 0; i < a.rows; i++) {
            b[i] *= unit;
        }
        scale_entries(&a, unit);
        round_entries(&a, digits);
        factored_by_luck += is_refused(&a, b, manner);
        scale_entries(&a, 1 / unit);
        add_support(&a, kind);
        scale_entries(&a, unit);
        round_entries(&a, digits);
        EXPECT_OK(solve_in_manner(&a, b, 1, manner, NULL));
        free(b);
        free_entries(&a);
    }
    EXPECT(factored_by_luck >= test_run()->draws / 10, "only %d reached a solve", factored_by_luck);
}

/* Every row has the same error of a few bits, so the stored matrix is definite, its factor is
 * accurate, and refinement converges. A piece apart has a support, which anchors nothing else. */
static void errors_that_add_up_are_no_support(void **state)
{
    (void)state;
    enum { N = 4000 };
    for (int is_uniform = 0; is_uniform <= 1; is_uniform++) {
        describe_case(is_uniform ? "uniform, beside a supported piece" : "varied");
        dice random = {1};
        entry_list a = draw_structure(&random, is_uniform ? CHAIN : PLANE, N, is_uniform ? 1 : 2);
        for (int i = 0; i < a.rows; i++) {
            *value_at(&a, i, i) *= 1 + (is_uniform ? 0x1p-52 : 0x1p-48);
        }
        if (is_uniform) {
            *value_at(&a, 2, 1) = 0;
            *value_at(&a, 2, 2) -= 1;
        }
        double *b = draw_values(&random, a.rows);
        b[N / 2] = N;
        assert_true(is_refused(&a, b, PLAINLY));
        free(b);
        free_entries(&a);
    }
}

/* Each diagonal entry is a sum of hundreds of equal weights, and so is off by many bits. */
static void the_error_of_long_sums_is_no_support(void **state)
{
    (void)state;
    enum { N = 500 };
    entry_list a = empty_symmetric(N);
    double b[N];
    for (int i = 0; i < N; i++) {
        double sum = 0;
        for (int j = 1; j < N; j++) {
            sum += 0.1;
        }
        for (int j = 0; j <= i; j++) {
            add_entry(&a, i, j, j == i ? sum : -0.1);
        }
        b[i] = 1;
    }
    assert_true(is_refused(&a, b, PLAINLY));
    free_entries(&a);
}

/* Plane stress in squares whose moduli differ. Their matrix has the same rounding in each. */
static entry_list plate_on_rollers(dice *random, int side)
{
    static const int corners[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    static const int which[8][8] = {{0, 1, 2, 3, 4, 5, 6, 7}, {1, 0, 7, 6, 5, 4, 3, 2},
                                    {2, 7, 0, 5, 6, 3, 4, 1}, {3, 6, 5, 0, 7, 2, 1, 4},
                                    {4, 5, 6, 7, 0, 1, 2, 3}, {5, 4, 3, 2, 1, 0, 7, 6},
                                    {6, 3, 4, 1, 2, 7, 0, 5}, {7, 2, 1, 4, 3, 6, 5, 0}};
    double nu = draw_between(random, 0.1, 0.45);
    double k[8] = {(3 - nu) / 6,  (1 + nu) / 8,  -(3 + nu) / 12, (3 * nu - 1) / 8,
                   (nu - 3) / 12, -(1 + nu) / 8, nu / 6,         (1 - 3 * nu) / 8};
    k[0] = nextafter(k[0], 1);
    int n = 2 * side * side;
    double *whole = job_allocate((size_t)n * n, sizeof *whole);
    for (int square = 0; square < (side - 1) * (side - 1); square++) {
        double modulus = draw_between(random, 1, 2);
        int at[8];
        for (int f = 0; f < 8; f++) {
            const int *corner = corners[f / 2];
            at[f] = 2 * (square + square / (side - 1) + corner[0] + corner[1] * side) + f % 2;
        }
        for (int e = 0; e < 64; e++) {
            whole[at[e / 8] * n + at[e % 8]] += modulus * k[which[e / 8][e % 8]];
        }
    }
    entry_list a = empty_symmetric(n);
    for (int e = 0; e < n * n; e++) {
        if (whole[e] != 0 && e / n >= e % n) {
            add_entry(&a, e / n, e % n,
                      e / n == e % n && e / n % (2 * side) == 0 ? 1e30 : whole[e]);
        }
    }
    free(whole);
    return a;
}

static void a_plate_that_can_still_slide_is_refused(void **state)
{
    (void)state;
    for (int seed = 0; seed < 12; seed++) {
        describe_case("plate %d", seed);
        entry_list a = plate_on_rollers(&(dice){seed}, 24);
        double *b = job_allocate(a.rows, sizeof *b);
        b[a.rows - 1] = 1;
        is_refused(&a, b, seed % SOLVE_MANNERS);
        *value_at(&a, 1, 1) = 1e30;
        EXPECT_OK(solve_in_manner(&a, b, 1, seed % SOLVE_MANNERS, NULL));
        free(b);
        free_entries(&a);
    }
}

/* A rod of unit springs whose ends are held at 20 and 100, then two rows for a piece apart. */
static entry_list penalised_rod(int n, double penalty, double *b)
{
    entry_list a = empty_symmetric(n + 2);
    for (int i = 0; i < n; i++) {
        add_entry(&a, i, i, i == 0 || i == n - 1 ? penalty : 2);
        if (i > 0) {
            add_entry(&a, i, i - 1, -1);
        }
    }
    b[0] = 20 * penalty;
    b[n - 1] = 100 * penalty;
    add_entry(&a, n, n, 1);
    add_entry(&a, n + 1, n, -1);
    add_entry(&a, n + 1, n + 1, 2);
    return a;
}

static void penalties_pass_and_hide_no_loose_piece(void **state)
{
    (void)state;
    enum { N = 5 };
    for (int k = 0; k < 3 * SOLVE_MANNERS; k++) {
        double penalty = (double[]){1e12, 1e30, 1e200}[k / SOLVE_MANNERS];
        describe_case("penalty %g, manner %d", penalty, k % SOLVE_MANNERS);
        double b[N + 2] = {[N] = 1};
        double x[N + 2];
        entry_list a = penalised_rod(N, penalty, b);
        EXPECT_OK(solve_in_manner(&a, b, 1, k % SOLVE_MANNERS, x));
        EXPECT_NEAR(x[2], 60, 1e-9);
        *value_at(&a, N + 1, N + 1) = 1 + 0x1p-52;
        EXPECT_STATUS(solve_in_manner(&a, b, 1, k % SOLVE_MANNERS, x), COPPICE_SINGULAR);
        free_entries(&a);
    }
}

/* The sound piece has the energy, and the loose one the displacement. Only a correction tells them
 * apart. */
static void a_loose_piece_with_little_energy_is_refused(void **state)
{
    (void)state;
    for (solve_manner manner = 0; manner < SOLVE_MANNERS; manner++) {
        describe_case("manner %d", manner);
        entry_list a = SYMMETRIC(4, {0, 0, 2e20}, {1, 0, -1e20}, {1, 1, 2e20}, {2, 2, 2},
                                 {3, 2, -2}, {3, 3, 2});
        is_refused(&a, (double[]){1e20, 1e20, 1, 1}, manner);
    }
}

/* The sound piece has the load and often the displacement too. With a support on the small one,
 * tiny entries of b are no reason to refuse. */
static void a_small_loose_piece_beside_a_large_load_is_refused(void **state)
{
    (void)state;
    int factored_by_luck = 0;
    for (int k = 0; k < 10 * SOLVE_MANNERS; k++) {
        describe_case("draw %d", k);
        dice random = {k};
        entry_list a = draw_structure(&random, PLANE, 40, 1e3);
        int n = a.rows;
        a.rows = a.columns = n + 2;
        add_entry(&a, n, n, 2);
        add_entry(&a, n + 1, n, -1);
        add_entry(&a, n + 1, n + 1, 2);
        double *b = job_allocate(n + 2, sizeof *b);
        b[0] = 1;
        b[1] = 1e-30;
        b[n] = pow(10, draw_between(&random, 6, 16));
        factored_by_luck += is_refused(&a, b, k % SOLVE_MANNERS);
        *value_at(&a, 0, 0) += 1e-4;
        EXPECT_OK(solve_in_manner(&a, b, 1, k % SOLVE_MANNERS, NULL));
        free(b);
        free_entries(&a);
    }
    assert_true(factored_by_luck > 0);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(free_springs_are_refused),
    cmocka_unit_test(inverse_iteration_is_allowed_on_request),
    cmocka_unit_test(structures_need_a_support),
    cmocka_unit_test(rounding_to_few_digits_is_no_support),
    cmocka_unit_test(errors_that_add_up_are_no_support),
    cmocka_unit_test(the_error_of_long_sums_is_no_support),
    cmocka_unit_test(a_plate_that_can_still_slide_is_refused),
    cmocka_unit_test(penalties_pass_and_hide_no_loose_piece),
    cmocka_unit_test(a_loose_piece_with_little_energy_is_refused),
    cmocka_unit_test(a_small_loose_piece_beside_a_large_load_is_refused),
};

const test_group singular_group = {"singular", tests, COUNT_OF(tests), NULL};
