/* Kinds of fault that users have met in other solvers, each on a small input with a known answer.
 */
#include "tests/cholesky/groups.h"
#include "tests/cholesky/reference.h"

#include <math.h>
#include <stdlib.h>

static const coppice_ordering computed_orderings[] = {
    COPPICE_ORDERING_AUTO, COPPICE_ORDERING_METIS, COPPICE_ORDERING_AMD, COPPICE_ORDERING_NATURAL,
    COPPICE_ORDERING_DISSECTION};

static void expect_constant_solution(const factored *system, double *b, double value)
{
    double *x = solution_of(system, b, 1, false);
    for (int64_t i = 0; i < coppice_matrix_rows(system->matrix); i++) {
        EXPECT_NEAR(x[i], value, 1e-15);
    }
    free(x);
}

static void expect_bad_pivot(const entry_list *a, int column)
{
    factored system = analysed_plainly(a, NATURAL_ORDER);
    EXPECT_STATUS(coppice_cholesky_factor(system.cholesky, system.matrix),
                  COPPICE_NOT_POSITIVE_DEFINITE);
    EXPECT_NAMED(column);
    assert_int_equal(info_of(&system).failed_column, column);
    coppice_vector *b = create_vector(system.context, a->rows, 1, NULL);
    EXPECT_STATUS(coppice_cholesky_solve(system.cholesky, b, b), COPPICE_NOT_FACTORED);
    coppice_vector_free(b);
    free_factored(&system);
    expect_context_works();
}

static void nan_is_refused(void **state)
{
    (void)state;
    matrix_input input = make_input(&SYMMETRIC(2, {0, 0, 4}, {1, 0, NAN}, {1, 1, 3}), &plain_style);
    EXPECT_STATUS(first_failure(&input, NULL), COPPICE_NOT_FINITE);
    free_input(&input);
}

static void indefinite_matrix_names_its_column(void **state)
{
    (void)state;
    expect_bad_pivot(&SYMMETRIC(2, {0, 0, 1}, {1, 0, 2}, {1, 1, 1}), 2);
}

static void empty_column_is_a_null_pivot(void **state)
{
    (void)state;
    entry_list a = SYMMETRIC(3, {0, 0, 1}, {1, 1, 1});
    EXPECT_OK(solve_in_manner(&a, (double[]){1, 1, 0}, 1, 0, NULL));
    EXPECT_STATUS(solve_in_manner(&a, (double[]){1, 1, 1}, 1, 0, NULL), COPPICE_SINGULAR);
}

static coppice_cholesky_info analysis_of_arrow(int n, int hub)
{
    entry_list a = arrow_spd(n, hub);
    factored system = analysed_plainly(&a, NATURAL_ORDER);
    coppice_cholesky_info info = info_of(&system);
    free_factored(&system);
    free_entries(&a);
    return info;
}

static void counts_pass_32_bits(void **state)
{
    (void)state;
    coppice_cholesky_info hub_first = analysis_of_arrow(100000, 0);
    EXPECT_NEAR(hub_first.factor_entries, 5000050000, 0);
    EXPECT_NEAR(hub_first.factor_flops, 333338333350000, 0);
    assert_true(hub_first.factor_bytes >= 8 * hub_first.factor_entries);
    EXPECT_NEAR(analysis_of_arrow(100000, 99999).factor_entries, 199999, 0);
}

/* A supernode for each block would make an update as large as the border. */
static void small_blocks_with_one_border_share_supernodes(void **state)
{
    (void)state;
    enum { BLOCKS = 400, BORDER = 100, N = 3 * BLOCKS + BORDER };
    dice random = {1};
    entry_list a = empty_symmetric(N);
    for (int i = 0; i < N; i++) {
        bool is_border = i >= N - BORDER;
        for (int j = is_border ? 0 : i - i % 3; j <= i; j++) {
            /* Some blocks lack a row of the border, and some have a row that is not tied to it. */
            bool is_absent =
                is_border && j < N - BORDER && ((j / 3 % 50 == 0 && i == N - 2) || j % 21 == 0);
            if (!is_absent) {
                add_entry(&a, i, j, 1);
            }
        }
    }
    draw_spd_values(&random, &a);
    for (int is_cut = 0; is_cut <= 1; is_cut++) {
        factored system = factored_plainly(&a, is_cut ? OPTIONS(SMALL_PIECES) : NATURAL_ORDER);
        EXPECT(info_of(&system).supernodes < BLOCKS / 3, "%d supernodes",
               (int)info_of(&system).supernodes);
        expect_solves(&system, &a, 2, REFINED_ERROR);
        free_factored(&system);
    }
    free_entries(&a);
}

static void second_factorisation_works(void **state)
{
    (void)state;
    double b[] = {6, 5};
    factored system = factored_plainly(&SYMMETRIC(2, {0, 0, 4}, {1, 0, 2}, {1, 1, 3}), NULL);
    expect_constant_solution(&system, b, 1);
    EXPECT_OK(refactor(&system, &SYMMETRIC(2, {0, 0, 8}, {1, 0, 4}, {1, 1, 6})));
    expect_constant_solution(&system, b, 0.5);
    free_factored(&system);
}

static void stale_analysis_is_refused(void **state)
{
    (void)state;
    entry_list coupled = SYMMETRIC(2, {0, 0, 4}, {1, 0, 2}, {1, 1, 3});
    coppice_matrix *matrix = create_matrix(shared_context(), &coupled, &plain_style);

    factored diagonal = factored_plainly(&SYMMETRIC(2, {0, 0, 4}, {1, 1, 3}), NULL);
    EXPECT_STATUS(coppice_cholesky_factor(diagonal.cholesky, matrix), COPPICE_PATTERN_CHANGED);
    free_factored(&diagonal);

    factored with_zero = factored_plainly(&SYMMETRIC(2, {0, 0, 4}, {1, 0, 0}, {1, 1, 3}), NULL);
    EXPECT_OK(coppice_cholesky_factor(with_zero.cholesky, matrix));
    expect_constant_solution(&with_zero, (double[]){6, 5}, 1);
    free_factored(&with_zero);
    coppice_matrix_free(matrix);
}

static void graph_without_edges_is_ordered(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(computed_orderings); i++) {
        describe_case("ordering %d", computed_orderings[i]);
        factored system = factored_plainly(&SYMMETRIC(3, {0, 0, 1}, {1, 1, 4}, {2, 2, 9}),
                                           OPTIONS(.ordering = computed_orderings[i]));
        expect_constant_solution(&system, (double[]){1, 4, 9}, 1);
        free_factored(&system);
    }
}

static void no_permutation_is_hidden(void **state)
{
    (void)state;
    entry_list a = arrow_spd(5, 0);
    for (size_t i = 0; i < COUNT_OF(computed_orderings); i++) {
        describe_case("ordering %d", computed_orderings[i]);
        factored system = factored_plainly(&a, OPTIONS(.ordering = computed_orderings[i]));
        expect_factor_of(&system, &a);
        free_factored(&system);
    }
    free_entries(&a);
}

#define GIVEN(...)                                                                                 \
    OPTIONS(.ordering = COPPICE_ORDERING_GIVEN, .permutation = (int32_t[]){__VA_ARGS__})

static void given_permutation_is_checked(void **state)
{
    (void)state;
    entry_list a = SYMMETRIC(3, {0, 0, 4}, {1, 0, 1}, {1, 1, 5}, {2, 1, 2}, {2, 2, 6});
    input_style from_zero = plain_style;
    from_zero.index_base = 0;
    matrix_input input = make_input(&a, &from_zero);
    EXPECT_REFUSED(first_failure(&input, GIVEN(1, 2, 3)));
    EXPECT_REFUSED(first_failure(&input, GIVEN(0, 0, 1)));
    EXPECT_REFUSED(first_failure(&input, GIVEN(-1, 0, 1)));
    free_input(&input);

    factored system = factored_in(shared_context(), &a, &from_zero, GIVEN(2, 0, 1));
    expect_factor_of(&system, &a);
    expect_constant_solution(&system, (double[]){5, 8, 8}, 1);
    free_factored(&system);
}

static entry_list path_laplacian(dice *random, int n, double fixed_end, double scale)
{
    entry_list a = empty_symmetric(n);
    double previous = fixed_end;
    for (int i = 0; i < n; i++) {
        double weight = i + 1 < n ? draw_between(random, 0.1, 1) : 0;
        add_entry(&a, i, i, scale * (previous + weight));
        if (i + 1 < n) {
            add_entry(&a, i + 1, i, -scale * weight);
        }
        previous = weight;
    }
    return a;
}

/* Collective. Whether the pivots are flagged, which the log must hear of too. */
static bool is_warned_about(const factored *system, int warnings_before)
{
    coppice_pivots pivots = pivots_of(system);
    bool logged = job_max(logged_warnings() - warnings_before) > 0;
    EXPECT(logged == (pivots.nearly_singular != 0),
           "nearly_singular is %d, but the log %s a warning", pivots.nearly_singular,
           logged ? "has" : "lacks");
    return logged;
}

static void forgotten_boundary_condition_is_noticed(void **state)
{
    (void)state;
    for (int seed = 0; seed < test_run()->draws; seed++) {
        describe_case("weights %d", seed);
        entry_list a = path_laplacian(&(dice){seed}, 100, 0, 1);
        factored system = analysed_plainly(
            &a, OPTIONS(.ordering = computed_orderings[seed % COUNT_OF(computed_orderings)]));
        int warnings = logged_warnings();
        coppice_status status = coppice_cholesky_factor(system.cholesky, system.matrix);
        if (status == COPPICE_OK) {
            EXPECT(is_warned_about(&system, warnings), "no warning of a pivot ratio of %g",
                   pivots_of(&system).min_ratio);
        } else {
            EXPECT_STATUS(status, COPPICE_NOT_POSITIVE_DEFINITE);
        }
        free_factored(&system);
        free_entries(&a);
    }
}

static void small_sound_pivots_are_not_warned_about(void **state)
{
    (void)state;
    entry_list a = path_laplacian(&(dice){1}, 100, 1, 1e-20);
    factored system = analysed_plainly(&a, NULL);
    int warnings = logged_warnings();
    EXPECT_OK(coppice_cholesky_factor(system.cholesky, system.matrix));
    assert_false(is_warned_about(&system, warnings));
    expect_solves(&system, &a, 1, REFINED_ERROR);
    free_factored(&system);
    free_entries(&a);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(nan_is_refused),
    cmocka_unit_test(indefinite_matrix_names_its_column),
    cmocka_unit_test(empty_column_is_a_null_pivot),
    cmocka_unit_test(counts_pass_32_bits),
    cmocka_unit_test(small_blocks_with_one_border_share_supernodes),
    cmocka_unit_test(second_factorisation_works),
    cmocka_unit_test(stale_analysis_is_refused),
    cmocka_unit_test(graph_without_edges_is_ordered),
    cmocka_unit_test(no_permutation_is_hidden),
    cmocka_unit_test(given_permutation_is_checked),
    cmocka_unit_test(forgotten_boundary_condition_is_noticed),
    cmocka_unit_test(small_sound_pivots_are_not_warned_about),
};

const test_group known_faults_group = {"known_faults", tests, COUNT_OF(tests), NULL};
