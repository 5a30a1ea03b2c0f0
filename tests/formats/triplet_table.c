/* Reading a matrix from plain rows, and from Abaqus's node and freedom pairs. */
#include "tests/formats/support.h"

#include <stdio.h>
#include <string.h>

#define SPRINGS "1 1 4\n2 1 -2\n1 2 -1\n2 2 3\n"

static coppice_file_info info;

static coppice_status try_table(const char *text, const char *columns, coppice_header header,
                                coppice_sparse **matrix)
{
    coppice_table_options options = {.size = sizeof options, .columns = columns, .header = header};
    info = (coppice_file_info){.size = sizeof info};
    return coppice_read_matrix_with(input_file(text), &options, matrix, &info);
}

static coppice_sparse *read_rows(const char *text, const char *columns, coppice_header header)
{
    coppice_sparse *matrix = NULL;
    assert_ok(try_table(text, columns, header, &matrix));
    return matrix;
}

static void test_spellings_of_one_matrix(void **state)
{
    (void)state;
    static const char *const files[][2] = {
        {SPRINGS, ""},
        {"   1.0000000e+00   1.0000000e+00   4.0000000e+00\n"
         "   2.0000000e+00   1.0000000e+00  -2.0000000e+00\n"
         "   1.0000000e+00   2.0000000e+00  -1.0000000e+00\n"
         "   2.0000000e+00   2.0000000e+00   3.0000000e+00\n",
         ""},
        {"0 0 4\n1 0 -2\n0 1 -1\n1 1 3\n", ""},
        {"Stiffness\n\n1;1;1,5\n2;1;-2\n1;2;-1\n2;2;3\n1;1;2,5\n", ""},
        {",row,col,value\n0,0,0,4.0\n1,1,0,-2.0\n2,0,1,-1.0\n3,1,1,3.0\n", "column 1"},
        {",0,1,2\n0,1,1,4.0\n1,2,1,-2.0\n2,1,2,-1.0\n3,2,2,3.0\n", "column 1"},
        {"Value,Col,Row,element\n4,1,1,7\n-2,1,2,7\n-1,2,1,8\n3,2,2,8\n", "column 4 (element)"},
        {"j,i,N/mm\n1,1,4\n1,2,-2\n2,1,-1\n2,2,3\n", ""},
        {"1,1,4,steel\n2,1,-2,steel\n1,2,-1,oak\n2,2,3,oak\n", "column 4"},
    };
    for (size_t i = 0; i < COUNT(files); i++) {
        coppice_sparse *matrix = read_rows(files[i][0], NULL, COPPICE_FIND_HEADER);
        assert_int_equal(matrix->storage, COPPICE_GENERAL);
        assert_matrix(matrix, 2, 2, (double[]){4, -1, -2, 3});
        assert_string_equal(info.unused, files[i][1]);
        assert_non_null(strstr(info.used, i == 2 || i == 4 ? "from 0" : "from 1"));
    }
}

static void test_sizes_and_triangles(void **state)
{
    (void)state;
    assert_matrix(read_matrix(input_file("1 1 4\n2 3 0\n")), 2, 3, (double[]){4, 0, 0, 0, 0, 0});
    assert_matrix(read_matrix(input_file("1 1 4\n2 1 -1\n2 2 3\n")), 2, 2, (double[]){4, 0, -1, 3});
}

static void test_options_settle_doubts(void **state)
{
    (void)state;
    assert_matrix(read_rows("2 2 4\n" SPRINGS, NULL, COPPICE_WITH_HEADER), 2, 2,
                  (double[]){4, -1, -2, 3});
    assert_matrix(read_rows("2 2 4\n" SPRINGS, NULL, COPPICE_WITHOUT_HEADER), 2, 2,
                  (double[]){4, -1, -2, 7});
    assert_matrix(read_rows("0 1 5\n1 0 6\n", "1,2,3", COPPICE_FIND_HEADER), 2, 2,
                  (double[]){0, 5, 6, 0});
    assert_matrix(read_rows("1 1 6 8\n1 2 5 7\n", "2,1,4", COPPICE_FIND_HEADER), 2, 1,
                  (double[]){8, 7});
    assert_string_equal(info.unused, "column 3");
    coppice_sparse *matrix = NULL;
    assert_failure(try_table("1 2 5 7\n", "1,2,3,4", COPPICE_FIND_HEADER, &matrix),
                   COPPICE_INVALID_ARGUMENT, "--columns takes I,J,VALUE");
}

static void test_abaqus_pairs(void **state)
{
    (void)state;
    coppice_sparse *matrix = read_rows("1,1, 1,1,  4.000000000000000e+00\n"
                                       "2,1, 1,1, -1.000000000000000e+00\n"
                                       "2,1, 2,1,  3.000000000000000e+00\n",
                                       NULL, COPPICE_FIND_HEADER);
    assert_int_equal(matrix->storage, COPPICE_LOWER);
    assert_matrix(matrix, 2, 2, (double[]){4, -1, -1, 3});
    assert_non_null(strstr(
        info.used,
        "mirrored; the unknowns are the pairs that occur, numbered by node and then freedom"));

    /* In the order (-1,1), (9,2), (9,11), (10,1), the entries lie on both sides. */
    matrix =
        read_matrix(input_file("** A beam\n*MATRIX INPUT, NAME=K\n10,1, 10,1, 4.\n9,11, 9,2, 5.\n"
                               "** An internal node\n-1,1, 10,1, 6.\n-1,1, -1,1, 1.\n"));
    assert_matrix(matrix, 4, 4, (double[]){1, 0, 0, 6, 0, 0, 5, 0, 0, 5, 0, 0, 6, 0, 0, 4});

    matrix = read_matrix(input_file("1,1, 1,1, 4.\n1,2, 1,1, -2.\n1,1, 1,2, -1.\n1,2, 1,2, 3.\n"));
    assert_matrix(matrix, 2, 2, (double[]){4, -1, -2, 3});
    matrix =
        read_matrix(input_file("*Matrix Input, type=UNSYMMETRIC\n1,1, 1,1, 4.\n1,2, 1,1, -2.\n"));
    assert_matrix(matrix, 2, 2, (double[]){4, 0, -2, 0});
}

static void test_many_pairs_in_any_order(void **state)
{
    (void)state;
    enum { UNKNOWNS = 30000, STRIDE = 7919 };
    FILE *file = fopen("input", "w");
    for (int k = 0; k < 2 * UNKNOWNS; k++) {
        int unknown = k * STRIDE % UNKNOWNS;
        int node = unknown / 3 * 5 - 100;
        fprintf(file, "%d,%d, %d,%d, %d.\n", node, unknown % 3 + 1, node, unknown % 3 + 1,
                unknown + 1);
    }
    fclose(file);
    coppice_sparse *matrix = read_matrix("input");
    assert_int_equal(matrix->rows, UNKNOWNS);
    assert_int_equal(matrix->entries, 2 * UNKNOWNS);
    for (int64_t k = 0; k < matrix->entries; k++) {
        assert_true(((const int32_t *)matrix->row_index)[k] == matrix->values[k]);
    }
    coppice_sparse_free(matrix);
}

static void test_other_tables_are_refused(void **state)
{
    (void)state;
    const coppice_status malformed = COPPICE_MALFORMED_INPUT;
    const refusal cases[] = {
        {"Dear reader,\nthis is a letter.\n", malformed, "not a matrix file"},
        {"4 -1\n-1 3\n", malformed, "line 1: not a matrix file"},
        {"a,b,1\nb,c,2\n", malformed, "not a matrix file"},
        {"% nothing\n", malformed, "not a matrix file"},
        {"row,col,value\n", malformed, "no entries"},
        {"2 2 4\n" SPRINGS, malformed, "line 1: \"2 2 4\" may be a line of counts"},
        {"2 2 4\n0 0 4\n1 0 -2\n0 1 -1\n1 1 3\n", malformed, "a line of counts"},
        {"0,1,2\n0,0,4.0\n1,1,3.0\n2,2,3.0\n", malformed, "the header of pandas"},
        {SPRINGS "0 0 0\n", malformed, "no entry at (0,0)"},
        {"2 1 1\n1 2 1\n1 1 2\n", malformed, "may be a dense matrix"},
        {"2 1 0 0 0\n1 2 1 0 0\n0 1 2 1 0\n0 0 1 2 1\n0 0 0 1 2\n", malformed,
         "may be a dense matrix"},
        {"2 -1 0\n-1 2 -1\n0 -1 2\n", malformed, "column index -1 is no whole number"},
        {"1 2 5\n2 3 6\n3 4 1\n4 1 2\n", malformed, "may be an edge list"},
        {"1 1 4 0.5\n2 2 3 0\n", malformed, "complex"},
        {"i,j,re,im\n1,1,4,0.5\n", COPPICE_UNSUPPORTED, "complex"},
        {"i,j,stiffness,mass\n1,1,4,2\n", malformed, "--columns"},
        {"1,1,4\n2 2 4\n3 3 3\n4 4 1\n", malformed, "line 1"},
        {"l 1 4\n2 2 4\n3 3 3\n4 4 1\n", malformed, "line 1"},
        {"\"1,1,4\n2,2,5\n3,3,6\n", malformed, "a quote is never closed"},
        {"id,row,col\n7,1,1\n", malformed, "--columns"},
        {"row,col\n1,1\n", malformed, "do not name all of row, column and value"},
        {"1 a b 1 1\n1 a b 1 1 x\n1 a b 1 1 x x\n1 a b\n1 a b\n", malformed, "not a matrix file"},
        {SPRINGS "1.5 1 2\n", malformed, "line 5: the row index 1.5"},
        {SPRINGS "2 2\n", malformed, "line 5: a value is missing"},
        {SPRINGS "2 2 NaN\n", COPPICE_NOT_FINITE, "line 5"},
        {SPRINGS "2 3e9 1\n", COPPICE_LIMIT_EXCEEDED, "line 5"},
        {"1,1, 1,100, 4.\n", malformed, "the freedom 100"},
        {"*MATRIX INPUT, NAME=K, SCALE FACTOR=2.\n1,1, 1,1, 4.\n", COPPICE_UNSUPPORTED,
         "line 1: a scale factor"},
    };
    assert_matrices_refused(cases, COUNT(cases));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_spellings_of_one_matrix),
        cmocka_unit_test(test_sizes_and_triangles),
        cmocka_unit_test(test_options_settle_doubts),
        cmocka_unit_test(test_abaqus_pairs),
        cmocka_unit_test(test_many_pairs_in_any_order),
        cmocka_unit_test(test_other_tables_are_refused),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
