/* Formats that are not read are named, and nothing else is taken for them. */
#include "formats/text/source.h"
#include "tests/formats/support.h"

#include <stdio.h>
#include <string.h>

#define BYTES(literal) literal, sizeof(literal) - 1

static coppice_status try_opening(const char *path)
{
    source input;
    coppice_status status = source_open(&input, path);
    source_close(&input);
    return status;
}

static void test_binary_formats_are_named(void **state)
{
    (void)state;
    static const struct {
        size_t offset;
        const char *bytes;
        size_t length;
        const char *fragment;
    } cases[] = {
        {124, BYTES("\0\1IM"), "is a MATLAB .mat file, which is not read; in Python, scipy.io"},
        {124, BYTES("\0\2IM"), "version 7.3"},
        {0, BYTES("\x89HDF\r\n\x1A\n"), "HDF5"},
        {0, BYTES("\x93NUMPY\1\0"), "NumPy .npy"},
        {0, BYTES("PK\3\4\0\0indices.npy"), "load_npz"},
        {0, BYTES("PK\3\4\0\0arr_0.npy"), "numpy.load"},
        {0, BYTES("PK\3\4\0\0xl/worksheets/sheet1.xml"), ".xlsx workbook"},
        {0, BYTES("PK\3\4\0\0mimetypeapplication/vnd.oasis.opendocument.spreadsheet"), ".ods"},
        {0, BYTES("PK\3\4\0\0a.mtx"), "zip archive"},
        {0, BYTES("\xD0\xCF\x11\xE0\xA1\xB1"), ".xls workbook"},
        {0, BYTES("PAR1\x15\4"), "read_parquet"},
        {0, BYTES("ARROW1\0\0"), "read_feather"},
        {0, BYTES("\x80\4\x95"), "pickle"},
        {0, BYTES("SQLite format 3\0"), "sqlite3 -csv"},
        {0, BYTES("BZh91AY&SY"), "bzcat"},
        {0, BYTES("\3757zXZ\0"), "xzcat"},
        {0, BYTES("\x28\xB5\x2F\xFD"), "zstdcat"},
        {257, BYTES("ustar  "), "tar archive"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char bytes[512] = {0};
        memcpy(bytes + cases[i].offset, cases[i].bytes, cases[i].length);
        assert_failure(try_opening(input_bytes(bytes, sizeof bytes)), COPPICE_UNSUPPORTED,
                       cases[i].fragment);
    }
}

static void test_text_formats_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"<?xml version='1.0'?>\n<graphml xmlns=\"x\">\n", "read_graphml"},
        {"\xEF\xBB\xBF<graphml>\r\n<graph>\r\n", "read_graphml"},
        {"<?xml version='1.0'?>\n<gexf xmlns=\"x\">\n", "read_gexf"},
        {"<?xml version=\"1.0\"?>\n<data>\n", "is XML"},
        {"\n<!DOCTYPE html>\n<html>\n", "a web page"},
        {"{\"directed\": true, \"nodes\": [{\"id\": \"a\\\"]}\"}], \"edges\": []}", "node_link"},
        {"{\n  \"a\": [\"b\"],\n  \"b\": [\"c\"]\n}\n", "is JSON"},
        {"{\"from\": 1, \"to\": 2}\n{\"from\": 2, \"to\": 3}\n", "is JSON"},
        {"[\n {\"from\": 1, \"to\": 2},\n {\"from\": 2, \"to\"", "is JSON"},
        {"[[\"a\", \"b\"], [\"b\", \"c\"]]\n", "is JSON"},
        {"Creator \"me\"\ngraph\n[\n  node\n  [\n    id 0\n  ]\n]\n", "read_gml"},
        {"digraph G {\n  a -> b\n}\n", "DOT"},
        {"// Roads\nstrict graph {\n  a -- b [weight=2];\n}\n", "DOT"},
        {"/* Roads */\ngraph {\n  a -- b\n}\n", "DOT"},
        {"% Roads\n*Vertices 3\n*Edges\n1 2 5\n", "read_pajek"},
        {"*Network roads\n*Vertices 3\n", "read_pajek"},
        {"** Loads\n*CLOAD, REAL\n1,1, 2.\n1,2, 5.\n", "by node and then freedom"},
        {"Mat Object: 1 MPI process\n  type: seqaij\nrow 0: (0, 4.)\n", "binary:FILE"},
        {"%Mat Object: 1 MPI process\n% Nonzeros = 1\nzzz = zeros(1,3);\n", "binary:FILE"},
        {"Vec Object: 2 MPI processes\n  type: mpi\nProcess [0]\n2.\n", "binary:FILE"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_failure(try_opening(input_file(cases[i][0])), COPPICE_UNSUPPORTED, cases[i][1]);
    }
}

static void test_lookalikes_are_opened(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "[30, 35, 15]\n",
        "{30,35}\n",
        "[[30, 35], [35, 15]]\n",
        "[[\"30\", \"35\"], [\"35\", \"15\"]]\n",
        "{\"units\": \"m\"}\n1 2 3\n",
        "{\"units\": \"m\"}\n%%MatrixMarket matrix array real general\n",
        "% from *Vertices 3, graph [ node [ id 1\n1 1 0\n",
        "graph {core}\ndigraph graph\n",
        "graph core\ndigraph graph\n",
        "graph [all] of node [id]\n1 2\n",
        "<root> a\n<graphml> a\n",
        "PAR1 PAR2\nBZh9 ARROW1\n",
        "MATLAB 5.0 MAT-file, exported\n1 1 4\n",
        "Vec Object: 1 MPI process\n  type: seq\n2.\n5.\n",
    };
    for (size_t i = 0; i < COUNT(texts); i++) {
        assert_ok(try_opening(input_file(texts[i])));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_binary_formats_are_named),
        cmocka_unit_test(test_text_formats_are_named),
        cmocka_unit_test(test_lookalikes_are_opened),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
