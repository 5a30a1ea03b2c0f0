/* What each method takes and refuses, and when `auto` goes over to LU. */
#include "tests/unsymmetric/groups.h"
#include "tests/unsymmetric/models.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void expect_analysis_gives(const entry_list *a, coppice_method method, coppice_status status)
{
    coppice_matrix *matrix = create_matrix(shared_context(), a, &plain_style);
    coppice_solver *solver = NULL;
    EXPECT_STATUS(coppice_solver_analyse(matrix, OPTIONS(.method = method), &solver), status);
    assert_null(solver);
    coppice_matrix_free(matrix);
}

static void auto_takes_lu_at_the_analysis(void **state)
{
    (void)state;
    entry_list a = generated_spd("convection3d:9");
    factored system = solver_in(shared_context(), &a, &plain_style, NULL);
    EXPECT_METHOD(&system, COPPICE_METHOD_LU);
    EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
    expect_solves_both_ways(&system, &a, 3);
    EXPECT_NEAR(expect_determinant(&system, 1, 0), convection3d_log_determinant(9), 1e-9);
    EXPECT_NEAR(pivots_of(&system).log_determinant, convection3d_log_determinant(9), 1e-9);
    EXPECT_NEAR(pivots_of(&system).nearly_singular, 0, 0);
    coppice_solver_info info = info_of(&system);
    EXPECT_NEAR(info.analyses, 1, 0);
    EXPECT_NEAR(info.perturbed_pivots, 0, 0);
    EXPECT_NEAR(info.failed_column, -1, 0);
    EXPECT_NEAR(info.backward_error, 0, REFINED_ERROR);
    expect_analysis_gives(&a, COPPICE_METHOD_CHOLESKY, COPPICE_NOT_SYMMETRIC);
    expect_analysis_gives(&a, COPPICE_METHOD_LDLT, COPPICE_NOT_SYMMETRIC);
    free_factored(&system);
    free_entries(&a);
}

/* In one order, U is as large as Cholesky's L. */
static void lu_counts_both_factors(void **state)
{
    (void)state;
    entry_list a = generated_spd("convection3d:7");
    entry_list definite = generated_spd("poisson3d:7");
    factored system = solver_of(&a, NULL);
    int *order = permutation_of(&system);
    for (int k = 0; k < a.rows; k++) {
        order[k] += plain_style.index_base;
    }
    const coppice_solver_options *given =
        OPTIONS(.ordering = COPPICE_ORDERING_GIVEN, .permutation = order);
    factored again = solver_of(&a, given);
    factored halved = solver_of(&definite, given);
    coppice_solver_info half = info_of(&halved);
    EXPECT_NEAR(info_of(&system).factor_entries, 2 * half.factor_entries, a.rows);
    EXPECT_NEAR(info_of(&system).factor_flops / half.factor_flops, 2, 0.1);
    EXPECT_NEAR(info_of(&again).factor_entries, info_of(&system).factor_entries, 0);
    free_factored(&halved);
    free_factored(&again);
    free_factored(&system);
    free(order);
    free_entries(&definite);
    free_entries(&a);
}

/* The grid starts definite, or else indefinite. It gets new values, or else is made anew. */
static void auto_goes_over_to_lu_and_stays(void **state)
{
    (void)state;
    for (int k = 0; k < 8; k++) {
        double shift = k % 4 < 2 ? 0.5 : -1.1;
        solve_request how = {1, .in_graph = k % 2 == 1, .factors_first = true};
        describe_case("a shift of %g%s", shift, how.in_graph ? ", in a graph" : "");
        entry_list still = drifting_grids(9, 1, 0, shift);
        entry_list a = drifting_grids(9, 1, 0.25, shift);
        factored system = solver_of(&still, OPTIONS(SMALL_PIECES));
        expect_dense_answers(&system, &still);
        EXPECT_METHOD(&system, shift > 0 ? COPPICE_METHOD_CHOLESKY : COPPICE_METHOD_LDLT);

        double *b = load_in_range(&a, 1);
        double *x = job_allocate(a.rows, sizeof *x);
        if (k < 4) {
            EXPECT_OK(replace_values(system.matrix, &a, &system.style));
        } else {
            coppice_matrix_free(system.matrix);
            system.matrix = create_matrix(system.context, &a, &system.style);
        }
        if (how.in_graph) {
            EXPECT_STATUS(try_solve(&system, how, b, x), COPPICE_NOT_SYMMETRIC);
        }
        EXPECT_OK(try_solve(&system, how, b, x));
        expect_accurate(&a, b, x, 1);
        expect_dense_answers(&system, &a);
        EXPECT_METHOD(&system, COPPICE_METHOD_LU);

        EXPECT_OK(refactor(&system, &still));
        expect_dense_answers(&system, &still);
        EXPECT_METHOD(&system, COPPICE_METHOD_LU);
        EXPECT_NEAR(info_of(&system).analyses, 2, 0);
        free(x);
        free(b);
        free_factored(&system);
        free_entries(&a);
        free_entries(&still);
    }
}

static void symmetric_methods_refuse_later_values(void **state)
{
    (void)state;
    entry_list still = drifting_grids(5, 1, 0, 1);
    entry_list a = drifting_grids(5, 1, 0.25, 1);
    for (coppice_method method = COPPICE_METHOD_CHOLESKY; method <= COPPICE_METHOD_LDLT; method++) {
        factored system = solver_of(&still, OPTIONS(.method = method));
        for (int attempt = 0; attempt < 2; attempt++) {
            EXPECT_STATUS(refactor(&system, &a), COPPICE_NOT_SYMMETRIC);
        }
        EXPECT_OK(refactor(&system, &still));
        expect_dense_answers(&system, &still);
        EXPECT_METHOD(&system, method);
        free_factored(&system);
    }
    free_entries(&a);
    free_entries(&still);
}

/* Its own row would take the entry for rounding, and it has no mirror image to be judged by the
 * other. */
static void a_tie_to_a_tiny_row_counts(void **state)
{
    (void)state;
    for (int first = 0; first < 2; first++) {
        entry_list a = drifting_grids(9, 1, 0, 1);
        int tiny = a.rows;
        int tied = first ? 0 : tiny / 2;
        a.columns = ++a.rows;
        add_entry(&a, tiny, tiny, 1e-30);
        add_entry(&a, tied, tiny, 1e-15);
        expect_analysis_gives(&a, COPPICE_METHOD_LDLT, COPPICE_NOT_SYMMETRIC);
        factored system = solver_of(&a, NULL);
        double b[9 * 9 + 1] = {0};
        double x[9 * 9 + 1];
        b[tiny] = 1e-15;
        EXPECT_OK(try_solve(&system, (solve_request){.sides = 1}, b, x));
        double *product = product_of(&a, x, 1);
        EXPECT_NEAR(product[tied], 0, 1e-12);
        EXPECT_NEAR(x[tiny], 1e15, 1e3);
        free(product);
        free_factored(&system);
        free_entries(&a);
    }
}

static void expect_lu_is_named(void)
{
    EXPECT(strstr(coppice_last_message(), "LU") != NULL, "\"%s\" does not name LU",
           coppice_last_message());
}

/* The other side holds zeros, or no entries. */
static void a_triangle_needs_the_method_lu(void **state)
{
    (void)state;
    entry_list whole = drifting_grids(6, 1, 0.5, 1);
    for (int k = 0; k < 4; k++) {
        bool lists_zeros = k >= 2;
        describe_case("%s triangle%s", k % 2 ? "upper" : "lower", lists_zeros ? ", and zeros" : "");
        entry_list a = {.rows = whole.rows, .columns = whole.rows};
        for (const entry *e = whole.entries; e < whole.entries + whole.count; e++) {
            bool is_kept = k % 2 == 1 ? e->row <= e->column : e->row >= e->column;
            if (is_kept || lists_zeros) {
                add_entry(&a, e->row, e->column, is_kept ? e->value : 0);
            }
        }
        expect_analysis_gives(&a, COPPICE_METHOD_AUTO, COPPICE_NOT_SYMMETRIC);
        expect_lu_is_named();
        factored system = solver_of(&a, LU);
        expect_dense_answers(&system, &a);
        free_factored(&system);
        free_entries(&a);
    }
    free_entries(&whole);
}

/* Also one that lists a triangle, and whose diagonal is empty. */
static void lu_takes_a_symmetric_matrix(void **state)
{
    (void)state;
    entry_list matrices[] = {generated_spd("poisson2d:9"), generated_spd("kkt3d:3"),
                             SYMMETRIC(4, {1, 0, 2}, {2, 1, 3}, {3, 2, 4})};
    dice random = {(uint64_t)test_run()->first_seed};
    for (entry_list *a = matrices; a < matrices + COUNT_OF(matrices); a++) {
        entry_list general = general_form(a);
        input_style style = draw_style(&random);
        for (style.storage = 0; style.storage <= COPPICE_EITHER_TRIANGLE; style.storage++) {
            describe_case("%d rows; %s", a->rows, style_text(&style));
            factored system = solver_in(shared_context(), a, &style, LU);
            EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
            expect_dense_answers(&system, &general);
            EXPECT_METHOD(&system, COPPICE_METHOD_LU);
            EXPECT_NEAR(inertia_of(&system).negative, -1, 0);
            free_factored(&system);
        }
        free_entries(&general);
        free_entries(a);
    }
}

/* With a drift of 1e-6 only refinement against the right matrix tells A^T from A. */
static void every_method_solves_with_the_transpose(void **state)
{
    (void)state;
    for (int k = 0; k < 8; k++) {
        coppice_method method = (coppice_method)(k / 2);
        entry_list a = drifting_grids(12, 1, k % 2 * 5e-7, method == COPPICE_METHOD_LDLT ? -9 : 1);
        describe_case("method %d, %s symmetric", method, k % 2 == 1 ? "nearly" : "exactly");
        factored system = solver_of(&a, OPTIONS(SMALL_PIECES, .method = method));
        expect_solves_both_ways(&system, &a, 3);
        EXPECT_METHOD(&system, method == COPPICE_METHOD_AUTO ? COPPICE_METHOD_CHOLESKY : method);
        entry_list transpose = transpose_of(&a);
        double *b = load_in_range(&transpose, 1);
        double *x = job_allocate(a.rows, sizeof *x);
        EXPECT_OK(
            try_solve(&system, (solve_request){1, true, true, true, .is_transposed = true}, b, x));
        /* Cholesky has one step of refinement there, which squares the difference. */
        expect_backward_error(&transpose, b, x, 1, k % 2 == 1 ? 1e-11 : REFINED_ERROR);
        free(x);
        free(b);
        free_factored(&system);
        free_entries(&transpose);
        free_entries(&a);
    }
}

/* The first `fixed` rows are the identity's. */
static entry_list pipe_between_walls(int n, int fixed, double behind, double ahead)
{
    entry_list a = {.rows = n, .columns = n};
    for (int i = 0; i < n; i++) {
        add_entry(&a, i, i, i < fixed ? 1 : behind + ahead);
        if (i > 0) {
            add_entry(&a, i, i - 1, -behind);
        }
        if (i >= fixed && i + 1 < n) {
            add_entry(&a, i, i + 1, -ahead);
        }
    }
    return a;
}

/* The drift passes for symmetric. The determinant is the sum of (1 + drift)^k for k up to N. */
static void weak_convection_on_a_fine_mesh_takes_lu(void **state)
{
    (void)state;
    enum { N = 2000 };
    const double drift = 0x1p-18;
    for (int k = 0; k < 12; k++) {
        int fixed = k % 2;
        double ahead = k / 2 % 2 == 0 ? 1 : 1 + drift; /* the second keeps Cholesky */
        solve_request how = {1, true, k / 4 == 2, k / 4 == 2, .is_transposed = k % 3 == 0};
        describe_case("case %d", k);
        entry_list a = pipe_between_walls(N + fixed, fixed, 2 + drift - ahead, ahead);
        factored system = solver_of(&a, NULL);
        if (k / 4 > 0) {
            entry_list solved = how.is_transposed ? transpose_of(&a) : copy_entries(&a);
            double *b = job_allocate(a.rows, sizeof *b);
            double *x = job_allocate(a.rows, sizeof *x);
            b[N / 2] = 1;
            if (how.in_graph) {
                assert_int_not_equal(try_solve(&system, how, b, x), COPPICE_OK);
            }
            EXPECT_OK(try_solve(&system, how, b, x));
            expect_accurate(&solved, b, x, 1);
            free(x);
            free(b);
            free_entries(&solved);
        }
        double expected = log(expm1((N + 1) * log1p(drift)) / drift);
        if (k % 4 != 1) { /* else the inertia is the first call to need LU */
            EXPECT_NEAR(pivots_of(&system).log_determinant, expected, 1e-8);
        }
        EXPECT_NEAR(inertia_of(&system).log_determinant, expected, 1e-8);
        EXPECT_OK(refactor(&system, &a));
        expect_solves_both_ways(&system, &a, 2);
        EXPECT_METHOD(&system, COPPICE_METHOD_LU);
        free_factored(&system);
        free_entries(&a);
    }
}

/* The tie's mirror images differ by 5e-12 of their size, which is half of a spring. */
static void one_unsymmetric_tie_takes_lu(void **state)
{
    (void)state;
    enum { N = 100000, TIED = 1000 };
    entry_list a = {.rows = N, .columns = N};
    for (int i = 0; i < N; i++) {
        add_entry(&a, i, i, i == TIED || i == TIED + 1 ? 3 + 1e11 : 3);
        if (i > 0) {
            add_entry(&a, i, i - 1, i == TIED + 1 ? -1 - 1e11 : -1);
            add_entry(&a, i - 1, i, i == TIED + 1 ? -0.5 - 1e11 : -1);
        }
    }
    factored by_lu = solver_of(&a, LU);
    factored system = solver_of(&a, NULL);
    EXPECT_NEAR(pivots_of(&system).log_determinant, pivots_of(&by_lu).log_determinant, 1e-4);
    EXPECT_METHOD(&system, COPPICE_METHOD_LU);
    free_factored(&system);
    free_factored(&by_lu);
    free_entries(&a);
}

/* I + c P is dominant once its rows have moved, and its pivots grow as c^n if they stay. */
static void a_cycle_may_outweigh_the_diagonal(void **state)
{
    (void)state;
    enum { N = 3001 };
    static const double weights[] = {1.1, 2, 9};
    for (const double *c = weights; c < weights + COUNT_OF(weights); c++) {
        describe_case("a weight of %g", *c);
        entry_list a = {.rows = N, .columns = N};
        for (int i = 0; i < N; i++) {
            add_entry(&a, i, i, 1);
            add_entry(&a, i, (i + 1) % N, *c);
        }
        factored system = solver_of(&a, NULL);
        expect_solves_both_ways(&system, &a, 1);
        EXPECT_NEAR(expect_determinant(&system, 1, 0), N * log(*c), 1e-8);
        free_factored(&system);
        free_entries(&a);
    }
}

static void perturbed_pivots_are_corrected(void **state)
{
    (void)state;
    entry_list a = singular_leaves(70);
    factored system = solver_of(&a, NATURAL_ORDER);
    expect_dense_answers(&system, &a);
    assert_true(info_of(&system).perturbed_pivots > 0);
    free_factored(&system);
    free_entries(&a);
}

/* Correcting each would take time that grows with the square of the rows. */
static void many_weak_links_need_no_correction(void **state)
{
    (void)state;
    enum { PAIRS = 300 };
    entry_list a = {.rows = 2 * PAIRS, .columns = 2 * PAIRS};
    for (int i = 0; i < a.rows; i += 2) {
        add_entry(&a, i, i, 1);
        add_entry(&a, i, i + 1, -2);
        add_entry(&a, i + 1, i, -1);
        add_entry(&a, i + 1, i + 1, 2 + 0x1p-32);
    }
    factored system = solver_of(&a, NULL);
    expect_solves_both_ways(&system, &a, 1);
    EXPECT_NEAR(expect_determinant(&system, 1, 0), PAIRS * log(0x1p-32), 1e-3);
    EXPECT_NEAR(info_of(&system).perturbed_pivots, 0, 0);
    free_factored(&system);
    free_entries(&a);
}

/* Even that of a positive definite matrix. */
static void an_lu_factor_is_not_exported(void **state)
{
    (void)state;
    for (int k = 0; k < 2; k++) {
        entry_list a = drifting_grids(4, 1, k * 0.5, 1);
        factored system = solver_of(&a, LU);
        coppice_sparse *factor = NULL;
        assert_int_not_equal(coppice_cholesky_export(system.cholesky, &factor), COPPICE_OK);
        assert_true(*coppice_last_message() != '\0');
        assert_null(factor);
        expect_dense_answers(&system, &a);
        free_factored(&system);
        free_entries(&a);
    }
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(auto_takes_lu_at_the_analysis),
    cmocka_unit_test(lu_counts_both_factors),
    cmocka_unit_test(auto_goes_over_to_lu_and_stays),
    cmocka_unit_test(symmetric_methods_refuse_later_values),
    cmocka_unit_test(a_tie_to_a_tiny_row_counts),
    cmocka_unit_test(a_triangle_needs_the_method_lu),
    cmocka_unit_test(lu_takes_a_symmetric_matrix),
    cmocka_unit_test(every_method_solves_with_the_transpose),
    cmocka_unit_test(weak_convection_on_a_fine_mesh_takes_lu),
    cmocka_unit_test(one_unsymmetric_tie_takes_lu),
    cmocka_unit_test(a_cycle_may_outweigh_the_diagonal),
    cmocka_unit_test(perturbed_pivots_are_corrected),
    cmocka_unit_test(many_weak_links_need_no_correction),
    cmocka_unit_test(an_lu_factor_is_not_exported),
};

const test_group methods_group = {"methods", tests, COUNT_OF(tests), NULL};
