/* What only GMRES does. */
#include "tests/cg/runs.h"

#include <math.h>
#include <stdlib.h>

/* Of one column, with each row divided by the sum of its magnitudes. */
static double scaled_residual(const entry_list *a, const double *b, const double *x)
{
    entry_list scaled = copy_entries(a);
    double *sums = job_allocate(a->rows, sizeof *sums);
    for (int e = 0; e < a->count; e++) {
        sums[a->entries[e].row] += fabs(a->entries[e].value);
    }
    for (int e = 0; e < a->count; e++) {
        scaled.entries[e].value /= sums[a->entries[e].row];
    }
    for (int i = 0; i < a->rows; i++) {
        sums[i] = b[i] / sums[i];
    }
    double residual = worst_residual(&scaled, sums, x, 1);
    free(sums);
    free_entries(&scaled);
    return residual;
}

/* Its rows are dominated by their diagonal entries, have either sign, and differ in scale. */
static entry_list draw_dominant(dice *random, int n, double spread)
{
    entry_list a = {.rows = n, .columns = n};
    for (int i = 0; i < n; i++) {
        double scale = pow(spread, draw_between(random, -1, 1)) * (draw_one_in(random, 2) ? 1 : -1);
        double sum = 0.01;
        for (int j = draw_below(random, n / 3 + 1); j < n; j += 1 + draw_below(random, n / 2 + 1)) {
            double value = draw_between(random, -1, 1);
            if (j != i) {
                add_entry(&a, i, j, scale * value);
                sum += fabs(value);
            }
        }
        add_entry(&a, i, i, 1.1 * scale * sum);
    }
    return a;
}

static void drawn_matrices_are_solved(void **state)
{
    (void)state;
    for (int draw = 0; draw < test_run()->draws; draw++) {
        dice random = {(uint64_t)(test_run()->first_seed + draw)};
        int n = 1 + draw * 37 % 200;
        entry_list a = draw_dominant(&random, n, pow(1e10, draw % 3));
        input_style style = draw_style(&random);
        int sides = n < 4 ? 34 : 2;
        int restart = draw_one_in(&random, 3) ? 0 : 4 + draw_below(&random, 40);
        describe_case("draw %d, restart %d, %s", draw, restart, style_text(&style));
        double *due = draw_values(&random, (size_t)n * sides);
        double *b = product_of(&a, due, sides);
        outcome got = run_method(shared_context(), &a, &style, b, NULL, sides,
                                 ITERATING(.tolerance = 1e-9, .restart = restart));
        EXPECT_OK(got.status);
        double residual = worst_residual(&a, b, got.x, sides);
        EXPECT(residual <= 1.01e-9, "the residual is %g", residual);
        EXPECT_NEAR(scaled_residual(&a, b, got.x), 0, 1.01e-9);
        EXPECT_NEAR(got.result.residual, residual, 1e-13);
        EXPECT_NEAR(got.result.backward_error, backward_error_of(&a, b, got.x, sides), 1e-13);
        for (int i = 0; i < n * sides; i++) {
            EXPECT_NEAR(got.x[i], due[i], 1e-6);
        }
        free(got.x);
        free(b);
        free(due);
        free_entries(&a);
    }
}

/* For a load on one row, no x of fewer than n steps is better than zero. It has no diagonal, and
 * its basis takes two slabs. */
static void a_cyclic_shift_takes_a_whole_cycle(void **state)
{
    (void)state;
    enum { N = 37 };
    entry_list a = {.rows = N, .columns = N};
    for (int i = 0; i < N; i++) {
        add_entry(&a, (i + 1) % N, i, 2);
    }
    double b[N] = {1};
    assert_int_equal(expect_convergence(&a, b, ITERATING(.restart = INT32_MAX)), N);
    expect_failure(&a, b, ITERATING(.restart = 3, .max_iterations = INT64_MAX),
                   COPPICE_NO_CONVERGENCE, "longer restart");
    expect_failure(&a, b, ITERATING(.restart = 3, .max_iterations = 5), COPPICE_NO_CONVERGENCE,
                   "after 5 iterations");
    free_entries(&a);
}

/* A grid with constraints that tie pairs of its points. Their diagonal is `corner`, if not 0. */
static entry_list constrained_grid(double corner)
{
    entry_list a = generated_spd("poisson2d:6");
    for (int i = 0, points = a.rows; i < points; i += 4) {
        a.columns = ++a.rows;
        add_entry(&a, a.rows - 1, i, 1);
        add_entry(&a, a.rows - 1, i + 1, -1);
        if (corner != 0) {
            add_entry(&a, a.rows - 1, a.rows - 1, corner);
        }
    }
    return a;
}

static void a_missing_or_tiny_diagonal_is_replaced(void **state)
{
    (void)state;
    static const double corners[] = {0, 1e-17, -1e-300};
    for (size_t c = 0; c < COUNT_OF(corners); c += stride()) {
        describe_case("a diagonal of %g", corners[c]);
        entry_list a = constrained_grid(corners[c]);
        double *b = wavy_values(a.rows);
        assert_in_range(expect_convergence(&a, b, ITERATING(.restart = a.rows)), 2, a.rows);
        free(b);
        free_entries(&a);
    }
}

/* Some diagonal entries are tiny in their rows, but not in their columns. */
static void unknowns_may_have_unlike_units(void **state)
{
    (void)state;
    entry_list grid = generated_spd("poisson2d:7");
    entry_list a = blown(&grid, 0.5);
    double *b = wavy_values(a.rows);
    int64_t iterations = expect_convergence(&a, b, NULL);
    for (entry *e = a.entries; e < a.entries + a.count; e++) {
        e->value *= e->column % 3 == 0 ? 1e20 : 1;
    }
    assert_in_range(expect_convergence(&a, b, NULL), 2, 2 * iterations);
    free(b);
    free_entries(&a);
    free_entries(&grid);
}

/* The sum of a row may then be that of an entry whose unknown is tiny. */
static void rows_and_unknowns_of_unlike_units_give_no_wrong_x(void **state)
{
    (void)state;
    enum { N = 9 };
    entry_list grid = generated_spd("poisson2d:3");
    for (int seed = 0; seed < 40; seed += stride()) {
        describe_case("seed %d", seed);
        entry_list a = blown(&grid, 0.5);
        double *due = wavy_values(N);
        double *b = product_of(&a, due, 1);
        double *units = draw_values(&(dice){(uint64_t)seed}, 2L * N);
        for (int k = 0; k < 2 * N; k++) {
            units[k] = pow(1e12, units[k]);
        }
        for (entry *e = a.entries; e < a.entries + a.count; e++) {
            e->value *= units[e->row] / units[N + e->column];
        }
        double largest = 0;
        for (int i = 0; i < N; i++) {
            b[i] *= units[i];
            due[i] *= units[N + i];
            largest = fmax(largest, fabs(due[i]));
        }
        outcome got = run_plainly(&a, b, NULL);
        for (int i = 0; i < N && got.status == COPPICE_OK; i++) {
            EXPECT_NEAR(got.x[i], due[i], 1e-3 * largest);
        }
        free(got.x);
        free(units);
        free(b);
        free(due);
        free_entries(&a);
    }
    free_entries(&grid);
}

static void expect_help(const entry_list *nearby, coppice_method method, const entry_list *a,
                        int most_iterations)
{
    describe_case("method %d", method);
    factored help = factored_by(nearby, OPTIONS(.method = method));
    double *b = wavy_values(a->rows);
    assert_in_range(expect_convergence(nearby, b, ITERATING(.preconditioner = help.cholesky)), 1,
                    2);
    assert_in_range(expect_convergence(a, b, ITERATING(.preconditioner = help.cholesky)), 2,
                    most_iterations);
    free(b);
    free_factored(&help);
}

static void a_factor_of_any_method_preconditions(void **state)
{
    (void)state;
    entry_list definite = generated_spd("poisson2d:9");
    entry_list indefinite = constrained_grid(0);
    entry_list calm = blown(&definite, 0.01);
    entry_list tilted = blown(&indefinite, 0.01);
    expect_help(&definite, COPPICE_METHOD_CHOLESKY, &calm, 10);
    expect_help(&indefinite, COPPICE_METHOD_LDLT, &tilted, 10);
    entry_list steeper = blown(&indefinite, 0.02);
    expect_help(&tilted, COPPICE_METHOD_LU, &steeper, 10);
    free_entries(&steeper);
    free_entries(&tilted);
    free_entries(&calm);
    free_entries(&indefinite);
    free_entries(&definite);
}

/* In natural order each leaf, a singular 2 x 2 block, leaves a zero pivot before a dense border. */
static entry_list singular_leaves(int leaves)
{
    entry_list a = empty_symmetric(3 * leaves);
    for (int k = 0, border = 2 * leaves; k < leaves; k++) {
        add_entry(&a, 2 * k, 2 * k, 1);
        add_entry(&a, 2 * k + 1, 2 * k, 1);
        add_entry(&a, 2 * k + 1, 2 * k + 1, 1);
        add_entry(&a, border + k, 2 * k + 1, 0.4);
        for (int j = 0; j <= k; j++) {
            add_entry(&a, border + k, border + j, j == k ? 1 : 0.5 / leaves);
        }
    }
    return a;
}

static void perturbed_pivots_are_corrected(void **state)
{
    (void)state;
    entry_list a = singular_leaves(30);
    double *b = wavy_values(a.rows);
    for (coppice_method method = COPPICE_METHOD_LDLT; method <= COPPICE_METHOD_LU; method++) {
        describe_case("method %d", method);
        factored help =
            factored_by(&a, OPTIONS(.ordering = COPPICE_ORDERING_NATURAL, .method = method));
        assert_true(info_of(&help).perturbed_pivots > 0);
        assert_int_equal(expect_convergence(&a, b, ITERATING(.preconditioner = help.cholesky)), 1);
        free_factored(&help);
    }
    free(b);
    free_entries(&a);
}

/* Its rows sum to zero, and the wind does not let its columns. */
static entry_list drifting_grid(dice *random, int side)
{
    entry_list calm = springs(random, side, 10);
    entry_list a = blown(&calm, 0.3);
    for (int i = 0; i < a.rows; i++) {
        *value_at(&a, i, i) = 0;
    }
    for (const entry *e = a.entries; e < a.entries + a.count; e++) {
        *value_at(&a, e->row, e->row) -= e->row != e->column ? e->value : 0;
    }
    free_entries(&calm);
    return a;
}

static void a_singular_system_is_solved_only_in_its_range(void **state)
{
    (void)state;
    for (int draw = 0; draw < test_run()->draws; draw += stride()) {
        describe_case("draw %d", draw);
        dice random = {(uint64_t)(test_run()->first_seed + draw)};
        entry_list a = drifting_grid(&random, 2 + draw % 5);
        double *x = draw_values(&random, a.rows);
        double *b = product_of(&a, x, 1);
        expect_convergence(&a, b, NULL);
        b[a.rows / 2] += 1;
        outcome got = run_plainly(&a, b, NULL);
        EXPECT(got.status == COPPICE_SINGULAR || got.status == COPPICE_NO_CONVERGENCE,
               "the status is %s", coppice_status_name(got.status));
        free(got.x);
        free(b);
        free(x);
        free_entries(&a);
    }
    describe_case("an empty row");
    entry_list a = SYMMETRIC(2, {0, 0, 3});
    expect_convergence(&a, (double[]){1, 0}, NULL);
    expect_failure(&a, (double[]){1, 1}, NULL, COPPICE_SINGULAR, "singular");
}

/* The loose part's load is near the tolerance, so its residual could pass with any x. */
static void a_loose_part_beside_a_penalty_does_not_grow(void **state)
{
    (void)state;
    for (int seed = 0; seed < 24; seed += stride()) {
        describe_case("seed %d", seed);
        entry_list a = drifting_grid(&(dice){(uint64_t)seed}, 4);
        a.columns = ++a.rows;
        add_entry(&a, 16, 16, 1e30);
        double *b = wavy_values(a.rows);
        b[16] = 1e30 * pow(1.3, seed);
        outcome got = run_plainly(&a, b, ITERATING(.tolerance = 1e-2));
        for (int i = 0; i < 16; i++) {
            EXPECT_NEAR(got.x[i], 0, 1e12);
        }
        free(got.x);
        free(b);
        free_entries(&a);
    }
}

/* The second row's terms are 1e20, so no x that doubles can hold meets its b. */
static void a_huge_row_is_blamed_on_its_scale(void **state)
{
    (void)state;
    entry_list a = general_form(&SYMMETRIC(2, {0, 0, 3}, {1, 0, -1}, {1, 1, 7}));
    *value_at(&a, 1, 0) *= 1e20;
    *value_at(&a, 1, 1) *= 1e20;
    expect_failure(&a, (double[]){1, 1}, NULL, COPPICE_SINGULAR, "too badly scaled");
    free_entries(&a);
}

static void what_has_no_answer_is_refused(void **state)
{
    (void)state;
    entry_list grid = generated_spd("poisson2d:5");
    entry_list a = blown(&grid, 0.5);
    double *b = wavy_values(a.rows);
    expect_failure(&a, b, ITERATING(.tolerance = 1e-20, .max_iterations = INT64_MAX),
                   COPPICE_NO_CONVERGENCE, "rounding");
    expect_failure(&a, b, ITERATING(.restart = -1), COPPICE_INVALID_ARGUMENT, "restart");
    expect_failure(&a, b, ITERATING(.tolerance = NAN), COPPICE_INVALID_ARGUMENT, "tolerance");
    expect_failure(&a, b, &(coppice_gmres_options){0}, COPPICE_INVALID_ARGUMENT, "gmres_options");
    factored other = factored_plainly(&SYMMETRIC(1, {0, 0, 1}), NULL);
    expect_failure(&a, b, ITERATING(.preconditioner = other.cholesky), COPPICE_INVALID_ARGUMENT,
                   "another order");
    free_factored(&other);
    *value_at(&a, 0, 1) = INFINITY;
    expect_failure(&a, b, NULL, COPPICE_NOT_FINITE, "(1, 2)");
    a.columns++;
    expect_failure(&a, b, NULL, COPPICE_NOT_SQUARE, "square");
    EXPECT_STATUS(coppice_gmres(NULL, NULL, NULL, NULL, NULL), COPPICE_INVALID_ARGUMENT);
    free(b);
    free_entries(&a);
    free_entries(&grid);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(drawn_matrices_are_solved),
    cmocka_unit_test(a_cyclic_shift_takes_a_whole_cycle),
    cmocka_unit_test(a_missing_or_tiny_diagonal_is_replaced),
    cmocka_unit_test(unknowns_may_have_unlike_units),
    cmocka_unit_test(rows_and_unknowns_of_unlike_units_give_no_wrong_x),
    cmocka_unit_test(a_factor_of_any_method_preconditions),
    cmocka_unit_test(perturbed_pivots_are_corrected),
    cmocka_unit_test(a_singular_system_is_solved_only_in_its_range),
    cmocka_unit_test(a_loose_part_beside_a_penalty_does_not_grow),
    cmocka_unit_test(a_huge_row_is_blamed_on_its_scale),
    cmocka_unit_test(what_has_no_answer_is_refused)};

const test_group gmres_group = {"gmres", tests, COUNT_OF(tests), use_gmres};
