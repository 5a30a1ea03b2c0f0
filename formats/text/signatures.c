#include "formats/text/signatures.h"

#include <fnmatch.h>
#include <stdint.h>
#include <string.h>

#define BYTES(literal) literal, sizeof(literal) - 1

#define VIA_SCIPY(load) "in Python, scipy.io.mmwrite(\"a.mtx\", " load ") converts it"
#define VIA_PANDAS(load) "in Python, pandas." load ".to_csv(\"a.csv\", index=False) converts it"
#define VIA_NETWORKX(load)                                                                         \
    "in Python, networkx.to_pandas_edgelist(networkx." load                                        \
    ").to_csv(\"a.csv\", index=False) converts it"
#define DOT "Graphviz's DOT", VIA_NETWORKX("nx_pydot.read_dot(FILE)")
#define ABAQUS_LOAD                                                                                \
    "an Abaqus *CLOAD list",                                                                       \
        "give a column with a value for every unknown, by node and then freedom"
#define AS_CSV "save the sheet as CSV"
#define VIA_PIPE(command) "unpack it, or pipe `" command " FILE` into the input -"
#define AS_BINARY                                                                                  \
    "write it with a binary viewer, as -mat_view binary:FILE and -vec_view binary:FILE do"

/* No text starts with any of these. The first that fits counts. */
static const struct {
    size_t offset;
    const char *bytes;
    size_t length;
    const char *further; /* a text that comes later; "" for none */
    const char *format, *advice;
} binary_formats[] = {
    {124, BYTES("\0\1IM"), "", "a MATLAB .mat file", VIA_SCIPY("scipy.io.loadmat(FILE)[\"A\"]")},
    {124, BYTES("\0\2IM"), "", "a MATLAB .mat file of version 7.3",
     "in MATLAB, [i, j, v] = find(A); writematrix([i j v], \"a.csv\") exports a matrix"},
    {0, BYTES("\x89HDF\r\n"), "", "an HDF5 file", VIA_SCIPY("h5py.File(FILE)[\"A\"][:]")},
    {0, BYTES("\x93NUMPY"), "", "a NumPy .npy file",
     VIA_SCIPY("numpy.c_[numpy.load(FILE)]") ", and numpy.savetxt writes a table"},
    {0, BYTES("PK\3\4"), "indices.npy", "a SciPy .npz file",
     VIA_SCIPY("scipy.sparse.load_npz(FILE)")},
    {0, BYTES("PK\3\4"), ".npy", "a NumPy or SciPy .npz file",
     VIA_SCIPY("A") ", with A from numpy.load or scipy.sparse.load_npz"},
    {0, BYTES("PK\3\4"), "xl/work", "an Excel .xlsx workbook", AS_CSV},
    {0, BYTES("PK\3\4"), "opendocument.spreadsheet", "an .ods workbook", AS_CSV},
    {0, BYTES("PK\3\4"), "", "a zip archive", "unpack it"},
    {0, BYTES("\xD0\xCF\x11\xE0"), "", "an Excel .xls workbook or another Office file", AS_CSV},
    {0, BYTES("PAR1\x15"), "", "a Parquet file", VIA_PANDAS("read_parquet(FILE)")},
    {0, BYTES("ARROW1\0"), "", "a Feather or Arrow file", VIA_PANDAS("read_feather(FILE)")},
    {0, BYTES("FEA1\0"), "", "a Feather file", VIA_PANDAS("read_feather(FILE)")},
    {0, BYTES("SQLite format 3\0"), "", "an SQLite database",
     "sqlite3 -csv -header FILE \"select * from TABLE\" exports a table"},
    {4, BYTES("1AY&SY"), "BZh", "compressed by bzip2", VIA_PIPE("bzcat")},
    {0, BYTES("\3757zXZ\0"), "", "compressed by xz", VIA_PIPE("xzcat")},
    {0, BYTES("\x28\xB5\x2F\xFD"), "", "compressed by zstd", VIA_PIPE("zstdcat")},
    {256, BYTES("\0ustar"), "", "a tar archive", "unpack it with tar -xf FILE"},
};

/* Patterns of fnmatch for the start of a text below its comments, without white
 * space. */
static const struct {
    const char *pattern;
    bool is_bracketed;
    const char *format, *advice;
} text_formats[] = {
    {"<[?!g]*graphmlxmlns*", false, "GraphML", VIA_NETWORKX("read_graphml(FILE)")},
    {"<graphml>*", false, "GraphML", VIA_NETWORKX("read_graphml(FILE)")},
    {"<[?!g]*gexf*xmlns*", false, "GEXF", VIA_NETWORKX("read_gexf(FILE)")},
    {"<\\?xmlversion=*", false, "XML", VIA_PANDAS("read_xml(FILE)")},
    {"<!doctypehtml*", false, "a web page", "download the raw file that it shows"},
    {"{\"*\":*\"nodes\":\\[*", true, "JSON",
     VIA_NETWORKX("node_link_graph(json.load(open(FILE)))")},
    {"{\"*\":*", true, "JSON", VIA_PANDAS("read_json(FILE)")},
    {"\\[{\"*\":*", true, "JSON", VIA_PANDAS("read_json(FILE)")},
    {"\\[\\[\"[!0-9]*", true, "JSON", VIA_PANDAS("read_json(FILE)")},
    {"*graph\\[*node\\[*id*", true, "GML", VIA_NETWORKX("read_gml(FILE, label=\"id\")")},
    {"digraph*{*", true, DOT},
    {"graph*{*", true, DOT},
    {"strict*graph*{*", true, DOT},
    {"/\\**graph*{*", true, DOT},
    {"\\*vertices[0-9]*", false, "a Pajek network", VIA_NETWORKX("read_pajek(FILE)")},
    {"\\*network*\\*vertices[0-9]*", false, "a Pajek network", VIA_NETWORKX("read_pajek(FILE)")},
    {"\\*cload*", false, ABAQUS_LOAD},
    {"\\*\\**\\*cload*", false, ABAQUS_LOAD},
    {"matobject:*row0:*", false, "PETSc's ASCII view of a matrix", AS_BINARY},
    {"zzz=zeros(*", false, "PETSc's view of a matrix for MATLAB", AS_BINARY},
    {"vecobject:*[02-9]mpiprocesses*", false, "PETSc's ASCII view of a parallel vector", AS_BINARY},
};

static coppice_status refuse(const char *name, const char *format, const char *advice)
{
    return FAIL(COPPICE_UNSUPPORTED, "%s is %s, which is not read; %s", name, format, advice);
}

/* A class id from 1211213 to 1211225, as a big-endian integer of either size. */
bool is_petsc_binary(const char *bytes, size_t length)
{
    return (length >= 4 && memcmp(bytes, "\0\x12\x7B", 3) == 0) ||
           (length >= 8 && memcmp(bytes, "\0\0\0\0\0\x12\x7B", 7) == 0);
}

coppice_status refuse_foreign_bytes(const char *name, const char *bytes, size_t length)
{
    for (size_t i = 0; i < sizeof binary_formats / sizeof *binary_formats; i++) {
        const char *further = binary_formats[i].further;
        size_t offset = binary_formats[i].offset;
        if (length >= offset + binary_formats[i].length &&
            memcmp(bytes + offset, binary_formats[i].bytes, binary_formats[i].length) == 0 &&
            memmem(bytes, length, further, strlen(further)) != NULL) {
            return refuse(name, binary_formats[i].format, binary_formats[i].advice);
        }
    }
    if (length >= 2 && bytes[0] == '\x80' && bytes[1] >= 2 && bytes[1] <= 5) {
        return refuse(name, "a Python pickle",
                      "load it in Python, and write it with scipy.io.mmwrite or pandas' to_csv");
    }
    return is_petsc_binary(bytes, length)
               ? FAIL(COPPICE_UNSUPPORTED,
                      "%s is a PETSc binary file, which is read only as a matrix, a graph or "
                      "right-hand sides",
                      name)
               : COPPICE_OK;
}

/* A document's brackets close at its end, or where the next one starts. Those of a title close
 * before the data. */
static bool lies_within_brackets(const char *text)
{
    int64_t depth = 0;
    bool in_string = false;
    for (const char *c = strpbrk(text, "[{"); *c != '\0'; c++) {
        if (in_string || *c == '"') {
            in_string ^= *c == '"';
            c += *c == '\\' && c[1] != '\0';
        } else if (*c == '[' || *c == '{') {
            depth++;
        } else if ((*c == ']' || *c == '}') && --depth == 0) {
            char next = c[1 + strspn(c + 1, " \t\n,;")];
            return next == '\0' || next == '{';
        }
    }
    return true;
}

coppice_status refuse_foreign_text(const char *name, const char *text)
{
    while (*text == '\n' || *text == '%' || *text == '#' || strncmp(text, "//", 2) == 0) {
        text = strchrnul(text, '\n');
        text += *text == '\n';
    }
    char start[512];
    size_t length = 0;
    for (const char *c = text; *c != '\0' && length + 1 < sizeof start; c++) {
        if (*c > ' ' && *c <= '~') {
            start[length++] = *c;
        }
    }
    start[length] = '\0';
    for (size_t i = 0; i < sizeof text_formats / sizeof *text_formats; i++) {
        if (fnmatch(text_formats[i].pattern, start, FNM_CASEFOLD) == 0 &&
            (!text_formats[i].is_bracketed || lies_within_brackets(text))) {
            return refuse(name, text_formats[i].format, text_formats[i].advice);
        }
    }
    return COPPICE_OK;
}
