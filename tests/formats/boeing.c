/* Reading Harwell-Boeing and Rutherford-Boeing files. */
#include "tests/formats/support.h"

#include <stdio.h>

#define HEAD "Two rows and three columns   KEY\n  3 1 1 1 0\nRRA   2 3 3 0\n"
#define PATTERN " 1 3 3 4\n 1 2 2\n"
#define WITH_VALUES(format, values) HEAD "(4I2) (3I2) " format "\n" PATTERN values

static void test_layouts_of_one_matrix(void **state)
{
    (void)state;
    static const char *const files[] = {
        WITH_VALUES("(3E10.3)", " 0.150E+01-0.200E+02 0.150E-01\n"),
        WITH_VALUES("(3E10.3)", " 0.150E 01 -0.200+02  .150e-01"),
        WITH_VALUES("(1P,2D10.3)", " 1.500D+00-2.000D+01CARD0007\n 1.500D-02\n"),
        WITH_VALUES("(1P3F7.2)", "  15.00-200.00   0.15\n"),
        WITH_VALUES("(-1P3F7.4)", " 0.1500-2.0000 0.0015\n"),
        WITH_VALUES("(3E9.2)", "  150E+00   -200+1  150D-02\n"),
        WITH_VALUES("(2P3F8.1)", "    1500  -20000      15\n"),
        WITH_VALUES("(3F6.3)", "  1500-20000  0015\n"),
        WITH_VALUES("(1p,3(1x,es10.3e2))", "  1.500E+00 -2.000E+01  1.500E-02\n"),
        WITH_VALUES("(2X,3G5.1)", "  1.500-20.00.015\n"),
        WITH_VALUES("(3E25.16)", "1.5 -20. 0.015\n"),
        HEAD "(4I1)(3I1)(3F5.0)\n1334\n122\n  1.5  -20 .015\n",
        "A title above\r\n\r\nTitle\r\n3 1 1 1\r\nrra 2 3 3 0\r\n(4i2) (3i2) (3f5.0)\r\n 1 3 3 "
        "4\r\n\r\n"
        " 1 2 2\r\n  1.5  -20 .015\r\n",
        "With a right-hand side\n4 1 1 1 1\nRRA 2 3 3 0\n(4I2) (3I2) (3F5.0) (2F5.0)\nF 1 "
        "0\n" PATTERN "  1.5  -20 .015\n  7.0  8.0\n",
    };
    for (size_t i = 0; i < COUNT(files); i++) {
        assert_matrix(read_matrix(input_file(files[i])), 2, 3,
                      (double[]){1.5, 0, 0, -20, 0, 0.015});
    }
}

static coppice_sparse *read_typed(const char *type, const char *values)
{
    char text[256];
    snprintf(text, sizeof text, "Title\n3 1 1 1\n%s 2 2 1 0\n(3I2) (1I2) (1I3)\n 1 2 2\n 2\n%s",
             type, values);
    return read_matrix(input_file(text));
}

static void test_types(void **state)
{
    (void)state;
    assert_matrix(read_typed("RUA", "  5\n"), 2, 2, (double[]){0, 0, 5, 0});
    assert_matrix(read_typed("isa", "  5\n"), 2, 2, (double[]){0, 5, 5, 0});
    assert_matrix(read_typed("RZA", "  5\n"), 2, 2, (double[]){0, -5, 5, 0});
    assert_matrix(read_typed("PSA", ""), 2, 2, (double[]){0, 1, 1, 0});
}

static void test_bad_files_are_refused(void **state)
{
    (void)state;
    const coppice_status malformed = COPPICE_MALFORMED_INPUT;
    const refusal cases[] = {
        {"Title\n3 1 1 1\nCUA 1 1 1 0\n", COPPICE_UNSUPPORTED, "line 3: complex"},
        {"Title\n3 1 1 1\nRSE 1 1 1 1\n", COPPICE_UNSUPPORTED, "elemental"},
        {"Title\n3 1 1 1\nRSA 1 2 1 0\n", COPPICE_NOT_SQUARE, "line 3"},
        {HEAD, malformed, "truncated: it ends in the header"},
        {WITH_VALUES("(3A8)", ""), malformed, "line 4: expected the Fortran format of the values"},
        {WITH_VALUES("(3E10.3", ""), malformed, "Fortran format"},
        {WITH_VALUES("(0E10.3)", ""), malformed, "Fortran format"},
        {WITH_VALUES("(3E999.3)", ""), malformed, "Fortran format"},
        {WITH_VALUES("(2F5.1)", "  1.5-20.0\n"), malformed,
         "line 7: the file is truncated: it ends after 2 of 3 values"},
        {WITH_VALUES("(3F5.1)", "  1.5-20.0 0.0"), malformed, "truncated"},
        {WITH_VALUES("(3F5.1)", "  1.5      0.01\n"), malformed,
         "line 7: the line does not hold values"},
        {WITH_VALUES("(4F5.1)", "  1.5-20.0  0.1  2.0  3.0\n"), malformed,
         "more than the 3 values"},
        {WITH_VALUES("(3F5.1)", "  1.5-20.0  0.1\n  2.0\n"), malformed, "line 8"},
        {WITH_VALUES("(3F5.1)", "  1.5  NaN  0.1\n"), COPPICE_NOT_FINITE, "line 7"},
        {WITH_VALUES("(3E10.3)", " 1.5 1.0+9999 0.1\n"), COPPICE_NOT_FINITE, "1.0+9999 is not"},
        {WITH_VALUES("(3E10.3)", " 1.5 1.0Q+01 0.1\n"), malformed, "is not a number"},
        {WITH_VALUES("(3E20.12)", "4 -1 4\n"), malformed, "4 has no decimal point"},
        {HEAD "(4I2) (3I2) (3F5.1)\n 1 3 2 4\n", malformed, "line 5: column pointer 3 is 2"},
        {HEAD "(4I2) (3I2) (3F5.1)\n 0 2 2 3\n", malformed, "column pointer 1 is 0"},
        {HEAD "(4I2) (3I2) (3F5.1)\n 1 3 3 3\n", malformed, "rise from 1 to 4"},
        {HEAD "(4I2) (3I2) (3F5.1)\n 1 3 3 4\n 1 3 2\n", malformed,
         "line 6: the row index 3 is out of range"},
        {"Title\n3 1 1 1\nPUA 9 2000000000 1000000000000 0\n(2I2) (3I2)\n 1 1\n", malformed,
         "after 2 of 2000000001 column pointers"},
    };
    assert_matrices_refused(cases, COUNT(cases));
}

#define LOADED(lines, format, type, load)                                                          \
    "Title\n9 1 1 1 " lines "\nRSA 2 2 3 0\n(3I2) (3I2) (3F5.1) " format "\n" type                 \
    "\n 1 3 4\n 1 2 2\n  4.0 -1.0  3.0\n" load

static void test_loads(void **state)
{
    (void)state;
    const char *path = input_file(
        "As ANSYS writes it\n11 3 3 3 2\nRSA 2 2 3 0\n(I14) (I14) (d25.15) (d25.15)\nF 1 2\n"
        "1\n3\n4\n1\n2\n2\n0.4D+01\n-0.1D+01\n0.3D+01\n0.2D+01\n0.5D+01\n");
    assert_vectors(path, 2, 1, (double[]){2, 5}, "the matrix");
    assert_matrix(read_matrix_leaving(path, "1 right-hand side"), 2, 2, (double[]){4, -1, -1, 3});

    path = input_file(
        LOADED("6", "(3F3.0)", "FGX 2 0", " 2. 5. 0.\n 7.\n 0. 0. 0.\n 0.\n 1. 2. 3.\n 4.\n"));
    assert_vectors(path, 2, 2, (double[]){2, 5, 0, 7}, "the matrix, starting guesses, solutions");
    coppice_sparse_free(read_matrix_leaving(path, "2 right-hand sides"));

    path =
        input_file(LOADED("4", "(4F3.0)", "M X 2 3", " 1 3 4\n 1 2 2\n 2. 5. 7.\n 1. 2. 3. 4.\n"));
    assert_vectors(path, 2, 2, (double[]){2, 5, 0, 7}, "the matrix, solutions");
}

static void test_a_bad_load_leaves_the_matrix_readable(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {LOADED("0", "", "", ""), "", "holds a matrix but no right-hand side"},
        {LOADED("1", "(2F3.0)", "F 1", ""), "", "ends after 0 of 2 values of right-hand sides"},
        {LOADED("1", "", "F 1", " 2. 5.\n"), "1 right-hand side", "format of the right-hand sides"},
        {LOADED("1", "(2F3.0)", "?", " 2. 5.\n"), "lines of right-hand sides", "not F or M"},
        {LOADED("2", "(2F3.0)", "F 1", " 2. 5.\n 6. 7.\n"), "1 right-hand side", "follows all"},
        {LOADED("1", "(2F3.0)", "F 2000000000", " 2. 5.\n"), "2000000000 right-hand sides",
         "truncated"},
        {LOADED("3", "(2F3.0)", "M 1 1", " 1 2\n 3\n 2.\n"), "1 right-hand side", "row index 3"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *path = input_file(cases[i][0]);
        coppice_dense *dense = NULL;
        assert_matrix(read_matrix_leaving(path, cases[i][1]), 2, 2, (double[]){4, -1, -1, 3});
        assert_failure(coppice_read_dense(path, 2, &dense), COPPICE_MALFORMED_INPUT, cases[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_layouts_of_one_matrix),
        cmocka_unit_test(test_types),
        cmocka_unit_test(test_bad_files_are_refused),
        cmocka_unit_test(test_loads),
        cmocka_unit_test(test_a_bad_load_leaves_the_matrix_readable),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
