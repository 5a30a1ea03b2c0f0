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

static coppice_status check_arrays(const coppice_sparse *a, double *b, double *x)
{
    coppice_dense b_array = {.size = sizeof b_array, .rows = a->rows, .columns = 1, .values = b};
    coppice_dense x_array = {.size = sizeof x_array, .rows = a->rows, .columns = 1, .values = x};
    return coppice_check_solution(a, &b_array, &x_array, 1e-12, NULL);
}

static coppice_status check_square(const char *matrix, double *b, double *x)
{
    coppice_sparse *a = read_matrix(input_file(matrix));
    coppice_status status = check_arrays(a, b, x);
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

/* [2 1 0; -1 0 3; 0 5 1], whose second row is scaled by 1e-15 and whose third column by 1e-9. */
static void test_unsymmetric_matrices_hide_no_wrong_unknown(void **state)
{
    (void)state;
    const char *graded = GENERAL "3 3 6\n1 1 2\n1 2 1\n2 1 -1e-15\n2 3 3e-24\n3 2 5\n3 3 1e-9\n";
    double b[] = {3, 2e-15, 6};
    assert_ok(check_square(graded, b, (double[]){1, 1, 1e9}));
    for (int wrong = 0; wrong < 3; wrong++) {
        double x[] = {1, 1, 1e9};
        x[wrong] *= 1.01;
        assert_failure(check_square(graded, b, x), COPPICE_CHECK_FAILED, "backward error");
    }
    /* This balances the large rows. */
    assert_failure(check_square(graded, b, (double[]){1.5, 0, 6e9}), COPPICE_CHECK_FAILED,
                   "backward error");

    const char *penalised = GENERAL "3 3 5\n1 1 1e30\n2 1 -1.5\n2 2 2\n2 3 -0.5\n3 3 1\n";
    assert_ok(check_square(penalised, (double[]){4e30, 0, 8}, (double[]){4, 5, 8}));
    assert_failure(check_square(penalised, (double[]){4e30, 0, 8}, (double[]){4, 7, 8}),
                   COPPICE_CHECK_FAILED, "each row scaled");
}

/* The rows are shuffled, and rows and unknowns have units from 2^-12 to 2^12. */
static void test_every_unknown_of_a_scaled_matrix_counts(void **state)
{
    (void)state;
    enum { N = 125, ENTRIES = 7 * N };
    coppice_sparse *plain = NULL;
    assert_ok(coppice_generate_matrix("convection3d:5", 0, 1, &plain));
    int32_t rows[ENTRIES];
    double values[ENTRIES];
    double x[N];
    double b[N] = {0};
    double transposed_b[N] = {0};
    for (int k = 0; k < plain->entries; k++) {
        int i = ((const int32_t *)plain->row_index)[k] * 37 % N;
        int j = ((const int32_t *)plain->column_index)[k] - 1;
        rows[k] = i + 1;
        values[k] = ldexp(plain->values[k], i * i % 25 + j * 7 % 25 - 24);
        x[j] = ldexp(2 + sin(j), 12 - j * 7 % 25);
        b[i] += values[k] * x[j];
    }
    coppice_sparse a = *plain;
    a.row_index = rows;
    a.values = values;
    for (int k = 0; k < a.entries; k++) {
        transposed_b[((const int32_t *)a.column_index)[k] - 1] += values[k] * x[rows[k] - 1];
    }
    assert_ok(check_arrays(&a, b, x));
    assert_failure(check_arrays(&a, transposed_b, x), COPPICE_CHECK_FAILED, "backward error");
    for (int j = 0; j < N; j++) {
        double right = x[j];
        x[j] *= 1.01;
        assert_failure(check_arrays(&a, b, x), COPPICE_CHECK_FAILED, "backward error");
        x[j] = right;
    }
    coppice_sparse_free(plain);
}

/* The diagonal is positive, and x is large beside b over the diagonal. */
static void test_unsymmetric_matrices_have_no_energy(void **state)
{
    (void)state;
    const char *turning = GENERAL "2 2 3\n1 1 1\n2 1 -1e13\n2 2 1\n";
    assert_ok(check_square(turning, (double[]){1.0 / 3, 0}, (double[]){1.0 / 3, 1e13 / 3}));
}

static void test_growth_fails_only_within_a_block(void **state)
{
    (void)state;
    /* Triangular once its rows are sorted. */
    const char *chain = GENERAL "4 4 7\n3 1 1\n1 1 -1e7\n1 2 1\n4 2 -1e7\n4 3 1\n2 3 -1e7\n2 4 1\n";
    assert_ok(check_square(chain, (double[]){1, 1, 1, 1},
                           (double[]){1, 10000001, 100000010000001, 1000000100000010000001.0}));

    /* Rows 2 and 3 are a singular block between a large load and a row that it drives. */
    const char *loose =
        GENERAL "4 4 8\n1 1 1\n2 2 1\n2 3 -1\n3 2 -3\n3 3 3\n4 1 1\n4 3 1\n4 4 -1\n";
    assert_ok(check_square(loose, (double[]){1e9, 1, -3, 0}, (double[]){1e9, 8, 7, 1e9 + 7}));
    assert_failure(
        check_square(loose, (double[]){1e9, 1, 1, 0}, (double[]){1e9, 4e15, 4e15, 4e15 + 1e9}),
        COPPICE_CHECK_FAILED, "singular");

    /* No values make this pattern regular, and its first two rows contradict each other. */
    const char *thin = GENERAL "3 3 5\n1 1 1\n2 1 2\n3 1 1\n3 2 1\n3 3 1\n";
    assert_ok(check_square(thin, (double[]){1, 2, 1}, (double[]){1, 5, -5}));
    assert_failure(check_square(thin, (double[]){1, 5, 1}, (double[]){1, 4e15, -4e15}),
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
        cmocka_unit_test(test_unsymmetric_matrices_hide_no_wrong_unknown),
        cmocka_unit_test(test_every_unknown_of_a_scaled_matrix_counts),
        cmocka_unit_test(test_unsymmetric_matrices_have_no_energy),
        cmocka_unit_test(test_growth_fails_only_within_a_block),
        cmocka_unit_test(test_shapes_must_fit),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
