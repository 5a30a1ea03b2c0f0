/* A solution with no right digit is refused, and one of a sound ill-conditioned system is not. */
#include "tests/cholesky/factored.h"
#include "tests/cholesky/groups.h"
#include "tests/cholesky/structures.h"

#include <math.h>
#include <stdlib.h>

#define FREE_SPRING SYMMETRIC(2, {0, 0, 2}, {1, 0, -2}, {1, 1, 2})

/* Whether rounding leaves a singular matrix a positive last pivot is luck. */
static bool is_refused(const entry_list *a, double *b, solve_manner manner)
{
    coppice_status status = solve_in_manner(a, b, 1, manner, NULL);
    EXPECT(status == COPPICE_SINGULAR || status == COPPICE_NOT_POSITIVE_DEFINITE,
           "an unsupported structure gave \"%s\"", coppice_status_name(status));
    return status == COPPICE_SINGULAR;
}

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

/* Each has grown, so that one term missed in the closer test would refuse it. */
static void every_layout_of_rows_is_examined_rightly(void **state)
{
    (void)state;
    for (int height = 1; height <= 32; height *= 2) {
        dice random = {(uint64_t)height};
        structure kind = height % 3 == 1 ? STAR : TRIANGLES;
        entry_list a = draw_structure(&random, kind, height >= 16 ? 50000 : 3000, 1e6);
        describe_case("strips of %d rows", height);
        add_support(&a, kind);
        matrix_input input = make_input(&a, &plain_style);
        factored system = {.context = shared_context()};
        coppice_matrix_options layout = {.size = sizeof layout, .strip_height = height};
        EXPECT_OK(
            coppice_matrix_create_with(system.context, &input.sparse, &layout, &system.matrix));
        EXPECT_OK(coppice_cholesky_analyse(system.matrix, NULL, &system.cholesky));
        EXPECT_OK(coppice_cholesky_factor(system.cholesky, system.matrix));
        double *b = draw_values(&random, 2 * (size_t)a.rows);
        for (int i = 0; i < a.rows; i++) {
            b[a.rows + i] += 1000;
        }
        free(solution_of(&system, b, 2, false));
        free(b);
        free_factored(&system);
        free_input(&input);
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

/* Its energy is less than rounding could make, but its entries are whole numbers. */
static void an_exact_beam_is_solved(void **state)
{
    (void)state;
    enum { N = 12000 };
    entry_list a = empty_symmetric(N);
    double *b = job_allocate(N, sizeof *b);
    for (int i = 0; i < N; i++) {
        b[i] = 1;
        for (int d = 0; d <= 2 && d <= i; d++) {
            add_entry(&a, i, i - d, (double[]){i == 0 || i == N - 1 ? 5 : 6, -4, 1}[d]);
        }
    }
    /* Dissection repeats one rounding error all along it, which refinement must remove. */
    const coppice_ordering orderings[] = {COPPICE_ORDERING_AUTO, COPPICE_ORDERING_METIS};
    for (size_t o = 0; o < COUNT_OF(orderings); o++) {
        factored system = factored_plainly(&a, OPTIONS(.ordering = orderings[o]));
        double *x = solution_of(&system, b, 1, false);
        EXPECT_NEAR(x[N / 2] / (5 * pow(N + 1, 4) / 384), 1, 0.1);
        free(x);
        free_factored(&system);
    }
    free(b);
    free_entries(&a);
}

enum { CONSTRAINTS = 24, VARIABLES = 60 };

/* Least c^T x with A x = b and x >= 0, on the way to its solution. The dual is A^T y + s = c. */
typedef struct programme {
    double a[CONSTRAINTS][VARIABLES];
    double b[CONSTRAINTS];
    double x[VARIABLES];
    double s[VARIABLES];
    double dual_residual[VARIABLES];
} programme;

/* With fewer positive variables than constraints, its normal equations tend to singular ones. */
static programme draw_programme(dice *random, int positive)
{
    programme p = {0};
    for (int j = 0; j < VARIABLES; j++) {
        double optimum = draw_between(random, 0.1, 1);
        for (int i = 0; i < CONSTRAINTS; i++) {
            p.a[i][j] = (i == j) + (draw_one_in(random, 5) ? draw_between(random, 0, 1) : 0);
            p.b[i] += j < positive ? p.a[i][j] * optimum : 0;
        }
        p.x[j] = p.s[j] = 1;
        p.dual_residual[j] = (j < positive ? 0 : optimum) - 1;
    }
    return p;
}

static coppice_status solve_normal_equations(const programme *p, double aim, solve_manner manner,
                                             double *dy)
{
    entry_list normal = empty_symmetric(CONSTRAINTS);
    double right[CONSTRAINTS];
    for (int i = 0; i < CONSTRAINTS; i++) {
        right[i] = p->b[i];
        for (int j = 0; j < VARIABLES; j++) {
            right[i] += p->a[i][j] * (p->x[j] * p->dual_residual[j] - aim) / p->s[j];
        }
        for (int k = 0; k <= i; k++) {
            double sum = 0;
            for (int j = 0; j < VARIABLES; j++) {
                sum += p->a[i][j] * p->x[j] / p->s[j] * p->a[k][j];
            }
            add_entry(&normal, i, k, sum);
        }
    }
    coppice_status status = solve_in_manner(&normal, right, 1, manner, dy);
    free_entries(&normal);
    return status;
}

/* Returns the mean of x s after it. */
static double take_step(programme *p, double aim, const double *dy)
{
    double dx[VARIABLES];
    double ds[VARIABLES];
    double length = 1;
    for (int j = 0; j < VARIABLES; j++) {
        ds[j] = p->dual_residual[j];
        for (int i = 0; i < CONSTRAINTS; i++) {
            ds[j] -= p->a[i][j] * dy[i];
        }
        dx[j] = (aim - p->x[j] * ds[j]) / p->s[j] - p->x[j];
        length = fmin(length, 0.99 / fmax(1e-9, fmax(-dx[j] / p->x[j], -ds[j] / p->s[j])));
    }
    double gap = 0;
    for (int j = 0; j < VARIABLES; j++) {
        p->x[j] += length * dx[j];
        p->s[j] += length * ds[j];
        p->dual_residual[j] *= 1 - length;
        gap += p->x[j] * p->s[j] / VARIABLES;
    }
    return gap;
}

static void late_interior_point_steps_pass(void **state)
{
    (void)state;
    for (int k = 0; k < 2 * SOLVE_MANNERS; k++) {
        bool is_degenerate = k % 2;
        programme p = draw_programme(&(dice){k}, CONSTRAINTS - (is_degenerate ? 6 : 0));
        double gap = 1;
        for (int step = 0; gap > 1e-13; step++) {
            describe_case("programme %d, step %d, gap %g", k, step, gap);
            double dy[CONSTRAINTS];
            coppice_status status = solve_normal_equations(&p, gap / 10, k / 2, dy);
            if (status == COPPICE_NOT_POSITIVE_DEFINITE && is_degenerate && gap < 1e-6) {
                break; /* the condition is about 1 / gap^2 */
            }
            EXPECT_OK(status);
            assert_true(step < 100);
            gap = take_step(&p, gap / 10, dy);
        }
    }
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(free_springs_are_refused),
    cmocka_unit_test(inverse_iteration_is_allowed_on_request),
    cmocka_unit_test(structures_need_a_support),
    cmocka_unit_test(errors_that_add_up_are_no_support),
    cmocka_unit_test(a_plate_that_can_still_slide_is_refused),
    cmocka_unit_test(every_layout_of_rows_is_examined_rightly),
    cmocka_unit_test(penalties_pass_and_hide_no_loose_piece),
    cmocka_unit_test(a_loose_piece_with_little_energy_is_refused),
    cmocka_unit_test(a_small_loose_piece_beside_a_large_load_is_refused),
    cmocka_unit_test(an_exact_beam_is_solved),
    cmocka_unit_test(late_interior_point_steps_pass),
};

const test_group singular_group = {"singular", tests, COUNT_OF(tests), NULL};
