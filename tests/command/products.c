/* What files cannot make `coppice spmv` meet: a wrong y, and an x that is not finite. */
#include "drivers/product_check.h"
#include "tests/formats/support.h"

#include <math.h>

static coppice_dense array_of(double *values, int64_t rows, int64_t columns)
{
    return (coppice_dense){
        .size = sizeof(coppice_dense), .rows = rows, .columns = columns, .values = values};
}

static void test_checker_finds_each_wrong_element(void **state)
{
    (void)state;
    coppice_sparse *a =
        read_matrix(input_file(SYMMETRIC "4 4 4\n1 1 2\n2 1 1\n2 2 2\n3 3 1e-200\n"));
    coppice_dense x = array_of((double[]){1, 1, 1, 1, 1, 2, 2, 4}, 4, 2);
    coppice_dense y = array_of((double[]){3, 3, 1e-200, 0, 4, 5, 2e-200, 0}, 4, 2);
    product_verdict verdict;
    assert_ok(check_product(a, &x, &y, &verdict));
    assert_true(verdict.error == 0);
    for (int k = 0; k < 8; k++) {
        double right = y.values[k];
        const double wrong[] = {right * (1 + 1e-14) + 1e-300, NAN, INFINITY};
        for (size_t i = 0; i < COUNT(wrong); i++) {
            y.values[k] = wrong[i];
            assert_int_equal(check_product(a, &x, &y, &verdict), COPPICE_CHECK_FAILED);
            assert_int_equal(verdict.wrong_row, k % 4 + 1);
            assert_false(verdict.error < 1e-15);
        }
        y.values[k] = right;
    }
    coppice_sparse_free(a);
}

static void test_checker_finds_each_wrong_part(void **state)
{
    (void)state;
    coppice_sparse *a = NULL;
    assert_ok(coppice_read_any_matrix(
        input_file("%%MatrixMarket matrix array complex hermitian\n2 2\n1 0\n2 3\n4 0\n"), NULL, &a,
        NULL));
    coppice_dense x = array_of((double[]){1, 0, 0, 1}, 2, 1);
    coppice_dense y = array_of((double[]){4, 2, 2, 7}, 2, 1);
    x.scalar = y.scalar = COPPICE_COMPLEX;
    product_verdict verdict;
    assert_ok(check_product(a, &x, &y, &verdict));
    for (int k = 0; k < 4; k++) {
        y.values[k] *= -1;
        assert_int_equal(check_product(a, &x, &y, &verdict), COPPICE_CHECK_FAILED);
        assert_int_equal(verdict.wrong_row, k / 2 + 1);
        y.values[k] *= -1;
    }
    coppice_sparse_free(a);
}

/* Rows of unequal length invite padding, whose 0 x Inf would be NaN. */
static void test_unused_infinities_stay_out_of_the_product(void **state)
{
    (void)state;
    coppice_sparse *entries =
        read_matrix(input_file(GENERAL "4 5 5\n1 2 1\n1 3 1\n1 4 1\n3 3 5\n4 1 2\n"));
    coppice_dense in = array_of((double[]){INFINITY, 1, 2, 3, INFINITY}, 5, 1);
    coppice_dense out = array_of((double[4]){0}, 4, 1);
    coppice_context *context = NULL;
    coppice_matrix *a = NULL;
    coppice_vector *x = NULL;
    coppice_vector *y = NULL;
    assert_ok(coppice_context_create(NULL, &context));
    assert_ok(coppice_matrix_create(context, entries, &a));
    assert_ok(coppice_vector_create(context, 5, 1, &x));
    assert_ok(coppice_vector_create(context, 4, 1, &y));
    assert_ok(coppice_vector_set(x, &in));
    assert_ok(coppice_vector_fill(y, NAN));
    assert_ok(coppice_multiply(1, a, x, 0, y));
    assert_ok(coppice_vector_get(y, &out));
    const double expected[] = {6, 0, 10, INFINITY};
    for (size_t row = 0; row < COUNT(expected); row++) {
        assert_true(out.values[row] == expected[row]);
    }
    coppice_vector_free(y);
    coppice_vector_free(x);
    coppice_matrix_free(a);
    coppice_context_free(context);
    coppice_sparse_free(entries);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_checker_finds_each_wrong_element),
        cmocka_unit_test(test_checker_finds_each_wrong_part),
        cmocka_unit_test(test_unused_infinities_stay_out_of_the_product),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
