/* The public matrices of $COPPICE_TEST_DATA/indefinite against the answers in its expected.tsv. */
#include "tests/indefinite/groups.h"
#include "tests/indefinite/listed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *find_data(void)
{
    return why_no_public_data("indefinite");
}

static void expect_listed_answers(const factored *system, const entry_list *a, char *const *fields)
{
    int zero = (int)strtol(fields[ZERO], NULL, 10);
    expect_solves_in_range(system, a, 1);
    double found = expect_inertia(system, strtol(fields[NEGATIVE], NULL, 10), zero);
    double *b = draw_values(&(dice){(uint64_t)test_run()->first_seed}, 3 * (size_t)a->rows);
    if (zero > 0) {
        free(null_space_of(system, a, zero));
        EXPECT_STATUS(try_solve(system, (solve_request){.sides = 1}, b, b), COPPICE_SINGULAR);
    } else {
        double listed = strtod(fields[LOG_DETERMINANT], NULL);
        EXPECT_NEAR(found, listed, 1e-8 * fabs(listed));
        double *x = solution_of(system, b, 3, true);
        expect_accurate(a, b, x, 3);
        free(x);
    }
    free(b);
    EXPECT_NEAR(info_of(system).analyses, 1, 0);
}

static void check_matrix(char *const *fields, bool has_small_pieces)
{
    entry_list a = read_listed("indefinite", fields[FILE_NAME]);
    factored system = listed_system(fields[FILE_NAME], &a, has_small_pieces);
    EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
    expect_listed_answers(&system, &a, fields);
    free_factored(&system);
    free_entries(&a);
}

static int check_by_default(char *const *fields)
{
    check_matrix(fields, false);
    return 1;
}

static int check_in_small_pieces(char *const *fields)
{
    check_matrix(fields, true);
    return 1;
}

static int check_after_earlier_iterate(char *const *fields)
{
    const char *name = fields[FILE_NAME];
    const char *file = strstr(name, "case1354pegase") != NULL ? "earlier/case1354pegase_5.mtx.gz"
                       : strstr(name, "cvxqp3_m") != NULL     ? "earlier/cvxqp3_m_iter0.mtx.gz"
                                                              : NULL;
    if (file == NULL) {
        return 0;
    }
    describe_case("%s after %s", name, file);
    entry_list earlier = read_listed("indefinite", file);
    entry_list a = read_listed("indefinite", name);
    factored system = solver_of(&earlier, NULL);
    expect_solves_in_range(&system, &earlier, 1);
    coppice_matrix_free(system.matrix);
    system.matrix = create_matrix(system.context, &a, &system.style);
    EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
    expect_listed_answers(&system, &a, fields);
    free_factored(&system);
    free_entries(&earlier);
    free_entries(&a);
    return 1;
}

static void with_default_settings(void **state)
{
    (void)state;
    assert_true(check_each_line("indefinite", check_by_default) > 0);
}

static void with_small_pieces(void **state)
{
    (void)state;
    assert_true(check_each_line("indefinite", check_in_small_pieces) > 0);
}

static void with_the_analysis_of_an_earlier_iterate(void **state)
{
    (void)state;
    assert_int_equal(check_each_line("indefinite", check_after_earlier_iterate), 2);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(with_default_settings),
    cmocka_unit_test(with_the_analysis_of_an_earlier_iterate)};

const test_group real_matrices_group = {"real_matrices", tests, COUNT_OF(tests), find_data};

static const struct CMUnitTest in_pieces[] = {cmocka_unit_test(with_small_pieces)};

const test_group real_pieces_group = {"real_pieces", in_pieces, COUNT_OF(in_pieces), find_data};
