/* Reading Matrix Market files. */
#include "tests/formats/support.h"

#include <stdio.h>
#include <stdlib.h>

static void test_spellings_of_one_matrix(void **state)
{
    (void)state;
    static const char *const files[] = {
        GENERAL "2 3 3\n1 1 1.5\n2 1 -20\n2 3 0.015\n",
        GENERAL "2 3 3\n1 1 1.5\n2 1 -20\n2 3 1.5D-02",
        GENERAL "2 3 4\n2 3 .15d-1\n1 1 1\n2 1 -2E+001\n1 1 +.5\n",
        GENERAL "2,3,3\n1,1,1.5\n2;1;-20;\n\"2\"\t\"3\"\t\"0.015\"\n,,\n",
        GENERAL "2.0 3.0 3\n1.000000e+00 1.000000e+00 1.5\n2. 01 -20.\n2 3 1.5-002 % note\n",
        "\xEF\xBB\xBF%%MatrixMarket matrix coordinate real general\r\n2 3 3\r\n1 1 1.5\r\n2 1 "
        "-20\r2 3 0.015\n",
        "A title\n\n  %matrixmarket MATRIX Coordinate DOUBLE General \n%\n\n 2 3 3\n# note\n1 1 "
        "1.5\n"
        "  \n2 1 -20\n2 3 0.015\n\n",
        ARRAY "2 3\n1.5\n-20\n0\n0\n0\n0.015\n",
    };
    for (size_t i = 0; i < COUNT(files); i++) {
        assert_matrix(read_matrix(input_file(files[i])), 2, 3,
                      (double[]){1.5, 0, 0, -20, 0, 0.015});
    }
}

static void test_symmetric_files_give_the_lower_triangle(void **state)
{
    (void)state;
    static const char *const files[] = {
        SYMMETRIC "3 3 5\n1 1 2\n2 1 1\n2 2 2\n3 2 7\n3 3 9\n",
        SYMMETRIC "3 3 5\n1 1 2\n1 2 1\n2 2 2\n2 3 7\n3 3 9\n",
        SYMMETRIC "3 3 5\n1 1 2\n1 2 1\n2 2 2\n3 2 7\n3 3 9\n",
        SYMMETRIC "3 3 7\n1 1 2\n1 2 1\n2 1 1\n2 2 2\n2 3 7\n3 2 7\n3 3 9\n",
        SYMMETRIC "3 3 9\n1 1 2\n1 2 1\n2 1 1\n2 2 2\n2 3 3\n2 3 4\n3 2 7\n3 3 9\n1 3 1e-17\n",
        "%%MatrixMarket matrix array integer symmetric\n3 3\n2\n1\n0\n2\n7\n9\n",
    };
    for (size_t i = 0; i < COUNT(files); i++) {
        coppice_sparse *matrix = read_matrix(input_file(files[i]));
        assert_int_equal(matrix->storage, COPPICE_LOWER);
        assert_matrix(matrix, 3, 3, (double[]){2, 1, 0, 1, 2, 7, 0, 7, 9});
    }
}

static void test_skew_files_are_expanded(void **state)
{
    (void)state;
    static const char *const files[] = {
        SKEW "2 2 1\n2 1 5\n",
        SKEW "2 2 2\n1 2 -5\n1 1 0\n",
        SKEW "2 2 2\n1 2 -5\n2 1 5\n",
        "%%MatrixMarket matrix array real skew-symmetric\n2 2\n5\n",
    };
    for (size_t i = 0; i < COUNT(files); i++) {
        assert_matrix(read_matrix(input_file(files[i])), 2, 2, (double[]){0, -5, 5, 0});
    }
}

static void test_patterns_vectors_and_empty_matrices(void **state)
{
    (void)state;
    const char *path =
        input_file("%%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n");
    assert_matrix(read_matrix(path), 2, 2, (double[]){1, 1, 1, 0});
    path = input_file("%%MatrixMarket vector coordinate real general\n3 3\n3 4\n1 2\n3 4\n");
    assert_matrix(read_matrix(path), 3, 1, (double[]){2, 0, 8});
    coppice_sparse *empty = read_matrix(input_file(GENERAL "1 2 0\n"));
    assert_non_null(empty->values);
    assert_matrix(empty, 1, 2, (double[]){0, 0});
}

static void test_arrays_with_one_size_or_three(void **state)
{
    (void)state;
    assert_vectors(input_file(ARRAY "2\n2\n5\n"), 2, 1, (double[]){2, 5}, "");
    assert_vectors(input_file(ARRAY "2 1 2\n2\n5\n"), 2, 1, (double[]){2, 5}, "");
}

static void test_bad_headers_are_refused(void **state)
{
    (void)state;
    static const refusal cases[] = {
        {"", COPPICE_MALFORMED_INPUT, "input is empty"},
        {"2 2 1\n1 1 4\n", COPPICE_MALFORMED_INPUT, "may be a line of counts"},
        {"%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 1 0\n", COPPICE_UNSUPPORTED,
         "line 1: complex"},
        {"%%MatrixMarket\xC2\xA0matrix array real general\n", COPPICE_MALFORMED_INPUT,
         "no-break space"},
        {"%%MatrixMarket tensor coordinate real general\n", COPPICE_MALFORMED_INPUT,
         "matrix or vector"},
        {"%%MatrixMarket matrix sparse real general\n", COPPICE_MALFORMED_INPUT,
         "coordinate or array"},
        {"%%MatrixMarket matrix array pattern general\n", COPPICE_MALFORMED_INPUT,
         "real or integer"},
        {"%%MatrixMarket matrix array real symetric\n", COPPICE_MALFORMED_INPUT, "\"symetric\""},
        {GENERAL "% only a comment\n", COPPICE_MALFORMED_INPUT, "line 2: the file is truncated"},
        {GENERAL "2 2\n", COPPICE_MALFORMED_INPUT, "line 2: the number of entries is missing"},
        {GENERAL "-2 2 0\n", COPPICE_MALFORMED_INPUT, "the number of rows -2 is out of range"},
        {GENERAL "2 2 99999999999999999999999\n", COPPICE_MALFORMED_INPUT, "out of range"},
        {GENERAL "2147483648 1 0\n", COPPICE_LIMIT_EXCEEDED, "above the limit of 2147483647"},
        {ARRAY "2 2 3\n", COPPICE_MALFORMED_INPUT, "has 4 values, not 3"},
        {ARRAY "2 2 4 1\n", COPPICE_MALFORMED_INPUT, "expected only the sizes"},
        {ARRAY "2\n1\n2\n3\n4\n", COPPICE_MALFORMED_INPUT, "follows the 2 entries"},
        {ARRAY "2 1 2\n1 1 2\n2 1 5\n", COPPICE_MALFORMED_INPUT, "one value a line"},
        {SYMMETRIC "2 3 0\n", COPPICE_NOT_SQUARE, "line 2"},
    };
    assert_matrices_refused(cases, COUNT(cases));
}

static void test_bad_entries_are_refused(void **state)
{
    (void)state;
    static const refusal cases[] = {
        {GENERAL "2 2 2\n1 1 4\n", COPPICE_MALFORMED_INPUT,
         "input, line 3: the file is truncated: it ends after 1 of 2"},
        {GENERAL "2 2 2\n1 1 4\n2 2", COPPICE_MALFORMED_INPUT, "line 4: a value is missing"},
        {GENERAL "2 2 1\n1 1 4\n\n2 2 3\n", COPPICE_MALFORMED_INPUT, "line 5: \"2 2 3\" follows"},
        {GENERAL "2 2 1\n3 1 4\n", COPPICE_MALFORMED_INPUT,
         "line 3: the row index 3 is out of range 1..2"},
        {GENERAL "2 2 1\n1 0 4\n", COPPICE_MALFORMED_INPUT, "counts from 1"},
        {GENERAL "2 2 1\n1 4294967297 4\n", COPPICE_MALFORMED_INPUT, "column index 4294967297"},
        {GENERAL "2 2 1\n1 1.5 4\n", COPPICE_MALFORMED_INPUT, "\"1.5\" is not a whole number"},
        {GENERAL "2 2 1\n1 1 4,5\n", COPPICE_MALFORMED_INPUT, "\"4,5\" has a comma"},
        {GENERAL "2 2 1\n1 1 4 0\n", COPPICE_MALFORMED_INPUT, "\"0\" follows"},
        {GENERAL "2 2 1\n1 1 4e\n", COPPICE_MALFORMED_INPUT, "\"4e\" is not a number"},
        {GENERAL "2 2 1\n1 1 \xE2\x88\x92"
                 "4\n",
         COPPICE_MALFORMED_INPUT, "outside ASCII"},
        {GENERAL "2 2 1\n1 1 NaN\n", COPPICE_NOT_FINITE, "line 3: the value NaN"},
        {GENERAL "2 2 1\n1 1 -inf\n", COPPICE_NOT_FINITE, "line 3"},
        {GENERAL "2 2 1\n1 1 1e309\n", COPPICE_NOT_FINITE, "line 3"},
        {ARRAY "2 2\n1 2\n3 4\n", COPPICE_MALFORMED_INPUT, "one value a line"},
        {SKEW "2 2 1\n1 1 4\n", COPPICE_MALFORMED_INPUT, "line 3: the diagonal entry (1,1)"},
        {SKEW "2 2 2\n2 1 4\n1 2 4\n", COPPICE_NOT_SYMMETRIC, "(2,1) is 4 and (1,2) is 4"},
        {SYMMETRIC "2 2 2\n2 1 4\n1 2 5\n", COPPICE_NOT_SYMMETRIC, "(2,1) is 4 and (1,2) is 5"},
        {SYMMETRIC "3 3 3\n2 1 4\n1 2 4\n3 1 6\n", COPPICE_NOT_SYMMETRIC,
         "(3,1) is 6 and (1,3) is 0"},
    };
    assert_matrices_refused(cases, COUNT(cases));
}

static void test_huge_promises_take_no_memory(void **state)
{
    (void)state;
    static const refusal cases[] = {
        {GENERAL "9 9 1000000000000\n1 1 4\n", COPPICE_MALFORMED_INPUT, "1 of 1000000000000"},
        {ARRAY "2000000000 2000000000\n4\n", COPPICE_MALFORMED_INPUT, "1 of 4000000000000000000"},
    };
    assert_matrices_refused(cases, COUNT(cases));

    FILE *file = fopen(input_file(GENERAL "9 9 100000000000000\n"), "a");
    for (int k = 0; k < 100000; k++) {
        fputs("1 1 4\n", file);
    }
    fclose(file);
    coppice_sparse *matrix = NULL;
    assert_failure(coppice_read_matrix("input", &matrix), COPPICE_OUT_OF_MEMORY,
                   "promises 100000000000000 entries");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_spellings_of_one_matrix),
        cmocka_unit_test(test_symmetric_files_give_the_lower_triangle),
        cmocka_unit_test(test_skew_files_are_expanded),
        cmocka_unit_test(test_patterns_vectors_and_empty_matrices),
        cmocka_unit_test(test_arrays_with_one_size_or_three),
        cmocka_unit_test(test_bad_headers_are_refused),
        cmocka_unit_test(test_bad_entries_are_refused),
        cmocka_unit_test(test_huge_promises_take_no_memory),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
