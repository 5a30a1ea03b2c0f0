/* The public matrices of the suite's data_folder against the answers in its expected.tsv. */
#include "tests/indefinite/groups.h"
#include "tests/indefinite/listed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *find_data(void)
{
    return why_no_public_data(data_folder);
}

/* A times ones, and then drawn columns; to free(). */
static double *loads_of(const entry_list *a, int sides)
{
    double *b = draw_values(&(dice){(uint64_t)test_run()->first_seed}, (size_t)sides * a->rows);
    for (int i = 0; i < a->rows; i++) {
        b[i] = i % value_width(a) == 0;
    }
    double *product = product_of(a, b, 1);
    memcpy(b, product, a->rows * sizeof *b);
    free(product);
    return b;
}

static void check_regular(const factored *system, const entry_list *a, solve_request how)
{
    double *b = loads_of(a, 4);
    double *x = job_allocate(4 * (size_t)a->rows, sizeof *x);
    EXPECT_OK(try_solve(system, how, b, x));
    how.sides = 3;
    how.in_place = true;
    EXPECT_OK(try_solve(system, how, b + a->rows, x + a->rows));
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
static void check_singular(const factored *system, const entry_list *a, solve_request how)
{
    double *b = loads_of(a, 2);
    double *x = job_allocate(a->rows, sizeof *x);
    for (double *load = b; load < b + 2L * a->rows; load += a->rows) {
        coppice_status status = try_solve(system, how, load, x);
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
    double phase = strtod(fields[DETERMINANT_SIGN], NULL);
    double argument = system_width(system) == 2 ? phase : acos(phase);
    bool has_inertia = system_width(system) == 2 && strcmp(fields[NEGATIVE], "NA") != 0;
    double found = has_inertia ? expect_inertia(system, strtol(fields[NEGATIVE], NULL, 10), 0)
                               : expect_determinant(system, cos(argument) < 0 ? -1 : 1, 0);
    EXPECT_NEAR(angle_between(inertia_of(system).determinant_argument, argument), 0, 1e-8);
    /* The list trusts four decimals for a matrix that is nearly singular. */
    EXPECT_NEAR(found, listed, strtod(fields[CONDITION], NULL) > 1e12 ? 1e-4 : 1e-8 * fabs(listed));
}

static int check_matrix(char *const *fields, bool has_small_pieces)
{
    bool is_singular = strcmp(fields[DETERMINANT_SIGN], "NA") == 0;
    entry_list a = read_listed(data_folder, fields[FILE_NAME]);
    factored system = listed_system(fields[FILE_NAME], &a, has_small_pieces);
    coppice_status status = coppice_solver_factor(system.cholesky, system.matrix);
    if (!is_singular || !is_verdict(status)) {
        EXPECT_OK(status);
        for (int way = 0; way <= value_width(&a); way++) {
            solve_request how = {1, .is_transposed = way > 0, .is_adjoint = way > 1};
            entry_list inverted = oriented(&a, how);
            (is_singular ? check_singular : check_regular)(&system, &inverted, how);
            free_entries(&inverted);
            if (way == 0) {
                check_determinant(&system, fields, is_singular);
                describe_case("%s, transposed", fields[FILE_NAME]);
            }
        }
    }
    free_factored(&system);
    free_entries(&a);
    return 1;
}

/* Such a matrix takes every step of the ladder, and so longer than all the others together. */
static bool is_numerically_singular(char *const *fields)
{
    return strcmp(fields[DETERMINANT_SIGN], "NA") == 0 && strcmp(fields[CONDITION], "NA") != 0;
}

static int check_by_default(char *const *fields)
{
    return is_numerically_singular(fields) ? 0 : check_matrix(fields, false);
}

static int check_in_small_pieces(char *const *fields)
{
    return is_numerically_singular(fields) ? 0 : check_matrix(fields, true);
}

static int check_if_singular(char *const *fields)
{
    return is_numerically_singular(fields) ? check_matrix(fields, false) : 0;
}

static void with_default_settings(void **state)
{
    (void)state;
    assert_true(check_each_line(data_folder, check_by_default) > 0);
}

static void with_small_pieces(void **state)
{
    (void)state;
    assert_true(check_each_line(data_folder, check_in_small_pieces) > 0);
}

static void numerically_singular_ones(void **state)
{
    (void)state;
    assert_true(check_each_line(data_folder, check_if_singular) > 0);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(with_default_settings)};

const test_group real_matrices_group = {"real_matrices", tests, COUNT_OF(tests), find_data};

static const struct CMUnitTest in_pieces[] = {cmocka_unit_test(with_small_pieces)};

const test_group real_pieces_group = {"real_pieces", in_pieces, COUNT_OF(in_pieces), find_data};

static const struct CMUnitTest singular[] = {cmocka_unit_test(numerically_singular_ones)};

const test_group real_singular_group = {"real_singular", singular, COUNT_OF(singular), find_data};
