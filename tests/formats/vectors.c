/* Reading right-hand sides and orderings. */
#include "tests/formats/support.h"

/* `expected` is by columns. */
static void assert_dense(const char *text, int64_t rows, int64_t columns, const double *expected)
{
    coppice_dense *dense = NULL;
    assert_ok(coppice_read_dense(input_file(text), rows, &dense));
    assert_int_equal(dense->rows, rows);
    assert_int_equal(dense->columns, columns);
    assert_memory_equal(dense->values, expected, (size_t)(rows * columns) * sizeof *expected);
    coppice_dense_free(dense);
}

static void test_spellings_of_one_column(void **state)
{
    (void)state;
    static const char *const files[] = {
        "1.5\n0\n-2\n",
        "\xEF\xBB\xBFLoads\r\n\r\nb\r\n+15D-1\r\n\r\n0.0\r\n# note\r\n-2e0",
        "1.5 0 -2\n",
        "1.5,0,-2\n",
        "1,5;\n0;\n-2;\n",
        "1,5\n0\n-2\n",
        "\"1,5\"\n\"0\"\n\"-2\"\n",
        ARRAY "3 1\n1.5\n0\n-2\n",
        ARRAY "1 3\n1.5\n0\n-2\n",
        GENERAL "3 1 3\n3 1 -1\n1 1 1.5\n3 1 -1\n",
        "%%MatrixMarket vector array real general\n3\n1.5\n0\n-2\n",
    };
    for (size_t i = 0; i < COUNT(files); i++) {
        assert_dense(files[i], 3, 1, (double[]){1.5, 0, -2});
    }
}

static void test_row_labels_are_dropped(void **state)
{
    (void)state;
    static const char *const files[] = {
        ",0\n0,1.5\n1,0\n2,-2\n",
        "\"\",\"x\"\n\"1\",1.5\n\"2\",0\n\"3\",-2\n",
        "\tload\n0\t1.5\n1\t0\n2\t-2\n",
        "\tload\n\t1.5\n\t0\n\t-2\n",
        "\tLoads\n1.5\n0\n-2\n",
        "\"x\"\n\"1\" 1.5\n\"2\" 0\n\"3\" -2\n",
        "Title,\n,a\n,kN\n0,1.5\n1,0\n2,-2\n",
        "Project:,Bridge\n,\n,b\n1,1.5\n2,0\n3,-2\n",
        ",b\n,1.5\n,0\n,-2\n",
        "\"x\"\n\"4\" 1.5\n\"7\" 0\n\"9\" -2\n",
        "Node No.;Load;Remark\n10;1,5;wind\n20;0;\n30;-2;by hand\n",
        "load,node\n1.5,1\n0,2\n-2,3\n",
        "Unnamed: 0,b\n0,1.5\n1,0\n2,-2\n",
        "left 1.5\nmiddle 0\nright -2\n",
    };
    for (size_t i = 0; i < COUNT(files); i++) {
        assert_dense(files[i], 3, 1, (double[]){1.5, 0, -2});
    }
}

static void test_spellings_of_two_columns(void **state)
{
    (void)state;
    static const char *const files[] = {
        "1 2\n2 1.125\n",
        "  1\t2  \n2\t1.125\n",
        "1,2\n2,1.125\n",
        "b1,b2,\n1, 2,\n\"2\",\"1.125\",\n,,\n",
        "b1,b2\n,kN\n1,2\n2,1.125\n",
        ";Page 1\nF1;F2\n1;2\n2;1,125\n",
        "\tLoad cases\nF1\tF2\n1\t2\n2\t1.125\n",
        "Project:,Hall,,Date:,today\nf(x,y),g(x,y)\n1,2\n2,1.125\n",
        "\"a\" \"b\"\n\"1\" \"2\" \n\"2\" \"1.125\" \n",
        "Data, new\nRun 3\na, b\n1, 2\n2, 1.125\n",
        "sep=;\n1;2\n2;1,125\n",
        "1,0\t2\n2\t1,125\n",
        "%%MatrixMarket matrix array real symmetric\n2 2\n1\n2\n1.125\n",
    };
    for (size_t i = 0; i < COUNT(files); i++) {
        assert_dense(files[i], 2, 2, (double[]){1, 2, 2, 1.125});
    }
    assert_dense("1 200\n3 40\n", 2, 2, (double[]){1, 3, 200, 40});
    assert_dense("a b\n1 200\n3 400\n", 2, 2, (double[]){1, 3, 200, 400});
    assert_dense("Bridge 7;;\n\nNode;Load (kN);Remark\n1;1.250,5;wind\n2;0;\n", 2, 1,
                 (double[]){1250.5, 0});
    assert_dense("b1,b2\n1,2\n3,4\n", 2, 2, (double[]){1, 3, 2, 4});
}

static void test_a_counting_column_needs_a_sign_of_labels(void **state)
{
    (void)state;
    assert_dense("1 4\n2 5\n3 6\n", 3, 2, (double[]){1, 2, 3, 4, 5, 6});
    static const char *const files[] = {"1 4.5\n2 5\n3 6\n", "Knoten;Last\n1;4\n2;5\n3;6\n"};
    for (size_t i = 0; i < COUNT(files); i++) {
        coppice_dense *dense = NULL;
        assert_failure(coppice_read_dense(input_file(files[i]), 3, &dense), COPPICE_MALFORMED_INPUT,
                       "--columns 2 or --columns 1,2");
    }
}

static void test_any_number_of_rows(void **state)
{
    (void)state;
    coppice_dense *dense = NULL;
    assert_ok(coppice_read_dense(input_file("1 2 3\n"), 0, &dense));
    assert_true(dense->rows == 1 && dense->columns == 3);
    coppice_dense_free(dense);
}

static void test_bad_vectors_are_refused(void **state)
{
    (void)state;
    const coppice_status malformed = COPPICE_MALFORMED_INPUT;
    const refusal cases[] = {
        {"b\n", malformed, "no line up to here starts with a number"},
        {"1\n", malformed, "has 1 row, fewer than the 2 rows"},
        {"n/a\n1\n", malformed, "counts as a heading"},
        {"b1,b2\n,2\n3,4\n", malformed, "line 2: a value is missing"},
        {"1\n2\n3\n4\n\n", malformed, "the file has 4 rows, more than the 2 rows"},
        {"1 2\n3\n", malformed, "line 2: a value is missing"},
        {"1 200\n3 400\n", malformed, "--separator space or --separator none"},
        {"Nodal force\n1 200,5\n3 400,5\n", malformed, "--separator none"},
        {"a,b\n#DIV/0!,2\n1,3\n", malformed, "line 2: the value \"#DIV/0!\""},
        {",node,f\n0,2,5\n1,1,7\n", malformed, "line 3: column 2 numbers the rows out of order"},
        {"node,dof,f\n1,2,5\n1,1,7\n", malformed, "line 3: column 2 numbers the rows out of order"},
        {"node,load\n2,5\n1,7\n", malformed, "out of order"},
        {"1;10 kN\n2;20 kN\n", malformed, "\"10 kN\" is not a number"},
        {"1.0,2,3\n4,,6\n", malformed, "line 2: a value is missing"},
        {"1\nn/a\n", malformed, "line 2: the value \"n/a\" is not a number"},
        {"1\n#DIV/0!\n2\n", malformed, "line 2: the value \"#DIV/0!\""},
        {"nan\n1\n2\n", COPPICE_NOT_FINITE, "line 1"},
        {"1,5\n2,5\n", malformed, "line 1: the comma in \"1,5\" may part two numbers"},
        {"a\tb\n1\t\n\t3\n", malformed, "line 2: a value is missing"},
        {"1 000,5\n2 500,5\n", malformed, "line 1: the space in \"1 000,5\" may part"},
        {"\tTitle\n1.5\t2\n3\t4\n", malformed, "line 2: column 1 may be labels without a heading"},
        {"load\n1 200\n2 500\n", malformed, "line 2: the space in"},
        {"\"Load,kN\"\n1,5\n2,5\n", malformed, "may part two numbers"},
        {"Loads,today\n,a\n0,5\n1,7\n", malformed, "may be their labels"},
        {"b1,b2\n1,5\n2\n", malformed, "line 3: a value is missing"},
        {"1\t2\n1,234\t3\n", malformed,
         "line 2: the comma in \"1,234\" may mark decimals or thousands"},
        {"1,5;2\n1.25;3\n", malformed, "\"1.25\" on line 2 has a point"},
        {ARRAY "3 1\n1\n2\n3\n", malformed, "line 2: the array has 3 rows, and 2 are needed"},
        {ARRAY "2 0\n", malformed, "no values"},
        {ARRAY "2 2000000000\n1\n", malformed, "truncated"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        coppice_dense *dense = NULL;
        assert_failure(coppice_read_dense(input_file(cases[i].text), 2, &dense), cases[i].status,
                       cases[i].fragment);
        assert_null(dense);
    }
}

static void test_orderings_count_from_one(void **state)
{
    (void)state;
    static const int64_t from_zero[] = {2, 0, 1};
    static const int64_t from_one[] = {3, 1, 2};
    int64_t order[3];
    assert_ok(coppice_write_permutation("order", 3, 0, from_zero));
    assert_string_equal(file_text("order"), "3\n1\n2\n");
    assert_ok(coppice_read_permutation("order", 3, 1, order));
    assert_memory_equal(order, from_one, sizeof order);
    assert_ok(coppice_read_permutation(input_file("My order\n3.0, 1\n\n2"), 3, 0, order));
    assert_memory_equal(order, from_zero, sizeof order);
}

static void test_bad_orderings_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"1\n1\n2\n", "line 2: row 1 comes twice"},
                                           {"2\n0\n1\n", "counts from 1"},
                                           {"1 2 3 4\n", "4 is out of range 1..3"},
                                           {"1 2 3 1\n", "comes twice"},
                                           {"1\n2\n", "ends after 2 of the matrix's 3 rows"}};
    int64_t order[3] = {0};
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_failure(coppice_read_permutation(input_file(cases[i][0]), 3, 1, order),
                       COPPICE_MALFORMED_INPUT, cases[i][1]);
    }
    assert_failure(coppice_write_permutation("order", 3, 0, (int64_t[]){1, 2, 3}),
                   COPPICE_INVALID_ARGUMENT, "element 2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_spellings_of_one_column),
        cmocka_unit_test(test_row_labels_are_dropped),
        cmocka_unit_test(test_spellings_of_two_columns),
        cmocka_unit_test(test_a_counting_column_needs_a_sign_of_labels),
        cmocka_unit_test(test_any_number_of_rows),
        cmocka_unit_test(test_bad_vectors_are_refused),
        cmocka_unit_test(test_orderings_count_from_one),
        cmocka_unit_test(test_bad_orderings_are_refused),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
