/* The matrices of $COPPICE_TEST_DATA/spmv against its expected.tsv, with each kernel. */
#include "tests/spmv/groups.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void expect_norm(const coppice_sparse *entries, coppice_kernel kernel, double expected)
{
    coppice_matrix *a = NULL;
    EXPECT_OK(coppice_matrix_create_with(
        shared_context(), job_rank() == 0 ? entries : NULL,
        &(coppice_matrix_options){sizeof(coppice_matrix_options), .kernel = kernel}, &a));
    coppice_vector *x = create_vector(shared_context(), (int)entries->columns, 1, NULL);
    coppice_vector *y = create_vector(shared_context(), (int)entries->rows, 1, NULL);
    EXPECT_OK(coppice_vector_fill(x, 1));
    EXPECT_OK(coppice_multiply(1, a, x, 0, y));
    double *product = vector_values(y);
    double squares = 0;
    for (int64_t i = 0; i < entries->rows; i++) {
        squares += product[i] * product[i];
    }
    EXPECT_NEAR(sqrt(squares) / expected, 1, 1e-12);
    free(product);
    coppice_vector_free(x);
    coppice_vector_free(y);
    coppice_matrix_free(a);
}

static void listed_norms(void **state)
{
    (void)state;
    FILE *table = fopen(public_data_path("spmv", "expected.tsv"), "r");
    char line[512];
    EXPECT(table != NULL && fgets(line, sizeof line, table) != NULL, "the table cannot be read");
    int count = 0;
    for (; fgets(line, sizeof line, table) != NULL; count++) {
        char *rest = line;
        const char *file = strsep(&rest, "\t");
        EXPECT(rest != NULL, "expected.tsv has no figures for %s", file);
        coppice_sparse *entries = NULL;
        EXPECT_OK(coppice_read_matrix(public_data_path("spmv", file), &entries));
        long long rows = strtoll(rest, &rest, 10);
        long long columns = strtoll(rest, &rest, 10);
        EXPECT(entries->rows == rows && entries->columns == columns, "%s has another shape", file);
        for (int kernel = COPPICE_KERNEL_AUTO; kernel <= COPPICE_KERNEL_IRREGULAR; kernel++) {
            describe_case("%s, kernel %d", file, kernel);
            expect_norm(entries, (coppice_kernel)kernel, strtod(rest, NULL));
        }
        coppice_sparse_free(entries);
    }
    fclose(table);
    assert_true(count > 0);
}

static const char *find_data(void)
{
    return why_no_public_data("spmv");
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(listed_norms)};

const test_group public_group = {"public", tests, COUNT_OF(tests), find_data};
