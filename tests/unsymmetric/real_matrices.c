/* The public matrices of $COPPICE_TEST_DATA/unsymmetric against the answers in its expected.tsv. */
#include "tests/indefinite/listed.h"
#include "tests/unsymmetric/groups.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *find_data(void)
{
    return why_no_public_data("unsymmetric");
}

/* A times ones, and then drawn columns; to free(). */
static double *loads_of(const entry_list *a, int sides)
{
    double *b = draw_values(&(dice){(uint64_t)test_run()->first_seed}, (size_t)sides * a->rows);
    for (int i = 0; i < a->rows; i++) {
        b[i] = 1;
    }
    double *product = product_of(a, b, 1);
    memcpy(b, product, a->rows * sizeof *b);
    free(product);
    return b;
}

static void check_regular(const factored *system, const entry_list *a, bool is_transposed)
{
    double *b = loads_of(a, 4);
    double *x = job_allocate(4 * (size_t)a->rows, sizeof *x);
    EXPECT_OK(try_solve(system, (solve_request){1, .is_transposed = is_transposed}, b, x));
    EXPECT_OK(try_solve(system, (solve_request){3, true, .is_transposed = is_transposed},
                        b + a->rows, x + a->rows));
    expect_accurate(a, b, x, 4);
    free(x);
    free(b);
}

static bool is_verdict(coppice_status status)
{
    return status == COPPICE_SINGULAR || status == COPPICE_NO_CONVERGENCE ||
           status == COPPICE_LIMIT_EXCEEDED;
}

/* A huge x would hide any residual from the backward error. */
static void check_singular(const factored *system, const entry_list *a, bool is_transposed)
{
    double *b = loads_of(a, 2);
    double *x = job_allocate(a->rows, sizeof *x);
    for (double *load = b; load < b + 2L * a->rows; load += a->rows) {
        coppice_status status =
            try_solve(system, (solve_request){1, .is_transposed = is_transposed}, load, x);
        if (!is_verdict(status)) {
            EXPECT_OK(status);
            double *product = product_of(a, x, 1);
            double size = 0;
            for (int i = 0; i < a->rows; i++) {
                size = fmax(size, fabs(load[i]));
            }
            for (int i = 0; i < a->rows; i++) {
                EXPECT_NEAR(product[i], load[i], 1e-6 * size);
            }
            free(product);
        }
    }
    free(x);
    free(b);
}

static void check_determinant(const factored *system, char *const *fields, bool is_singular)
{
    if (is_singular) {
        coppice_inertia inertia = {.size = sizeof inertia};
        coppice_status status = coppice_solver_get_inertia(system->cholesky, &inertia);
        EXPECT(is_verdict(status) || (status == COPPICE_OK && inertia.zero > 0),
               "the inertia gave %s, and no null pivot", coppice_status_name(status));
        return;
    }
    double listed = strtod(fields[LOG_DETERMINANT], NULL);
    double found = expect_determinant(system, (int)strtol(fields[DETERMINANT_SIGN], NULL, 10), 0);
    /* The list trusts four decimals for a matrix that is nearly singular. */
    EXPECT_NEAR(found, listed, strtod(fields[CONDITION], NULL) > 1e12 ? 1e-4 : 1e-8 * fabs(listed));
}

static int check_matrix(char *const *fields, bool has_small_pieces)
{
    bool is_singular = strcmp(fields[DETERMINANT_SIGN], "NA") == 0;
    entry_list a = read_listed("unsymmetric", fields[FILE_NAME]);
    entry_list transpose = transpose_of(&a);
    factored system = listed_system(fields[FILE_NAME], &a, has_small_pieces);
    coppice_status status = coppice_solver_factor(system.cholesky, system.matrix);
    if (!is_singular || !is_verdict(status)) {
        EXPECT_OK(status);
        (is_singular ? check_singular : check_regular)(&system, &a, false);
        check_determinant(&system, fields, is_singular);
        describe_case("%s, transposed", fields[FILE_NAME]);
        (is_singular ? check_singular : check_regular)(&system, &transpose, true);
    }
    free_factored(&system);
    free_entries(&transpose);
    free_entries(&a);
    return 1;
}

static int check_by_default(char *const *fields)
{
    return check_matrix(fields, false);
}

static int check_in_small_pieces(char *const *fields)
{
    return check_matrix(fields, true);
}

static void with_default_settings(void **state)
{
    (void)state;
    assert_true(check_each_line("unsymmetric", check_by_default) > 0);
}

static void with_small_pieces(void **state)
{
    (void)state;
    assert_true(check_each_line("unsymmetric", check_in_small_pieces) > 0);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(with_default_settings)};

const test_group real_matrices_group = {"real_matrices", tests, COUNT_OF(tests), find_data};

static const struct CMUnitTest in_pieces[] = {cmocka_unit_test(with_small_pieces)};

const test_group real_pieces_group = {"real_pieces", in_pieces, COUNT_OF(in_pieces), find_data};
