/* Systems that come near to being refused as singular, and must be solved. */
#include "tests/cholesky/factored.h"
#include "tests/cholesky/groups.h"
#include "tests/cholesky/structures.h"

#include <math.h>
#include <stdlib.h>

/* Its rows miss zero as rounded ones do, whether the weights are whole or have as many digits. */
static void a_shift_in_the_last_digit_is_a_support(void **state)
{
    (void)state;
    for (int k = 0; k < 2 * SOLVE_MANNERS; k++) {
        describe_case("draw %d", k);
        entry_list a = draw_structure(&(dice){k}, PLANE, 900, k % 2 ? 2 : 1);
        round_entries(&a, 7);
        double *x = job_allocate(a.rows, sizeof *x);
        double *b = job_allocate(a.rows, sizeof *b);
        for (int i = 0; i < a.rows; i++) {
            a.entries[i].value = b[i] = 1e-6;
        }
        for (int64_t e = a.rows; e < a.count; e++) {
            a.entries[a.entries[e].row].value -= a.entries[e].value;
            a.entries[a.entries[e].column].value -= a.entries[e].value;
        }
        EXPECT_OK(solve_in_manner(&a, b, 1, k / 2, x));
        EXPECT_NEAR(x[0], 1, 1e-6);
        free(b);
        free(x);
        free_entries(&a);
    }
}

/* I + T / h^2 with free ends, on chains of any length. Its entries are whole, with six or seven
 * digits, and the mass is in the last. */
static void a_mass_in_the_last_digit_is_a_support(void **state)
{
    (void)state;
    enum { N = 300 };
    for (int k = 0; k < 4 * SOLVE_MANNERS; k++) {
        describe_case("draw %d", k);
        dice random = {k};
        double stiffness = pow(256 + 37 * k, 2);
        entry_list a = empty_symmetric(N);
        double b[N];
        double x[N];
        for (int i = 0; i < N; i++) {
            add_entry(&a, i, i, b[i] = 1);
        }
        for (int i = 1; i < N; i++) {
            if (k % 2 == 0 || !draw_one_in(&random, 4)) {
                add_spring(&a, i, i - 1, stiffness);
            }
        }
        EXPECT_OK(solve_in_manner(&a, b, 1, k / 4, x));
        EXPECT_NEAR(x[N / 2], 1, 1e-8);
        free_entries(&a);
    }
}

/* A late interior-point step is such a system, so it cannot be refused. Its solution is right but
 * for a shift of the whole. */
static void nearly_balanced_loads_get_the_right_strains(void **state)
{
    (void)state;
    int solved = 0;
    for (int k = 0; k < 40; k++) {
        describe_case("draw %d", k);
        entry_list a = draw_structure(&(dice){k}, PLANE, 400, 10);
        double b[400] = {[0] = 1, [399] = -1 + pow(10, -3 - k % 10)};
        double x[400];
        double held[400];
        if (solve_in_manner(&a, b, 1, k % SOLVE_MANNERS, x) == COPPICE_OK) {
            solved++;
            add_support(&a, PLANE);
            EXPECT_OK(solve_in_manner(&a, b, 1, PLAINLY, held));
            EXPECT_NEAR((x[399] - x[0]) / (held[399] - held[0]), 1, 1e-5);
        }
        free_entries(&a);
    }
    assert_true(solved > 0);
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

/* On a lone GPU the hubs' columns become a halo, their own diagonal entries included. */
static void rows_tied_to_a_few_hubs_are_examined_rightly(void **state)
{
    (void)state;
    enum { N = 200000, HUBS = 1000, TIES = 11 };
    dice random = {1};
    entry_list a = empty_symmetric(N);
    double *b = job_allocate(2L * N, sizeof *b);
    double *x = b + N;
    for (int i = 0; i < N; i++) {
        add_entry(&a, i, i, i == 0 ? 0.01 : 0);
        b[i] = 1;
    }
    for (int i = HUBS; i < N; i++) {
        for (int t = 0; t < TIES; t++) {
            add_spring(&a, i, (i + t) % HUBS, draw_between(&random, 1, 2));
        }
    }
    EXPECT_OK(solve_in_manner(&a, b, 1, PLAINLY, x));
    EXPECT_NEAR(x[0] / (100.0 * N), 1, 1e-3);
    free(b);
    free_entries(&a);
}

/* Steel in SI units, with a deflection and a slope at each node. Its condition is over 1e16, but
 * the entries that matter cancel exactly. */
static void a_long_cantilever_is_solved(void **state)
{
    (void)state;
    enum { ELEMENTS = 10000, N = 2 * ELEMENTS, LENGTHS = 48 };
    const double rigidity = 2.1e11 * 8.33e-6;
    for (int k = 0; k < LENGTHS; k++) {
        /* A needless step of refinement would add the rounding of the residual. */
        solve_manner manner = k < SOLVE_MANNERS ? (solve_manner)k : IN_A_GRAPH;
        double length = 1 + 1.3 * k;
        describe_case("manner %d, length %g", manner, length);
        entry_list a = cantilever(ELEMENTS, length, rigidity);
        double *b = job_allocate(2L * N, sizeof *b);
        double *x = b + N;
        b[N - 2] = 1000;
        EXPECT_OK(solve_in_manner(&a, b, 1, manner, x));
        EXPECT_NEAR(x[N - 2] / (1000 * pow(length, 3) / 3 / rigidity), 1, 0.01);
        free(b);
        free_entries(&a);
    }
}

/* Its energy is less than rounding could make, but its rows cancel exactly. */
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

/* Two stiff bodies are pulled apart on weak springs, which meet in a point that stays at rest. So
 * its x has no right digit, as in a loose part. Stored zeros join many such systems. */
static void a_point_at_rest_is_no_loose_part(void **state)
{
    (void)state;
    enum { SYSTEMS = 40, ROWS = 5 };
    const double weak = 1e-11;
    for (solve_manner manner = 0; manner < SOLVE_MANNERS; manner++) {
        describe_case("manner %d", manner);
        dice random = {manner};
        entry_list a = empty_symmetric(SYSTEMS * ROWS);
        double b[SYSTEMS * ROWS];
        double x[SYSTEMS * ROWS];
        for (int i = 0; i < a.rows; i++) {
            add_entry(&a, i, i, i % ROWS == 0 || i % ROWS == 4 ? weak : 0);
            b[i] = (double[]){weak, weak, 1e-40, -weak, -weak}[i % ROWS];
        }
        for (int i = 1; i < a.rows; i++) {
            double stiff = draw_between(&random, 1, 2);
            add_spring(&a, i, i - 1, (double[]){0, stiff, weak, weak, stiff}[i % ROWS]);
        }
        EXPECT_OK(solve_in_manner(&a, b, 1, manner, x));
        for (int i = 0; i < a.rows; i++) {
            EXPECT_NEAR(x[i], (i % ROWS < 2) - (i % ROWS > 2), 1e-3);
        }
        free_entries(&a);
    }
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(a_shift_in_the_last_digit_is_a_support),
    cmocka_unit_test(a_mass_in_the_last_digit_is_a_support),
    cmocka_unit_test(nearly_balanced_loads_get_the_right_strains),
    cmocka_unit_test(every_layout_of_rows_is_examined_rightly),
    cmocka_unit_test(rows_tied_to_a_few_hubs_are_examined_rightly),
    cmocka_unit_test(a_long_cantilever_is_solved),
    cmocka_unit_test(a_point_at_rest_is_no_loose_part),
    cmocka_unit_test(an_exact_beam_is_solved),
    cmocka_unit_test(late_interior_point_steps_pass),
};

const test_group ill_conditioned_group = {"ill_conditioned", tests, COUNT_OF(tests), NULL};
