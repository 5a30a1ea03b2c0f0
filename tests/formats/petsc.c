/* Reading PETSc's binary files. */
#include "tests/formats/support.h"

#include <math.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { VECTOR = 1211214, MATRIX = 1211216, INDEX_SET = 1211218 };

typedef enum scalar { REAL, SINGLE, COMPLEX } scalar;

static struct {
    unsigned char bytes[1 << 21];
    size_t length;
    int integer_bytes;
    scalar scalar;
} made;

static void start_file(int integer_bytes, scalar kind)
{
    made.length = 0;
    made.integer_bytes = integer_bytes;
    made.scalar = kind;
}

static void put_word(uint64_t word, int bytes)
{
    while (bytes-- > 0) {
        made.bytes[made.length++] = (unsigned char)(word >> 8 * bytes);
    }
}

static void put_integers(const int64_t *integers, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        put_word((uint64_t)integers[k], made.integer_bytes);
    }
}

static void put_values(const double *values, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        uint64_t wide = 0;
        uint32_t narrow = 0;
        memcpy(&wide, &values[k], sizeof wide);
        memcpy(&narrow, &(float){(float)values[k]}, sizeof narrow);
        put_word(made.scalar == SINGLE ? narrow : wide, made.scalar == SINGLE ? 4 : 8);
        put_word(0, made.scalar == COMPLEX ? 8 : 0);
    }
}

#define INTEGERS(...) put_integers((int64_t[]){__VA_ARGS__}, COUNT(((int64_t[]){__VA_ARGS__})))
#define VALUES(...) put_values((double[]){__VA_ARGS__}, COUNT(((double[]){__VA_ARGS__})))

static const char *made_file(void)
{
    return input_bytes(made.bytes, made.length);
}

static void put_springs(void)
{
    INTEGERS(MATRIX, 2, 2, 4, 2, 2, 0, 1, 0, 1);
    VALUES(4, -1, -2, 3);
}

static void put_vector(double first, double second)
{
    INTEGERS(VECTOR, 2);
    VALUES(first, second);
}

static void assert_refused(coppice_status status, const char *fragment)
{
    coppice_sparse *matrix = NULL;
    assert_failure(coppice_read_matrix(made_file(), &matrix), status, fragment);
}

static void assert_vectors_refused(int64_t rows, coppice_status status, const char *fragment)
{
    coppice_dense *dense = NULL;
    assert_failure(coppice_read_dense(made_file(), rows, &dense), status, fragment);
}

static void test_sparse_and_dense_layouts(void **state)
{
    (void)state;
    for (int bytes = 4; bytes <= 8; bytes += 4) {
        start_file(bytes, REAL);
        INTEGERS(MATRIX, 3, 2, 3, 2, 0, 1, 0, 1, 1);
        VALUES(1.5, -20, 0.1);
        assert_matrix(read_matrix(made_file()), 3, 2, (double[]){1.5, -20, 0, 0, 0, 0.1});
        start_file(bytes, REAL);
        INTEGERS(MATRIX, 3, 2, -1);
        VALUES(1.5, -20, 0, 0, 0, 0.1);
        assert_matrix(read_matrix(made_file()), 3, 2, (double[]){1.5, -20, 0, 0, 0, 0.1});
        assert_vectors("input", 3, 2, (double[]){1.5, 0, 0, -20, 0, 0.1}, "");
    }
}

static void test_several_objects(void **state)
{
    (void)state;
    for (int bytes = 4; bytes <= 8; bytes += 4) {
        start_file(bytes, REAL);
        put_vector(2, 5);
        put_springs();
        INTEGERS(INDEX_SET, 2, 1, 0, MATRIX, 2, 1, -1);
        VALUES(8, 9);
        put_vector(6, 7);
        assert_matrix(read_matrix_leaving(made_file(), "1 more matrix, 2 vectors, 1 index set"), 2,
                      2, (double[]){4, -1, -2, 3});
        assert_vectors("input", 2, 2, (double[]){2, 5, 6, 7}, "2 matrices, 1 index set");
    }
}

/* Its bytes hold line ends and byte-order marks, and span several blocks. */
static void test_a_large_gzipped_vector_keeps_its_bits(void **state)
{
    (void)state;
    enum { ROWS = 100000 };
    static double values[ROWS];
    uint64_t seed = 1;
    for (int k = 0; k < ROWS; k++) {
        values[k] = random_double(&seed);
    }
    memcpy(values, &(uint64_t){0x0D0AEFBBBF0D0D0A}, sizeof *values);
    start_file(4, REAL);
    INTEGERS(INDEX_SET, 1, 0, VECTOR, ROWS);
    put_values(values, ROWS);
    gzFile file = gzopen("input", "wb1");
    gzwrite(file, made.bytes, (unsigned)made.length);
    long written = gzflush(file, Z_FINISH) == Z_OK ? gzoffset(file) : 0;
    assert_int_equal(gzclose(file), Z_OK);
    assert_vectors("input", ROWS, 1, values, "1 index set");

    coppice_dense *dense = NULL;
    assert_int_equal(truncate("input", written - 1), 0);
    assert_failure(coppice_read_dense("input", 0, &dense), COPPICE_MALFORMED_INPUT,
                   "input: the gzip stream is truncated");
}

static void test_other_scalars_are_refused(void **state)
{
    (void)state;
    for (int bytes = 4; bytes <= 8; bytes += 4) {
        for (scalar kind = SINGLE; kind <= COMPLEX; kind++) {
            const char *cause = kind == SINGLE ? "single precision" : "complex";
            start_file(bytes, kind);
            put_springs();
            assert_refused(COPPICE_UNSUPPORTED, cause);
            /* With 32-bit integers, this fills just the room that doubles would have. */
            put_vector(2, 5);
            assert_refused(COPPICE_UNSUPPORTED, cause);
            assert_vectors_refused(2, COPPICE_UNSUPPORTED, cause);
            start_file(bytes, kind);
            INTEGERS(VECTOR, 3);
            VALUES(1, 2, 3);
            assert_vectors_refused(3, COPPICE_UNSUPPORTED, cause);
            coppice_dense *dense = NULL;
            assert_failure(coppice_read_any_dense(made_file(), 0, NULL, &dense, NULL),
                           COPPICE_UNSUPPORTED, cause);
        }
    }
}

static void test_every_truncation_is_refused(void **state)
{
    (void)state;
    start_file(4, REAL);
    put_springs();
    for (made.length--; made.length >= 4; made.length--) {
        coppice_sparse *matrix = NULL;
        assert_int_not_equal(coppice_read_matrix(made_file(), &matrix), COPPICE_OK);
        assert_non_null(strstr(coppice_last_message(), "truncated"));
    }
}

static void test_bad_files_are_refused(void **state)
{
    (void)state;
    const coppice_status malformed = COPPICE_MALFORMED_INPUT;
    const struct {
        int64_t integers[7];
        size_t count;
        coppice_status status;
        const char *fragment;
    } cases[] = {
        {{MATRIX, -2, 2, 0}, 4, malformed, "the number of rows is -2"},
        {{MATRIX, 2, INT64_C(1) << 31, 0}, 4, COPPICE_LIMIT_EXCEEDED, "above the limit"},
        {{MATRIX, 2, 2, 5}, 4, malformed, "the number of entries is 5"},
        {{MATRIX, 2, 2, 3, 1, 1}, 6, malformed, "2 entries, but the header promises 3"},
        {{MATRIX, 2, 2, 1, 2, -1}, 6, malformed, "the length of a row is -1"},
        {{MATRIX, 2, 2, 1, 1, 0, 2}, 7, malformed, "column index is 2, which is out of range 0..1"},
        {{MATRIX, INT32_MAX, INT32_MAX, INT64_C(1) << 60, 7}, 5, malformed, "truncated"},
        {{MATRIX, INT32_MAX, INT32_MAX, -1}, 4, malformed, "truncated"},
        {{VECTOR, INT32_MAX}, 2, malformed, "truncated"},
        {{VECTOR, 1, 0}, 3, malformed, "holds no matrix"},
        {{1211221}, 1, COPPICE_UNSUPPORTED, "class id 1211221"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        start_file(8, REAL);
        put_integers(cases[i].integers, cases[i].count);
        assert_refused(cases[i].status, cases[i].fragment);
    }
    start_file(4, REAL);
    INTEGERS(MATRIX, 2, 2, 1, 0, 1, 0);
    VALUES(NAN);
    assert_refused(COPPICE_NOT_FINITE, "(2,1)");
}

static void test_bad_vectors_are_refused(void **state)
{
    (void)state;
    start_file(4, REAL);
    put_springs();
    assert_vectors_refused(2, COPPICE_MALFORMED_INPUT, "holds no vector");
    put_vector(2, 5);
    assert_vectors_refused(3, COPPICE_MALFORMED_INPUT, "has 2 rows, and 3 are needed");
    INTEGERS(VECTOR, 1);
    VALUES(7);
    assert_vectors_refused(2, COPPICE_MALFORMED_INPUT, "vector 2 has 1 rows");
    start_file(4, REAL);
    put_vector(2, INFINITY);
    assert_vectors_refused(2, COPPICE_NOT_FINITE, "(2,1)");
}

static void test_other_readers(void **state)
{
    (void)state;
    start_file(4, REAL);
    put_springs();
    coppice_sparse *laplacian = NULL;
    assert_ok(coppice_read_laplacian(made_file(), &laplacian));
    assert_matrix(laplacian, 2, 2, (double[]){2, -1, -1, 2});
    int64_t order[2];
    assert_failure(coppice_read_permutation("input", 2, 0, order), COPPICE_UNSUPPORTED,
                   "is a PETSc binary file");

    coppice_context *context = NULL;
    coppice_context_options cores = {.size = sizeof cores, .cpu_workers = 1, .gpus = COPPICE_NONE};
    assert_ok(coppice_context_create(&cores, &context));
    coppice_graph_file_options options = {.size = sizeof options};
    coppice_sparse *arcs = NULL;
    assert_ok(coppice_read_graph(context, "input", &options, &arcs, NULL, NULL));
    assert_matrix(arcs, 2, 2, (double[]){4, -1, -2, 3});
    options.format = COPPICE_EDGE_LIST;
    assert_failure(coppice_read_graph(context, "input", &options, &arcs, NULL, NULL),
                   COPPICE_UNSUPPORTED, "is a PETSc binary file");
    coppice_context_free(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_sparse_and_dense_layouts),
        cmocka_unit_test(test_several_objects),
        cmocka_unit_test(test_a_large_gzipped_vector_keeps_its_bits),
        cmocka_unit_test(test_other_scalars_are_refused),
        cmocka_unit_test(test_every_truncation_is_refused),
        cmocka_unit_test(test_bad_files_are_refused),
        cmocka_unit_test(test_bad_vectors_are_refused),
        cmocka_unit_test(test_other_readers),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
