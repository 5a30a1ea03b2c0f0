/* Matrices that are symmetric but for rows or columns with only a diagonal entry. */
#include "tests/indefinite/draft.h"
#include "tests/unsymmetric/groups.h"
#include "tests/unsymmetric/models.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Between two fixed ends. Their rows keep their zeros. */
static entry_list rod(int n)
{
    entry_list a = {.rows = n, .columns = n};
    for (int i = 0; i < n; i++) {
        bool is_end = i == 0 || i == n - 1;
        for (int j = i > 0 ? i - 1 : 0; j <= i + 1 && j < n; j++) {
            add_entry(&a, i, j, is_end ? i == j : i == j ? 2 : -1);
        }
    }
    return a;
}

static void a_rod_takes_cholesky(void **state)
{
    (void)state;
    entry_list a = rod(5);
    factored system = solver_of(&a, NULL);
    double *x = solution_of(&system, (double[]){0, 0, 0, 0, 1}, 1, false);
    for (int i = 0; i < 5; i++) {
        EXPECT_NEAR(x[i], i / 4.0, 1e-15);
    }
    EXPECT_NEAR(expect_determinant(&system, 1, 0), log(4), 1e-14);
    EXPECT_METHOD(&system, COPPICE_METHOD_CHOLESKY);
    EXPECT_NEAR(info_of(&system).analyses, 1, 0);
    coppice_sparse *factor = NULL;
    EXPECT_STATUS(coppice_cholesky_export(system.cholesky, &factor), COPPICE_NOT_SYMMETRIC);
    free(x);
    free_factored(&system);
    free_entries(&a);
}

typedef enum line_kind { FREE, ROW_IS_FIXED, COLUMN_IS_FIXED } line_kind;

static void add_unless_fixed(entry_list *a, const line_kind *kind, bool keeps_zeros, entry e)
{
    bool is_zero = kind[e.row] == ROW_IS_FIXED || kind[e.column] == COLUMN_IS_FIXED;
    if (!is_zero || keeps_zeros) {
        add_entry(a, e.row, e.column, is_zero ? 0 : e.value);
    }
}

/* Dominant, so that it is regular; and with a free pair, so that it is not triangular. Unknown 2 is
 * fixed, and joined to those. `values` changes all but the pattern. */
static entry_list draw_fixed(dice pattern, dice *values, bool is_definite)
{
    int n = 3 + draw_below(&pattern, 90);
    int kinds = 1 + draw_below(&pattern, 3);
    bool keeps_zeros = draw_one_in(&pattern, 2);
    line_kind *kind = calloc((size_t)n, sizeof *kind);
    double *sums = calloc((size_t)n, sizeof *sums);
    entry_list a = {.rows = n, .columns = n};
    for (int i = 0; i < n; i++) {
        bool is_fixed = i == 2 || (i > 2 && draw_one_in(&pattern, 3));
        kind[i] = !is_fixed ? FREE : kinds < 3 ? kinds : 1 + draw_below(&pattern, 2);
        for (int j = 0; j < i; j++) {
            if (i > 2 && !draw_one_in(&pattern, 1 + n / 5)) {
                continue;
            }
            double value = draw_signed(values);
            sums[i] += fabs(value);
            sums[j] += fabs(value);
            add_unless_fixed(&a, kind, keeps_zeros, (entry){i, j, value});
            add_unless_fixed(&a, kind, keeps_zeros, (entry){j, i, value});
        }
    }
    for (int i = 0; i < n; i++) {
        add_entry(&a, i, i,
                  (is_definite ? 1 : draw_sign(values)) *
                      (draw_weight(values) + (kind[i] == FREE ? sums[i] : 0)));
    }
    free(sums);
    free(kind);
    return a;
}

static void expect_solves_in_graph(const factored *system, const entry_list *a, dice *random)
{
    solve_request how = {1 + draw_below(random, 40), draw_one_in(random, 2), true, true,
                         .is_transposed = draw_one_in(random, 2)};
    entry_list solved = how.is_transposed ? transpose_of(a) : copy_entries(a);
    double *b = draw_values(random, (size_t)a->rows * how.sides);
    double *x = draw_values(random, (size_t)a->rows * how.sides);
    EXPECT_OK(try_solve(system, how, b, x));
    expect_accurate(&solved, b, x, how.sides);
    free(x);
    free(b);
    free_entries(&solved);
}

static void drawn_cores_agree_with_lapack(void **state)
{
    (void)state;
    for (int k = 0; k < test_run()->draws; k++) {
        dice random = {(uint64_t)(test_run()->first_seed + k)};
        describe_case("seed %d", test_run()->first_seed + k);
        dice pattern = {draw_bits(&random)};
        bool is_definite = draw_one_in(&random, 2);
        entry_list a = draw_fixed(pattern, &random, is_definite);
        input_style style = draw_style(&random);
        factored system = solver_in(shared_context(), &a, &style,
                                    draw_one_in(&random, 2) ? OPTIONS(SMALL_PIECES) : NULL);
        EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
        EXPECT(is_definite ? info_of(&system).method == COPPICE_METHOD_CHOLESKY
                           : info_of(&system).method != COPPICE_METHOD_LU,
               "the method is %d", info_of(&system).method);
        expect_dense_answers(&system, &a);
        for (int in_graph = 0; in_graph < 2; in_graph++) {
            free_entries(&a);
            a = draw_fixed(pattern, &random, draw_one_in(&random, 2));
            if (in_graph) {
                EXPECT_OK(replace_values(system.matrix, &a, &style));
                expect_solves_in_graph(&system, &a, &random);
            } else {
                EXPECT_OK(refactor(&system, &a));
            }
            expect_dense_answers(&system, &a);
        }
        EXPECT(info_of(&system).method != COPPICE_METHOD_LU, "it has gone over to LU");
        free_factored(&system);
        free_entries(&a);
    }
}

/* Large enough for several parts, in most of which the coupling has few entries or none. */
static void a_grid_costs_what_its_core_does(void **state)
{
    (void)state;
    entry_list grid = generated_spd("poisson2d:220");
    entry_list a = general_form(&grid);
    for (entry *e = a.entries; e < a.entries + a.count; e++) {
        e->value = e->row < 220 ? e->row == e->column : e->value;
    }
    factored whole = solver_in(shared_context(), &grid, &plain_style, NULL);
    factored system = solver_of(&a, NULL);
    expect_solves_both_ways(&system, &a, 2);
    EXPECT_METHOD(&system, COPPICE_METHOD_CHOLESKY);
    EXPECT_NEAR((double)info_of(&system).factor_entries / info_of(&whole).factor_entries, 1, 0.1);
    free_factored(&system);
    free_factored(&whole);
    free_entries(&a);
    free_entries(&grid);
}

static coppice_status factor_in_graph(const factored *system)
{
    EXPECT_OK(coppice_begin(system->context));
    EXPECT_OK(coppice_solver_factor(system->cholesky, system->matrix));
    return coppice_end(system->context);
}

static void spoilt_lines_take_lu(void **state)
{
    (void)state;
    static const entry changes[] = {{0, 1, DBL_TRUE_MIN}, {8, 7, -0.5}, {3, 4, -0.25}};
    for (size_t k = 0; k < 4 * COUNT_OF(changes); k++) {
        describe_case("change %zu", k);
        entry change = changes[k / 4];
        entry_list rows = rod(9);
        entry_list a = k % 2 == 0 ? copy_entries(&rows) : transpose_of(&rows);
        factored system = solver_of(&a, NULL);
        *(k % 2 == 0 ? value_at(&a, change.row, change.column)
                     : value_at(&a, change.column, change.row)) = change.value;
        EXPECT_OK(replace_values(system.matrix, &a, &system.style));
        if (k / 2 % 2 == 0) {
            EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
        } else {
            EXPECT_STATUS(factor_in_graph(&system), COPPICE_NOT_SYMMETRIC);
            EXPECT_OK(factor_in_graph(&system));
        }
        EXPECT_METHOD(&system, COPPICE_METHOD_LU);
        expect_dense_answers(&system, &a);
        free_factored(&system);
        free_entries(&a);
        free_entries(&rows);
    }
}

static void a_vanished_row_has_its_null_vector(void **state)
{
    (void)state;
    entry_list a = rod(9);
    factored system = solver_of(&a, NULL);
    *value_at(&a, 0, 0) = 0;
    EXPECT_OK(refactor(&system, &a));
    expect_determinant(&system, 0, 1);
    free(null_space_of(&system, &a, 1));
    free_factored(&system);
    free_entries(&a);
}

/* The rod's inner nodes float, while its ends still push them or follow them. */
static void a_singular_core_gives_the_null_space(void **state)
{
    (void)state;
    entry_list rows = rod(9);
    *value_at(&rows, 1, 1) = *value_at(&rows, 7, 7) = 1;
    for (int k = 0; k < 2; k++) {
        entry_list a = k == 0 ? copy_entries(&rows) : transpose_of(&rows);
        factored system = solver_of(&a, NULL);
        expect_determinant(&system, 0, 1);
        free(null_space_of(&system, &a, 1));
        expect_solves_both_ways(&system, &a, 2);
        EXPECT_METHOD(&system, COPPICE_METHOD_LDLT);
        factored projecting = solver_of(&a, OPTIONS(.projects = 1));
        EXPECT_METHOD(&projecting, COPPICE_METHOD_LU);
        free_factored(&projecting);
        free_factored(&system);
        free_entries(&a);
    }
    free_entries(&rows);
}

/* As a program does that analyses the assembled matrix, and then imposes its conditions. */
static void rows_may_be_fixed_after_the_analysis(void **state)
{
    (void)state;
    entry_list a = rod(9);
    *value_at(&a, 0, 1) = *value_at(&a, 8, 7) = -1;
    *value_at(&a, 0, 0) = 2;
    factored system = solver_of(&a, NULL);
    entry_list without_zeros = {.rows = 9, .columns = 9};
    for (const entry *e = a.entries; e < a.entries + a.count; e++) {
        if (e->row % 8 != 0 || e->row == e->column) {
            add_entry(&without_zeros, e->row, e->column, e->value);
        }
    }
    coppice_matrix *part = create_matrix(system.context, &without_zeros, &plain_style);
    for (int again = 0; again < 2; again++) {
        EXPECT_OK(coppice_solver_factor(system.cholesky, part));
        EXPECT_METHOD(&system, COPPICE_METHOD_CHOLESKY);
        expect_dense_answers(&system, &without_zeros);
    }
    coppice_matrix_free(part);
    expect_dense_answers(&system, &without_zeros);
    EXPECT_NEAR(info_of(&system).analyses, 2, 0);
    free_factored(&system);
    free_entries(&without_zeros);
    free_entries(&a);
}

static void what_is_not_finite_is_refused(void **state)
{
    (void)state;
    entry_list a = rod(5);
    *value_at(&a, 0, 0) = 1e-300;
    factored system = solver_of(&a, NULL);
    double x[5];
    for (int k = 0; k < 4; k++) {
        solve_request how = {1, .in_graph = k % 2 == 1, .is_transposed = k >= 2};
        double b[5] = {how.is_transposed ? 0 : 1e10, 1e10};
        EXPECT_STATUS(try_solve(&system, how, b, x), COPPICE_NOT_FINITE);
    }
    *value_at(&a, 3, 4) = NAN;
    EXPECT_STATUS(refactor(&system, &a), COPPICE_NOT_FINITE);
    EXPECT_NAMED(4);
    EXPECT_STATUS(try_solve(&system, (solve_request){.sides = 1}, (double[5]){1}, x),
                  COPPICE_NOT_FACTORED);
    *value_at(&a, 3, 4) = *value_at(&a, 0, 0) = 3;
    EXPECT_OK(refactor(&system, &a));
    EXPECT_METHOD(&system, COPPICE_METHOD_CHOLESKY);
    expect_dense_answers(&system, &a);
    free_factored(&system);
    free_entries(&a);
}

/* As a pressure whose velocities are all given. Its load and theirs cancel only to rounding. */
static void a_row_between_fixed_ones_bears_their_rounding(void **state)
{
    (void)state;
    entry_list a = UNSYMMETRIC(6, {0, 0, 1}, {1, 1, 1}, {2, 2, 1}, {3, 0, 1}, {3, 1, 1}, {3, 2, -1},
                               {4, 4, 2}, {4, 5, -1}, {5, 4, -1}, {5, 5, 2});
    factored system = solver_of(&a, NULL);
    double b[] = {0.1, 0.2, 0.3, 0, 1, 1};
    double *x = solution_of(&system, b, 1, false);
    expect_accurate(&a, b, x, 1);
    b[3] = 1e-9;
    EXPECT_STATUS(try_solve(&system, (solve_request){.sides = 1}, b, x), COPPICE_SINGULAR);
    free(x);
    free_factored(&system);
}

/* The first has a diagonal core, and the second no order that fills its diagonal. */
static void triangles_are_still_refused(void **state)
{
    (void)state;
    const entry_list halves[] = {UNSYMMETRIC(2, {0, 0, 2}, {1, 0, 1}, {1, 1, 2}),
                                 UNSYMMETRIC(2, {0, 0, 2}, {1, 0, 1})};
    for (size_t k = 0; k < COUNT_OF(halves); k++) {
        coppice_matrix *matrix = create_matrix(shared_context(), &halves[k], &plain_style);
        coppice_solver *solver = NULL;
        EXPECT_STATUS(coppice_solver_analyse(matrix, NULL, &solver), COPPICE_NOT_SYMMETRIC);
        coppice_matrix_free(matrix);
    }
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(a_rod_takes_cholesky),
    cmocka_unit_test(drawn_cores_agree_with_lapack),
    cmocka_unit_test(a_grid_costs_what_its_core_does),
    cmocka_unit_test(spoilt_lines_take_lu),
    cmocka_unit_test(a_vanished_row_has_its_null_vector),
    cmocka_unit_test(a_singular_core_gives_the_null_space),
    cmocka_unit_test(a_row_between_fixed_ones_bears_their_rounding),
    cmocka_unit_test(rows_may_be_fixed_after_the_analysis),
    cmocka_unit_test(what_is_not_finite_is_refused),
    cmocka_unit_test(triangles_are_still_refused)};

const test_group fixed_rows_group = {"fixed_rows", tests, COUNT_OF(tests), NULL};
