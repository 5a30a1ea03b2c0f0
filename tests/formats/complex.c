/* Complex values in the readers, the writers, the generator and the checker. */
#include "tests/formats/support.h"

#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define ENTRIES(symmetry) "%%MatrixMarket matrix coordinate complex " symmetry "\n"
#define VALUES(symmetry) "%%MatrixMarket matrix array complex " symmetry "\n"
/* Three fields a line part the second value. */
#define BOEING(type, values)                                                                       \
    "Title\n4 1 1 2\n" type " 2 2 3 0\n(3I2) (3I2) (3F4.0)\n 1 3 4\n 1 2 2\n" values

static coppice_sparse *read_complex(const char *path)
{
    coppice_sparse *matrix = NULL;
    assert_ok(coppice_read_any_matrix(path, NULL, &matrix, NULL));
    assert_int_equal(matrix->scalar, COPPICE_COMPLEX);
    return matrix;
}

static coppice_dense *read_complex_vectors(const char *path, int64_t rows, int64_t columns)
{
    coppice_dense *dense = NULL;
    assert_ok(coppice_read_any_dense(path, rows, NULL, &dense, NULL));
    assert_int_equal(dense->scalar, COPPICE_COMPLEX);
    assert_int_equal(dense->rows, rows);
    assert_int_equal(dense->columns, columns);
    return dense;
}

/* Adds library-made triplets to an array that is stored by columns. */
static void add_entries(const coppice_sparse *a, double complex *sum)
{
    for (int64_t k = 0; k < a->entries; k++) {
        int64_t i = ((const int32_t *)a->row_index)[k] - 1;
        int64_t j = ((const int32_t *)a->column_index)[k] - 1;
        double complex value = a->values[2 * k] + I * a->values[2 * k + 1];
        sum[j * a->rows + i] += value;
        if (a->storage != COPPICE_GENERAL && i != j) {
            assert_true(a->storage == COPPICE_LOWER && i > j);
            sum[i * a->rows + j] += a->is_hermitian ? conj(value) : value;
        }
    }
}

static void assert_values(const void *found, const double complex *expected, int count)
{
    for (int k = 0; k < count; k++) {
        assert_true(((const double complex *)found)[k] == expected[k]);
    }
}

static void test_every_form_of_a_file(void **state)
{
    (void)state;
    static const struct {
        double complex by_columns[4];
        const char *files[7];
    } cases[] = {
        {{1 + 2 * I, 3 * I, 0, -4},
         {ENTRIES("general") "2 2 4\n1 1 1 1\n2 1 0 3\n2 2 -4 0\n1 1 0 1\n",
          ENTRIES("general") "2,2,3\n1,1,1,2\n2,1,0,3.0\n2,2,-4,0\n",
          VALUES("general") "2 2\n1 2\n0 3\n0 0\n-4 0\n",
          BOEING("CUA", "  1.  2.  0.\n  3. -4.  0.\n")}},
        {{1 + I, 2 + 3 * I, 2 + 3 * I, 4},
         {ENTRIES("symmetric") "2 2 3\n1 1 1 1\n1 2 2 3\n2 2 4 0\n",
          ENTRIES("symmetric") "2 2 4\n1 1 1 1\n1 2 2 3\n2 1 2 3\n2 2 4 0\n",
          VALUES("symmetric") "2 2\n1 1\n2 3\n4 0\n",
          BOEING("csa", "  1.  1.  2.\n  3.  4.  0.\n")}},
        {{1, 2 + 3 * I, 2 - 3 * I, 4},
         {ENTRIES("hermitian") "2 2 3\n1 1 1 0\n2 1 2 3\n2 2 4 0\n",
          ENTRIES("Hermitian") "2 2 3\n1 1 1 0\n1 2 2 -3\n2 2 4 0\n",
          ENTRIES("hermitian") "2 2 4\n1 1 1 0\n1 2 2 -3\n2 1 2 3\n2 2 4 0\n",
          VALUES("hermitian") "2 2\n1 0\n2 3\n4 0\n",
          BOEING("CHA", "  1.  0.  2.\n  3.  4.  0.\n")}},
        {{0, 2 + 3 * I, -2 - 3 * I, 0},
         {ENTRIES("skew-symmetric") "2 2 1\n1 2 -2 -3\n", VALUES("skew-symmetric") "2 2\n2 3\n",
          BOEING("CZA", "  0.  0.  2.\n  3.  0.  0.\n")}},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        for (const char *const *text = cases[i].files; *text != NULL; text++) {
            double complex sum[4] = {0};
            coppice_sparse *matrix = read_complex(input_file(*text));
            add_entries(matrix, sum);
            assert_values(sum, cases[i].by_columns, 4);
            coppice_sparse_free(matrix);
            if (**text == '%') {
                coppice_dense *dense = read_complex_vectors("input", 2, 2);
                assert_values(dense->values, cases[i].by_columns, 4);
                coppice_dense_free(dense);
            }
        }
    }
}

#define LOADED(kind)                                                                               \
    "Title\n9 1 1 1 3\nCUA 2 2 1 0\n(3I2) (3I2) (3F4.0) (3F4.0)\n" kind "\n 1 2 2\n 1\n  9.  9.\n"

static void test_right_hand_sides_of_a_boeing_file(void **state)
{
    (void)state;
    static const char *const files[] = {LOADED("F 2 0") "  0.  0.  1.\n  2.  3. -4.\n  0.  0.\n",
                                        LOADED("M 2 2") " 1 2 3\n 2 1\n  1.  2.  3.\n -4.\n"};
    for (size_t i = 0; i < COUNT(files); i++) {
        coppice_dense *dense = read_complex_vectors(input_file(files[i]), 2, 2);
        assert_values(dense->values, (double complex[]){0, 1 + 2 * I, 3 - 4 * I, 0}, 4);
        coppice_dense_free(dense);
    }
}

static void test_bad_files_are_refused(void **state)
{
    (void)state;
    const coppice_status malformed = COPPICE_MALFORMED_INPUT;
    const refusal cases[] = {
        {ENTRIES("general") "1 1 1\n1 1 4\n", malformed, "line 3: the imaginary part is missing"},
        {VALUES("general") "1 1\n4\n5\n", malformed, "line 3: the imaginary part is missing"},
        {ENTRIES("general") "1 1 1\n1 1 4 5 6\n", malformed, "line 3"},
        {ENTRIES("general") "1 1 1\n1 1 4,5 6,5\n", malformed, "line 3"},
        {ENTRIES("general") "1 1 1\n1 1 4 6,5\n", malformed, "decimal point"},
        {ENTRIES("general") "1 1 1\n1 1 4+5i\n", malformed, "4+5i"},
        {ENTRIES("general") "1 1 1\n1 1 4 nan\n", COPPICE_NOT_FINITE, "line 3"},
        {ENTRIES("hermitian") "1 2 0\n", COPPICE_NOT_SQUARE, "declared Hermitian"},
        {ENTRIES("hermitian") "1 1 1\n1 1 4 1e-9\n", malformed, "(1,1) of a Hermitian matrix"},
        {VALUES("hermitian") "2 2\n1 0\n2 3\n0 4\n", malformed, "(2,2) of a Hermitian matrix"},
        {BOEING("CHA", "  1.  0.  2.\n  3.  4.  5.\n"), malformed, "(2,2) of a Hermitian matrix"},
        {ENTRIES("skew-symmetric") "1 1 1\n1 1 0 1\n", malformed, "not zero"},
        {ENTRIES("hermitian") "2 2 2\n2 1 2 3\n1 2 2 3\n", COPPICE_NOT_SYMMETRIC,
         "(2,1) is 2+3i and (1,2) is 2+3i"},
        {ENTRIES("symmetric") "2 2 2\n2 1 2 3\n1 2 2 -3\n", COPPICE_NOT_SYMMETRIC, "is 2-3i"},
        {BOEING("CUA", "  1.  2.  3.\n"), malformed, "after 3 of 6 real and imaginary parts"},
        {"i,j,re,im\n1,1,4,0.5\n", COPPICE_UNSUPPORTED, "Matrix Market"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        coppice_sparse *matrix = NULL;
        assert_failure(coppice_read_any_matrix(input_file(cases[i].text), NULL, &matrix, NULL),
                       cases[i].status, cases[i].fragment);
    }
}

static void test_calls_for_real_values_refuse_them(void **state)
{
    (void)state;
    static const char *const files[] = {ENTRIES("general") "1 1 1\n1 1 4 5\n",
                                        LOADED("F 1 0") "  0.  0.  1.\n  2.\n"};
    for (size_t i = 0; i < COUNT(files); i++) {
        const char *path = input_file(files[i]);
        coppice_sparse *matrix = NULL;
        coppice_dense *dense = NULL;
        assert_failure(coppice_read_matrix(path, &matrix), COPPICE_UNSUPPORTED, "read_any_matrix");
        assert_failure(coppice_read_dense(path, 0, &dense), COPPICE_UNSUPPORTED, "read_any_dense");
        assert_failure(coppice_read_laplacian(path, &matrix), COPPICE_UNSUPPORTED, "complex");
        matrix = read_complex(path);
        assert_failure(coppice_write_graph("graph.txt", COPPICE_ANY_GRAPH_FORMAT, matrix, NULL),
                       COPPICE_INVALID_ARGUMENT, "complex");
        coppice_sparse_free(matrix);
    }
}

static void test_written_values_keep_their_bits(void **state)
{
    (void)state;
    /* More entries than a reader's first arrays hold. */
    enum { N = 70000 };
    static int32_t rows[N];
    static int32_t columns[N];
    static double values[2 * N];
    uint64_t seed = 21;
    for (int64_t k = 0; k < N; k++) {
        rows[k] = (int32_t)k + 2;
        columns[k] = 1 + (int32_t)(next_random(&seed) % (uint64_t)(k + 1));
        values[2 * k] = k == 0 ? -0.0 : random_double(&seed);
        values[2 * k + 1] = k == 1 ? -0.0 : random_double(&seed);
    }
    for (int kind = 0; kind < 3; kind++) {
        coppice_sparse a = {.size = sizeof a,
                            .storage = kind == 0 ? COPPICE_GENERAL : COPPICE_LOWER,
                            .rows = N + 1,
                            .columns = N + 1,
                            .entries = kind == 2 ? N : 100,
                            .row_index = rows,
                            .column_index = columns,
                            .values = values,
                            .index_base = 1,
                            .scalar = COPPICE_COMPLEX,
                            .is_hermitian = kind != 1};
        assert_ok(coppice_write_matrix("output", &a));
        coppice_sparse *back = read_complex("output");
        assert_int_equal(back->storage, a.storage);
        assert_int_equal(back->is_hermitian, kind == 2);
        assert_int_equal(back->entries, a.entries);
        assert_memory_equal(back->column_index, columns, (size_t)a.entries * sizeof *columns);
        assert_memory_equal(back->values, values, (size_t)a.entries * 2 * sizeof *values);
        coppice_sparse_free(back);
    }
    coppice_dense padded = {.size = sizeof padded,
                            .rows = 3,
                            .columns = 2,
                            .stride = 5,
                            .values = values,
                            .scalar = COPPICE_COMPLEX};
    assert_ok(coppice_write_dense("output", &padded));
    coppice_dense *back = read_complex_vectors("output", 3, 2);
    assert_memory_equal(back->values, values, 6 * sizeof *values);
    assert_memory_equal(back->values + 6, values + 10, 6 * sizeof *values);
    coppice_dense_free(back);
}

static void test_an_upper_triangle_is_written_as_the_lower(void **state)
{
    (void)state;
    double values[] = {1, 0, 2, 3};
    coppice_sparse a = {.size = sizeof a,
                        .format = COPPICE_CSR,
                        .storage = COPPICE_UPPER,
                        .rows = 2,
                        .columns = 2,
                        .entries = 2,
                        .row_index = (int32_t[]){0, 2, 2},
                        .column_index = (int32_t[]){0, 1},
                        .values = values,
                        .scalar = COPPICE_COMPLEX};
    assert_ok(coppice_write_matrix("output", &a));
    assert_string_equal(file_text("output"), ENTRIES("symmetric") "2 2 2\n1 1 1 0\n2 1 2 3\n");
    a.is_hermitian = 1;
    assert_ok(coppice_write_matrix("output", &a));
    assert_string_equal(file_text("output"), ENTRIES("hermitian") "2 2 2\n1 1 1 0\n2 1 2 -3\n");
    values[1] = 1;
    assert_failure(coppice_write_matrix("output", &a), COPPICE_NOT_SYMMETRIC, "row 0 is not real");
}

static void test_helmholtz_matches_its_definition(void **state)
{
    (void)state;
    enum { N = 27, PARTS = 4 };
    double complex sum[N * N] = {0};
    coppice_sparse *matrix = NULL;
    for (int part = 0; part < PARTS; part++) {
        assert_ok(coppice_generate_matrix("helmholtz3d:3", part, PARTS, &matrix));
        assert_int_equal(matrix->scalar, COPPICE_COMPLEX);
        add_entries(matrix, sum);
        coppice_sparse_free(matrix);
    }
    assert_ok(coppice_generate_matrix("poisson3d:3", 0, 1, &matrix));
    double *poisson = to_dense(matrix);
    for (int k = 0; k < N * N; k++) {
        assert_true(sum[k] == poisson[k] - (k / N == k % N ? 0.4 - 0.04 * I : 0));
    }
    free(poisson);
    coppice_sparse_free(matrix);
    assert_failure(coppice_generate_matrix("helmholtz3d:1024", 0, 1, &matrix),
                   COPPICE_LIMIT_EXCEEDED, "limit of 1073741823");
}

static coppice_dense array_of(double complex *values, int64_t rows, int64_t columns)
{
    return (coppice_dense){.size = sizeof(coppice_dense),
                           .rows = rows,
                           .columns = columns,
                           .values = (double *)values,
                           .scalar = COPPICE_COMPLEX};
}

static double drawn(uint64_t *seed)
{
    return (double)(next_random(seed) >> 11) * 0x1p-52 - 1;
}

enum { ORDER = 6 };

static coppice_sparse *drawn_matrix(const char *symmetry, double shift, uint64_t *seed)
{
    FILE *file = fopen("input", "w");
    assert_non_null(file);
    fprintf(file, "%%%%MatrixMarket matrix array complex %s\n%d %d\n", symmetry, ORDER, ORDER);
    for (int j = 0; j < ORDER; j++) {
        for (int i = *symmetry == 'g' ? 0 : j; i < ORDER; i++) {
            double real = drawn(seed) + (i == j ? shift : 0);
            fprintf(file, "%.17g %.17g\n", real, i == j && *symmetry == 'h' ? 0 : drawn(seed));
        }
    }
    fclose(file);
    return read_complex("input");
}

static void test_checker_finds_each_wrong_part(void **state)
{
    (void)state;
    static const char *const symmetries[] = {"general", "symmetric", "hermitian"};
    uint64_t seed = 5;
    for (int round = 0; round < 12; round++) {
        coppice_sparse *a = drawn_matrix(symmetries[round % 3], round % 2 * 10, &seed);
        double complex whole[ORDER * ORDER] = {0};
        double complex x[2 * ORDER];
        double complex b[2 * ORDER] = {0};
        add_entries(a, whole);
        for (int k = 0; k < 2 * ORDER; k++) {
            x[k] = drawn(&seed);
            x[k] += I * drawn(&seed);
            for (int i = 0; i < ORDER; i++) {
                b[k - k % ORDER + i] += whole[k % ORDER * ORDER + i] * x[k];
            }
        }
        coppice_dense loads = array_of(b, ORDER, 2);
        coppice_dense answers = array_of(x, ORDER, 2);
        assert_ok(coppice_check_solution(a, &loads, &answers, 1e-15, NULL));
        for (int k = 0; k < 4 * ORDER; k++) {
            double right = answers.values[k];
            answers.values[k] += 1e-10;
            assert_failure(coppice_check_solution(a, &loads, &answers, 1e-14, NULL),
                           COPPICE_CHECK_FAILED, "backward error");
            answers.values[k] = right;
        }
        coppice_sparse_free(a);
    }
}

static void test_checker_finds_a_load_outside_the_range(void **state)
{
    (void)state;
    /* (i, 1) is a null vector of both. */
    static const char *const files[] = {VALUES("hermitian") "2 2\n1 0\n0 1\n1 0\n",
                                        VALUES("symmetric") "2 2\n1 0\n0 -1\n-1 0\n"};
    for (size_t i = 0; i < COUNT(files); i++) {
        coppice_sparse *a = read_complex(input_file(files[i]));
        coppice_dense b = array_of((double complex[]){0, 1 + I}, 2, 1);
        coppice_dense x = array_of((double complex[]){4e15 * I - 4e15, 4e15 + 4e15 * I}, 2, 1);
        assert_failure(coppice_check_solution(a, &b, &x, 1e-14, NULL), COPPICE_CHECK_FAILED,
                       "singular");
        coppice_sparse_free(a);
    }
}

static void test_checker_needs_one_type(void **state)
{
    (void)state;
    coppice_sparse *a = read_complex(input_file(VALUES("general") "1 1\n1 0\n"));
    for (unsigned types = 0; types < 8; types++) {
        coppice_dense b = array_of((double complex[]){1}, 1, 1);
        coppice_dense x = b;
        a->scalar = types & 1U;
        b.scalar = types >> 1 & 1U;
        x.scalar = types >> 2;
        assert_int_equal(coppice_check_solution(a, &b, &x, 0, NULL),
                         types % 7 == 0 ? COPPICE_OK : COPPICE_INVALID_ARGUMENT);
    }
    coppice_sparse_free(a);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_form_of_a_file),
        cmocka_unit_test(test_right_hand_sides_of_a_boeing_file),
        cmocka_unit_test(test_bad_files_are_refused),
        cmocka_unit_test(test_calls_for_real_values_refuse_them),
        cmocka_unit_test(test_written_values_keep_their_bits),
        cmocka_unit_test(test_an_upper_triangle_is_written_as_the_lower),
        cmocka_unit_test(test_helmholtz_matches_its_definition),
        cmocka_unit_test(test_checker_finds_each_wrong_part),
        cmocka_unit_test(test_checker_finds_a_load_outside_the_range),
        cmocka_unit_test(test_checker_needs_one_type),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
