/* Telling the formats of graph files apart. */
#include "formats/graph/file.h"
#include "formats/matrix/read.h"

#include <string.h>

const char *coppice_graph_format_name(coppice_graph_format format)
{
    static const char *const names[] = {"auto",   "edges", "csv", "tsv",
                                        "dimacs", "metis", "mtx", "tsort"};
    return (size_t)format < sizeof names / sizeof *names ? names[format] : "unknown";
}

coppice_status check_graph_format(coppice_graph_format format)
{
    return (unsigned)format <= COPPICE_TSORT
               ? COPPICE_OK
               : FAIL(COPPICE_INVALID_ARGUMENT, "%d is not a graph format", (int)format);
}

coppice_graph_format format_named_by(const char *path)
{
    static const struct {
        const char *extension;
        coppice_graph_format format;
    } known[] = {{".txt", COPPICE_EDGE_LIST},    {".edges", COPPICE_EDGE_LIST},
                 {".el", COPPICE_EDGE_LIST},     {".edgelist", COPPICE_EDGE_LIST},
                 {".konect", COPPICE_EDGE_LIST}, {".csv", COPPICE_CSV},
                 {".tsv", COPPICE_TSV},          {".gr", COPPICE_DIMACS},
                 {".dimacs", COPPICE_DIMACS},    {".graph", COPPICE_METIS},
                 {".metis", COPPICE_METIS},      {".mtx", COPPICE_MATRIX_MARKET},
                 {".tsort", COPPICE_TSORT}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (has_extension(path, known[i].extension)) {
            return known[i].format;
        }
    }
    return COPPICE_ANY_GRAPH_FORMAT;
}

static bool asks_for_table(const coppice_graph_file_options *options)
{
    return options->columns != NULL || options->header != COPPICE_FIND_HEADER ||
           options->separator != '\0' || options->decimal != '\0' || options->skip != 0;
}

/* Leaves COPPICE_ANY_GRAPH_FORMAT for a table, whose separator is yet to be found. */
static coppice_status choose_format(graph_file *file)
{
    const source *input = &file->input;
    coppice_graph_format named = format_named_by(input->name);
    if (matrix_format_of(input) != NO_MATRIX_FORMAT) {
        file->format = COPPICE_MATRIX_MARKET;
    } else if (named != COPPICE_TSORT && is_dimacs(input)) {
        file->format = COPPICE_DIMACS;
    } else if (named > COPPICE_TSV) {
        file->format = named;
    } else if (named != COPPICE_CSV && named != COPPICE_TSV && !asks_for_table(&file->options)) {
        metis_looks looks = metis_looks_of(input);
        if (looks == LIKE_METIS_OR_EDGES && named != COPPICE_EDGE_LIST) {
            return FAIL(COPPICE_MALFORMED_INPUT,
                        "%s may be a METIS graph or an edge list; say --format metis or --format "
                        "edges",
                        input->name);
        }
        file->format = looks == LIKE_METIS ? COPPICE_METIS : COPPICE_ANY_GRAPH_FORMAT;
    }
    return COPPICE_OK;
}

coppice_status open_graph_file(graph_file *file, const char *path, triplets *arcs)
{
    if ((unsigned)file->options.weights > COPPICE_IGNORE_WEIGHTS) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the option `weights` is out of range");
    }
    TRY(check_graph_format(file->options.format));
    bool may_be_matrix = file->options.format == COPPICE_ANY_GRAPH_FORMAT ||
                         file->options.format == COPPICE_MATRIX_MARKET;
    TRY(source_open_allowing(&file->input, path,
                             MAY_BE_EMPTY | (may_be_matrix ? MAY_BE_BINARY : 0)));
    TRY(file->options.format != COPPICE_TSORT ? source_reach_rows(&file->input) : COPPICE_OK);
    arcs->name = file->input.name;
    file->promised_records = file->promised_arcs = INT64_MAX;
    file->is_undirected = file->options.undirected;
    file->format = file->options.format;
    if (file->format == COPPICE_ANY_GRAPH_FORMAT) {
        TRY(choose_format(file));
    }
    if (file->format > COPPICE_TSV && asks_for_table(&file->options)) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "%s is read as %s, which takes no --columns, --header, --separator, --decimal "
                    "or --skip; see --format",
                    file->input.name, coppice_graph_format_name(file->format));
    }
    if (file->format > COPPICE_TSV && file->format != COPPICE_TSORT &&
        source_head_length(&file->input) == 0) {
        return FAIL(COPPICE_MALFORMED_INPUT, "%s is empty", file->input.name);
    }
    switch (file->format) {
    case COPPICE_DIMACS:
        return open_dimacs(file);
    case COPPICE_METIS:
        return open_metis(file);
    case COPPICE_MATRIX_MARKET:
        return open_matrix(file, arcs);
    case COPPICE_TSORT:
        return open_tsort(file);
    default:
        return open_table(file);
    }
}
