/* The serial checker of solutions, on errors that are known exactly. */
#include "tests/formats/support.h"

#include <math.h>

static coppice_status check(const char *matrix, int64_t columns, double *b, double *x,
                            double *error)
{
    coppice_sparse *a = read_matrix(input_file(matrix));
    coppice_dense b_array = {.size = sizeof b_array, .rows = 2, .columns = columns, .values = b};
    coppice_dense x_array = {.size = sizeof x_array, .rows = 2, .columns = columns, .values = x};
    coppice_status status = coppice_check_solution(a, &b_array, &x_array, 1e-14, error);
    coppice_sparse_free(a);
    return status;
}

#define LOWER SYMMETRIC "2 2 3\n1 1 4\n2 1 2\n2 2 3\n"

static void test_right_answers_pass(void **state)
{
    (void)state;
    double error = 1;
    assert_ok(check(LOWER, 2, (double[]){6, 5, 0, 0}, (double[]){1, 1, 0, 0}, &error));
    assert_true(error == 0);
    assert_ok(check(SKEW "2 2 1\n2 1 5\n", 1, (double[]){-5, 5}, (double[]){1, 1}, NULL));
}

static void test_worst_column_is_reported(void **state)
{
    (void)state;
    double error = 0;
    assert_failure(check(LOWER, 2, (double[]){6, 5, 6, 5}, (double[]){1, 1, 1, 2}, &error),
                   COPPICE_CHECK_FAILED, "0.167");
    assert_true(error == 3.0 / (6 * 2 + 6));

    /* Entries that cancel do not count in the norm of A. */
    const char *cancelling = GENERAL "2 2 5\n1 1 1e18\n1 1 -1e18\n1 1 4\n2 1 2\n2 2 3\n";
    assert_failure(check(cancelling, 1, (double[]){4, 5}, (double[]){1, 2}, &error),
                   COPPICE_CHECK_FAILED, "0.2");
    assert_true(error == 3.0 / (5 * 2 + 5));
}

static void test_values_that_are_not_finite_fail(void **state)
{
    (void)state;
    const char *empty_column = GENERAL "2 2 1\n1 1 1\n";
    double error = 0;
    assert_failure(check(LOWER, 2, (double[]){6, 5, 6, 5}, (double[]){NAN, 1, 1, 1}, &error),
                   COPPICE_CHECK_FAILED, "nan");
    assert_failure(check(empty_column, 1, (double[]){1, 0}, (double[]){1, INFINITY}, &error),
                   COPPICE_CHECK_FAILED, "nan");
}

static coppice_status check_square(const char *matrix, double *b, double *x)
{
    coppice_sparse *a = read_matrix(input_file(matrix));
    coppice_dense b_array = {.size = sizeof b_array, .rows = a->rows, .columns = 1, .values = b};
    coppice_dense x_array = {.size = sizeof x_array, .rows = a->rows, .columns = 1, .values = x};
    coppice_status status = coppice_check_solution(a, &b_array, &x_array, 1e-12, NULL);
    coppice_sparse_free(a);
    return status;
}

static void test_large_parts_hide_no_wrong_one(void **state)
{
    (void)state;
    const char *tied = SYMMETRIC "4 4 7\n1 1 1e30\n2 1 -1\n2 2 1000000000001\n3 2 -1e12\n"
                                 "3 3 1000000000001\n4 3 -1\n4 4 1e30\n";
    double b[] = {2e31, 0, 0, 1e32};
    assert_ok(check_square(tied, b, (double[]){20, 60, 60, 100}));
    assert_failure(check_square(tied, b, (double[]){20, 0, 0, 100}), COPPICE_CHECK_FAILED,
                   "out of balance");

    const char *loose = SYMMETRIC "4 4 6\n1 1 2\n3 1 -1\n3 3 2\n2 2 2\n4 2 -2\n4 4 2\n";
    assert_failure(
        check_square(loose, (double[]){3e8, 1, 0, 1}, (double[]){2e8, 4.5e15, 1e8, 4.5e15}),
        COPPICE_CHECK_FAILED, "singular");
}

static void test_indefinite_matrices_hide_no_wrong_row(void **state)
{
    (void)state;
    const char *apart = SYMMETRIC "2 2 2\n1 1 1e12\n2 2 -1e-12\n";
    assert_ok(check_square(apart, (double[]){1e12, -1e-12}, (double[]){1, 1}));
    assert_failure(check_square(apart, (double[]){1e12, -1e-12}, (double[]){1, 1.001}),
                   COPPICE_CHECK_FAILED, "equilibrated");

    /* [1 1 0; 1 0 1; 0 1 -1] times ones, with the scales 1e12, 1 and 1e-12. */
    const char *graded = SYMMETRIC "3 3 4\n1 1 1e24\n2 1 1e12\n3 2 1e-12\n3 3 -1e-24\n";
    double b[] = {2e12, 2, 0};
    assert_ok(check_square(graded, b, (double[]){1e-12, 1, 1e12}));
    assert_failure(check_square(graded, b, (double[]){1.001e-12, 1, 1e12}), COPPICE_CHECK_FAILED,
                   "equilibrated");

    /* Divided by its diagonal entry, the second row would drown the third. */
    const char *weak = SYMMETRIC "3 3 4\n1 1 1\n2 1 1\n2 2 1e-20\n3 3 1e-15\n";
    assert_ok(check_square(weak, (double[]){2, 1, 1e-15}, (double[]){1, 1, 1}));
    assert_failure(check_square(weak, (double[]){2, 1, 1e-15}, (double[]){1, 1, 2}),
                   COPPICE_CHECK_FAILED, "equilibrated");

    /* Here x^T b is zero, and a constraint is met only to rounding. */
    const char *swap = SYMMETRIC "2 2 1\n2 1 1\n";
    assert_ok(check_square(swap, (double[]){1, 0}, (double[]){1e-16, 1}));
}

static void test_singular_systems_must_be_consistent(void **state)
{
    (void)state;
    const char *saddle = SYMMETRIC "4 4 3\n1 1 1\n2 1 1\n3 1 1\n";
    assert_ok(check_square(saddle, (double[]){3, 1, 1, 0}, (double[]){1, 1, 1, 0}));
    assert_ok(check_square(saddle, (double[]){3, 1, 1, 0}, (double[]){1, 1002, -1000, 7}));
    assert_failure(check_square(saddle, (double[]){3, 1, 1, 0}, (double[]){2, 1, 1, 1e30}),
                   COPPICE_CHECK_FAILED, "equilibrated");
    assert_failure(check_square(saddle, (double[]){3, 1, 1, 1}, (double[]){1, 1, 1, 1e30}),
                   COPPICE_CHECK_FAILED, "equilibrated");
    assert_failure(check_square(saddle, (double[]){3, 1, 2, 0}, (double[]){1, -4e15, 4e15, 0}),
                   COPPICE_CHECK_FAILED, "singular");
}

static void test_shapes_must_fit(void **state)
{
    (void)state;
    assert_failure(check(GENERAL "3 2 0\n", 1, (double[]){0, 0}, (double[]){0, 0}, NULL),
                   COPPICE_INVALID_ARGUMENT, "A is 3 x 2");
    assert_failure(coppice_check_solution(NULL, NULL, NULL, 0, NULL), COPPICE_INVALID_ARGUMENT,
                   "NULL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_right_answers_pass),
        cmocka_unit_test(test_worst_column_is_reported),
        cmocka_unit_test(test_values_that_are_not_finite_fail),
        cmocka_unit_test(test_large_parts_hide_no_wrong_one),
        cmocka_unit_test(test_indefinite_matrices_hide_no_wrong_row),
        cmocka_unit_test(test_singular_systems_must_be_consistent),
        cmocka_unit_test(test_shapes_must_fit),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
