/* Files as others wrote them, from the folder that COPPICE_TEST_DATA names. */
#include "tests/formats/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SKIPPED = 77 };

static void assert_same_matrix(const char *path, const char *reference_path)
{
    coppice_sparse *matrix = read_matrix(path);
    coppice_sparse *reference = read_matrix(reference_path);
    assert_true(matrix->rows == reference->rows && matrix->columns == reference->columns);
    double *ours = to_dense(matrix);
    double *theirs = to_dense(reference);
    for (int64_t k = 0; k < matrix->rows * matrix->columns; k++) {
        if (ours[k] != theirs[k]) {
            fail_msg("%s has %.17g where %s has %.17g", path, ours[k], reference_path, theirs[k]);
        }
    }
    free(ours);
    free(theirs);
    coppice_sparse_free(matrix);
    coppice_sparse_free(reference);
}

static void test_files_that_hold_one_matrix(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {"array_skew-symmetric.mtx", "array_skew-symmetric_general.mtx"},
        {"array_symmetric.mtx", "array_symmetric_general.mtx"},
        {"coordinate_pattern_symmetric_row.mtx", "coordinate_pattern_symmetric_row_general.mtx"},
        {"coordinate_skew_symmetric_row.mtx", "coordinate_skew_symmetric_row_general.mtx"},
        {"coordinate_symmetric_row.mtx", "coordinate_symmetric_row_general.mtx"},
        {"nist_ex1_freeformat.mtx", "nist_ex1.mtx"},
        {"nist_ex1_more_freeformat.mtx", "nist_ex1.mtx"},
        {"windows_lineendings_nist_ex1_more_freeformat.mtx", "nist_ex1.mtx"},
        {"bcsstk01.rb", "../spd/bcsstk01.mtx"},
        {"bcsstk01.rsa", "../spd/bcsstk01.mtx"},
        {"bcsstk01_fortranD.mtx", "../spd/bcsstk01.mtx"},
        {"bcsstk01_halves.mtx", "../spd/bcsstk01.mtx"},
        {"bcsstk01_upper.mtx", "../spd/bcsstk01.mtx"},
        {"west0479.rua", "../spmv/west0479.mtx"},
    };
    for (size_t i = 0; i < COUNT(pairs); i++) {
        assert_same_matrix(pairs[i][0], pairs[i][1]);
    }
}

static void test_small_files(void **state)
{
    (void)state;
    static const char *const identities[] = {
        "eye3_array.mtx", "eye3_pattern.mtx", "matrix_coordinate_integer_general.mtx",
        "permissive_banner_leading_spaces_eye3.mtx", "permissive_banner_one_percent_eye3.mtx"};
    for (size_t i = 0; i < COUNT(identities); i++) {
        assert_matrix(read_matrix(identities[i]), 3, 3, (double[]){1, 0, 0, 0, 1, 0, 0, 0, 1});
    }
    assert_matrix(read_matrix("permissive_lines_indented.mtx"), 1, 1, (double[]){1});
    assert_matrix(read_matrix("coordinate_symmetric_row_general_dup.mtx"), 3, 3,
                  (double[]){0, 0, 10, 0, 0, 20, 10, 20, 60});

    static const char *const vectors[] = {"vector_array.mtx", "vector_coordinate_dupes.mtx"};
    static const double expected[] = {101, 202, 0, 404};
    for (size_t i = 0; i < COUNT(vectors); i++) {
        coppice_dense *dense = NULL;
        assert_ok(coppice_read_dense(vectors[i], 4, &dense));
        assert_memory_equal(dense->values, expected, sizeof expected);
        coppice_dense_free(dense);
        assert_matrix(read_matrix(vectors[i]), 4, 1, expected);
    }
    coppice_sparse *matrix = NULL;
    assert_failure(coppice_read_matrix("eye3_complex.mtx", &matrix), COPPICE_UNSUPPORTED,
                   "complex values");
}

static double norm_of_row_sums(const coppice_sparse *matrix)
{
    double *sums = calloc((size_t)matrix->rows + 1, sizeof *sums);
    assert_non_null(sums);
    const int32_t *row = matrix->row_index;
    const int32_t *column = matrix->column_index;
    for (int64_t k = 0; k < matrix->entries; k++) {
        sums[row[k]] += matrix->values[k];
        if (matrix->storage == COPPICE_LOWER && row[k] != column[k]) {
            sums[column[k]] += matrix->values[k];
        }
    }
    double norm = 0;
    for (int64_t i = 1; i <= matrix->rows; i++) {
        norm = hypot(norm, sums[i]);
    }
    free(sums);
    return norm;
}

static void test_shapes_and_norms(void **state)
{
    (void)state;
    static const struct {
        const char *path;
        int rows, columns;
        double norm;
    } files[] = {
        {"2col_array.mtx", 3, 2, 55.497747702},
        {"can___24.mtx", 24, 24, 33.823069051},
        {"julia_test.mtx", 11, 12, 2.2360679775},
        {"lp_afiro.rra", 27, 51, 20.647305878},
        {"row_3by4.mtx", 3, 4, 10},
        {"../spmv/Erdos971.mtx", 472, 472, 189.029098289},
        {"../spmv/Franz6_id1959_aug.mtx.gz", 10592, 3016, 2086.88859310},
        {"../spmv/adder_dcop_05.mtx.gz", 1813, 1813, 6.62348432388},
        {"../spmv/lp_e226.mtx", 223, 472, 4933.16372975},
        {"../spmv/rajat01.mtx.gz", 6833, 6833, 2317.35927297},
    };
    for (size_t i = 0; i < COUNT(files); i++) {
        coppice_sparse *matrix = read_matrix(files[i].path);
        assert_true(matrix->rows == files[i].rows && matrix->columns == files[i].columns);
        assert_true(fabs(norm_of_row_sums(matrix) / files[i].norm - 1) < 1e-10);
        coppice_sparse_free(matrix);
    }
}

static void assert_laplacian(const char *path, int vertices, int edges)
{
    coppice_sparse *matrix = NULL;
    assert_ok(coppice_read_laplacian(path, &matrix));
    assert_int_equal(matrix->entries, vertices + edges);
    assert_true(fabs(norm_of_row_sums(matrix) - sqrt(vertices)) < 1e-9);
    coppice_sparse_free(matrix);
}

static void test_metis_graphs(void **state)
{
    (void)state;
    assert_laplacian("../graphs/hep-th.graph", 8361, 15751);
    assert_laplacian("../graphs/lesmis.graph", 77, 254);
}

int main(void)
{
    const char *folder = getenv("COPPICE_TEST_DATA");
    if (folder == NULL || chdir(folder) != 0 || chdir("formats") != 0) {
        puts("skipped: COPPICE_TEST_DATA does not name the folder of public test data");
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_files_that_hold_one_matrix),
        cmocka_unit_test(test_small_files),
        cmocka_unit_test(test_shapes_and_norms),
        cmocka_unit_test(test_metis_graphs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
