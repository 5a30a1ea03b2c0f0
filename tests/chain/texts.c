/* The ways to write a chain in a file. */
#include "tests/chain/chains.h"

#include <stdlib.h>
#include <string.h>

static coppice_status read_text(const char *text, int64_t *matrices, int64_t **dimensions)
{
    describe_case("%s", text);
    return coppice_read_chain(file_holding(text), matrices, dimensions);
}

static void all_spellings_read_alike(void **state)
{
    (void)state;
    static const int64_t expected[] = {30, 35, 15, 2000};
    static const char *const texts[] = {
        "30 35 15 2000",
        "30,35,15,2000\r\n",
        "30; 35; 15; 2000;;\n",
        ",,30,35,15,2000\n",
        "30\n\n35\n15\n2e3\n",
        "\xef\xbb\xbf\"dimension\"\r\n\"30\"\r\n\"35\"\r\n\"15\"\r\n\"2000\"\r\n",
        "Chain of 3 matrices\n30\t35\t15\t2000 # the last is wide\n",
        "Matrix dimensions\n30 35 15\n2000\n",
        "Matrix chain dimensions\n30 35 15\n2000\n",
        "name;dimension\na;30\nb;35\nc;15\nd;2000\n",
        "[30.0, 35.0, +15, 2000]",
        "30x35 35X15 15*2000",
        "30 \xc3\x97 35\n35 x 15\n15 x 2000\n",
        "[(30, 35), (35, 15), (15, 2000)]",
        "cols;rows\n35;30\n15;35\n2000;15\n",
        "Rows,Columns\n30,35\n35,15\n15,2000\n"};
    for (size_t t = 0; t < COUNT_OF(texts); t++) {
        int64_t matrices = 0;
        int64_t *dimensions = NULL;
        EXPECT_OK(read_text(texts[t], &matrices, &dimensions));
        EXPECT(matrices == 3 && memcmp(dimensions, expected, sizeof expected) == 0,
               "it is misread");
        free(dimensions);
    }
}

static void faults_are_named(void **state)
{
    (void)state;
    static const char *const faults[][2] = {{"", "empty"},
                                            {"30\n", "two dimensions"},
                                            {"30\n0\n15\n", "line 2"},
                                            {"30 -35 15", "\"-35\""},
                                            {"30 3.5 15", "\"3.5\""},
                                            {"30 nan 15", "\"nan\""},
                                            {"30 35 fifteen", "\"fifteen\""},
                                            {"dimension\nn/a\n35\n15\n", "line 2"},
                                            {"30\n#DIV/0!\n15\n", "line 2"},
                                            {"rows,columns\n30,\n35,15\n", "line 2"},
                                            {"30,35,,15", "missing after 35"},
                                            {"\"30\";\"\";\"15\"", "missing after 30"},
                                            {"30 1e10", "limit"},
                                            {"30x35 36x15", "matrix 2 has 36 rows"},
                                            {"30x35 15", "mixes"},
                                            {"30x35x15", "positive integer"},
                                            {"[30, 35", "brackets"},
                                            {"30 35\n35 15\n", "shapes"},
                                            {"30,35 35,15 15,5", "shapes"},
                                            {"30 35; 35 15; 15 5", "shapes"},
                                            {"3\n30 35\n35 15\n15 5\n", "count"},
                                            {"id,m,n\n1,30,35\n2,35,15\n", "count the lines"},
                                            {"30 2,000 15", "thousands"},
                                            {"30 2,500 15", "thousands"},
                                            {"30 2.000 15", "2000"},
                                            {"30,0;35,0", "positive integer"},
                                            {"30,5;35", "decimal"},
                                            {"rows,columns\n30,\n35,\n", "line 2"},
                                            {"554;3 587;7", "thousands"},
                                            {"3\n30 35 15 5\n", "count"}};
    for (size_t f = 0; f < COUNT_OF(faults); f++) {
        int64_t matrices = 0;
        int64_t *dimensions = NULL;
        EXPECT(read_text(faults[f][0], &matrices, &dimensions) != COPPICE_OK && dimensions == NULL,
               "it is accepted");
        EXPECT(strstr(coppice_last_message(), faults[f][1]) != NULL, "%s", coppice_last_message());
    }
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(all_spellings_read_alike),
                                          cmocka_unit_test(faults_are_named)};

const test_group texts_group = {"texts", tests, COUNT_OF(tests), NULL};
