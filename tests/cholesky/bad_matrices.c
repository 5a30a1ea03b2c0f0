/* Well-formed matrices that have no Cholesky factor, and those just on the right side. */
#include "tests/cholesky/factored.h"
#include "tests/cholesky/groups.h"

#include <math.h>
#include <stdlib.h>

/* Rows 31 and 47, from 1, are not coupled. No other figure of a message is one of those. */
enum { N = 60, LOW = 30, HIGH = 46 };

/* The diagonals differ so much that only their geometric mean gives the right tolerance. */
#define SYMMETRY_TOLERANCE (1e-5 * sqrt(4 * 9e6))

static entry_list general_band(void)
{
    entry_list a = {.rows = N, .columns = N};
    for (int i = 0; i < N; i++) {
        add_entry(&a, i, i, i == HIGH ? 9e6 : 4);
        if (i > 0) {
            add_entry(&a, i, i - 1, -1);
            add_entry(&a, i - 1, i, -1);
        }
    }
    return a;
}

/* Frees the matrix. */
static void expect_verdict(entry_list a, coppice_status expected)
{
    matrix_input input = make_input(&a, &plain_style);
    EXPECT_STATUS(first_failure(&input, NULL), expected);
    free_input(&input);
    if (expected == COPPICE_NOT_SYMMETRIC) {
        EXPECT_NAMED(LOW + 1);
        EXPECT_NAMED(HIGH + 1);
    }
    if (expected == COPPICE_OK) {
        factored system = factored_plainly(&a, NULL);
        expect_solves(&system, &a, 1, REFINED_ERROR);
        free_factored(&system);
    }
    free_entries(&a);
}

static entry_list with_pair(double lower, double upper)
{
    entry_list a = general_band();
    add_entry(&a, HIGH, LOW, lower);
    add_entry(&a, LOW, HIGH, upper);
    return a;
}

static entry_list with_one_side(bool is_upper, double value)
{
    entry_list a = general_band();
    add_entry(&a, is_upper ? LOW : HIGH, is_upper ? HIGH : LOW, value);
    return a;
}

static void slight_differences_count_as_symmetric(void **state)
{
    (void)state;
    expect_verdict(with_pair(1, 1 + 0.9 * SYMMETRY_TOLERANCE), COPPICE_OK);
    expect_verdict(with_pair(1, 1 + 1.1 * SYMMETRY_TOLERANCE), COPPICE_NOT_SYMMETRIC);
    expect_verdict(with_pair(1, 1 - 1.1 * SYMMETRY_TOLERANCE), COPPICE_NOT_SYMMETRIC);
    expect_context_works();
}

static void absent_mirror_image_is_zero(void **state)
{
    (void)state;
    for (int is_upper = 0; is_upper <= 1; is_upper++) {
        describe_case("only the %s entry", is_upper ? "upper" : "lower");
        expect_verdict(with_one_side(is_upper, 0), COPPICE_OK);
        expect_verdict(with_one_side(is_upper, 0.9 * SYMMETRY_TOLERANCE), COPPICE_OK);
        expect_verdict(with_one_side(is_upper, 1.1 * SYMMETRY_TOLERANCE), COPPICE_NOT_SYMMETRIC);
    }
}

static void rectangle_is_not_square(void **state)
{
    (void)state;
    entry_list wide = general_band();
    wide.columns++;
    expect_verdict(wide, COPPICE_NOT_SQUARE);
    entry_list tall = general_band();
    tall.rows++;
    expect_verdict(tall, COPPICE_NOT_SQUARE);
    expect_context_works();
}

static void nan_and_infinity_are_not_finite(void **state)
{
    (void)state;
    const double values[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        describe_case("%g", values[i]);
        expect_verdict(with_pair(values[i], values[i]), COPPICE_NOT_FINITE);
        expect_verdict(with_pair(1, values[i]), COPPICE_NOT_FINITE);
        entry_list a = general_band();
        *value_at(&a, N - 1, N - 1) = values[i];
        expect_verdict(a, COPPICE_NOT_FINITE);
    }
    expect_context_works();
}

static void replaced_values_are_checked_too(void **state)
{
    (void)state;
    entry_list a = with_pair(1, 1);
    factored system = factored_plainly(&a, NULL);
    double *upper = value_at(&a, LOW, HIGH);
    *upper = 2;
    EXPECT_STATUS(refactor(&system, &a), COPPICE_NOT_SYMMETRIC);
    *upper = NAN;
    EXPECT_STATUS(refactor(&system, &a), COPPICE_NOT_FINITE);
    *upper = 1;
    EXPECT_OK(refactor(&system, &a));
    expect_solves(&system, &a, 1, REFINED_ERROR);
    free_factored(&system);
    free_entries(&a);
}

/* The hub's row is longer than a piece of a strip. Some faults are on the diagonal beside it. */
static void faults_are_found_anywhere_in_a_long_row(void **state)
{
    (void)state;
    enum { ROWS = 7000, HUB = 3333 };
    dice random = {(uint64_t)test_run()->first_seed};
    entry_list lower = arrow_spd(ROWS, HUB);
    entry_list a = general_form(&lower);
    factored system = factored_plainly(&a, NULL);
    for (int draw = 0; draw < 12; draw++) {
        int column = draw == 0 ? ROWS - 1 : (HUB + 1 + draw_below(&random, ROWS - 1)) % ROWS;
        int row = HUB;
        if (draw % 4 == 3) {
            row = column = HUB + draw - 8;
        }
        describe_case("entry (%d, %d), from 0", row, column);
        double *value = value_at(&a, row, column);
        double sound = *value;
        *value = draw % 2 == 0 ? sound + 1 : NAN;
        EXPECT_STATUS(refactor(&system, &a),
                      draw % 2 == 0 ? COPPICE_NOT_SYMMETRIC : COPPICE_NOT_FINITE);
        EXPECT_NAMED(row + 1);
        EXPECT_NAMED(column + 1);
        *value = sound;
    }
    EXPECT_OK(refactor(&system, &a));
    expect_solves(&system, &a, 1, REFINED_ERROR);
    free_factored(&system);
    free_entries(&a);
    free_entries(&lower);
}

static void moved_entry_changes_the_pattern(void **state)
{
    (void)state;
    entry_list a = SYMMETRIC(4, {0, 0, 4}, {1, 1, 4}, {2, 2, 4}, {3, 3, 4}, {2, 0, 1}, {3, 1, 1});
    /* Every row has as many entries as before. */
    entry_list moved =
        SYMMETRIC(4, {0, 0, 4}, {1, 1, 4}, {2, 2, 4}, {3, 3, 4}, {2, 1, 1}, {3, 0, 1});
    entry_list smaller = SYMMETRIC(1, {0, 0, 4});
    factored system = analysed_plainly(&a, NULL);
    const entry_list *others[] = {&moved, &smaller};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        coppice_matrix *other = create_matrix(system.context, others[i], &plain_style);
        EXPECT_STATUS(coppice_cholesky_factor(system.cholesky, other), COPPICE_PATTERN_CHANGED);
        coppice_matrix_free(other);
    }
    EXPECT_OK(coppice_cholesky_factor(system.cholesky, system.matrix));
    expect_solves(&system, &a, 1, REFINED_ERROR);
    free_factored(&system);
}

/* A negated diagonal entry spoils its own pivot and no earlier one. */
static void expect_earlier_of_two_pivots(const factored *system, entry_list *a, int earlier,
                                         int later)
{
    describe_case("bad pivots in rows %d and %d of A, from 0", earlier, later);
    double *diagonals[] = {value_at(a, earlier, earlier), value_at(a, later, later)};
    *diagonals[0] *= -1;
    *diagonals[1] *= -1;
    EXPECT_STATUS(refactor(system, a), COPPICE_NOT_POSITIVE_DEFINITE);
    EXPECT_NAMED(earlier + system->style.index_base);
    EXPECT_NEAR(info_of(system).failed_column, earlier + system->style.index_base, 0);
    *diagonals[0] *= -1;
    *diagonals[1] *= -1;
}

static void earliest_bad_pivot_is_named(void **state)
{
    (void)state;
    dice random = {(uint64_t)test_run()->first_seed};
    entry_list a = generated_spd("poisson3d:7");
    const coppice_cholesky_options *plans[] = {NULL, OPTIONS(SMALL_PIECES)};
    for (size_t plan = 0; plan < COUNT_OF(plans); plan++) {
        input_style style = draw_style(&random);
        factored system = analysed_in(shared_context(), &a, &style, plans[plan]);
        int *order = permutation_of(&system);
        int n = a.rows;
        expect_earlier_of_two_pivots(&system, &a, order[0], order[n - 1]);
        expect_earlier_of_two_pivots(&system, &a, order[n - 2], order[n - 1]);
        for (int draw = 0; draw < test_run()->draws / 2; draw++) {
            int first = draw_below(&random, n - 1);
            int second = first + 1 + draw_below(&random, n - 1 - first);
            expect_earlier_of_two_pivots(&system, &a, order[first], order[second]);
        }
        EXPECT_OK(refactor(&system, &a));
        EXPECT_NEAR(info_of(&system).failed_column, -1, 0);
        expect_solves(&system, &a, 1, REFINED_ERROR);
        free(order);
        free_factored(&system);
    }
    free_entries(&a);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(slight_differences_count_as_symmetric),
    cmocka_unit_test(absent_mirror_image_is_zero),
    cmocka_unit_test(rectangle_is_not_square),
    cmocka_unit_test(nan_and_infinity_are_not_finite),
    cmocka_unit_test(replaced_values_are_checked_too),
    cmocka_unit_test(faults_are_found_anywhere_in_a_long_row),
    cmocka_unit_test(moved_entry_changes_the_pattern),
    cmocka_unit_test(earliest_bad_pivot_is_named),
};

const test_group bad_matrices_group = {"bad_matrices", tests, COUNT_OF(tests), NULL};
