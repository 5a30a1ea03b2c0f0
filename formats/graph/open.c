/* Telling the formats of graph files apart. */
#include "formats/graph/file.h"
#include "formats/graph/table/sample.h"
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
           options->separator != '\0';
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

static coppice_status check_options(const coppice_graph_file_options *options)
{
    if ((unsigned)options->header > COPPICE_WITHOUT_HEADER ||
        (unsigned)options->weights > COPPICE_IGNORE_WEIGHTS) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the option `header` or `weights` is out of range");
    }
    if (options->separator != '\0' && strchr(" \t,;|:", options->separator) == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the separator must be a space, a tab, or one of , ; | :");
    }
    return check_graph_format(options->format);
}

/* Empty lines and plain comments are no rows under any separator. One look at them is enough, where
 * sampling takes many. */
static coppice_status reach_past_comments(source *input)
{
    for (size_t idle = 0; !input->exhausted;) {
        const char *line = source_head(input) + idle;
        const char *end = *line == '\n' ? line : strchr(line, '\n');
        if (*line != '\0' && *line != '\n' &&
            ((*line != '#' && *line != '%') || strchr(" \t#%\n", line[1]) == NULL)) {
            break;
        }
        if (end != NULL) {
            idle += (size_t)(end - line) + 1;
        } else {
            size_t length = source_head_length(input);
            TRY(limit_idle_text(input, (int64_t)length));
            TRY(source_extend_head(input,
                                   1 + (length < LONGEST_LINE / 2 ? 2 * length : LONGEST_LINE)));
        }
    }
    return COPPICE_OK;
}

/* Comments or long rows may fill the first block. */
static coppice_status reach_first_rows(source *input)
{
    enum { ENOUGH_ROWS = 3 };
    for (sample rows; !input->exhausted;) {
        take_sample(input, dialect_of(' ', false), &rows);
        if (rows.count >= ENOUGH_ROWS || source_head_length(input) > LONGEST_LINE / 2) {
            break;
        }
        TRY(source_extend_head(input, 2 * source_head_length(input) + 1));
    }
    return COPPICE_OK;
}

coppice_status open_graph_file(graph_file *file, const char *path, triplets *arcs)
{
    TRY(check_options(&file->options));
    bool may_be_matrix = file->options.format == COPPICE_ANY_GRAPH_FORMAT ||
                         file->options.format == COPPICE_MATRIX_MARKET;
    TRY(source_open_allowing(&file->input, path,
                             MAY_BE_EMPTY | (may_be_matrix ? MAY_BE_BINARY : 0)));
    if (file->options.format != COPPICE_TSORT) {
        TRY(reach_past_comments(&file->input));
        TRY(reach_first_rows(&file->input));
    }
    arcs->name = file->input.name;
    file->promised_records = file->promised_arcs = INT64_MAX;
    file->is_undirected = file->options.undirected;
    file->format = file->options.format;
    if (file->format == COPPICE_ANY_GRAPH_FORMAT) {
        TRY(choose_format(file));
    }
    if (file->format > COPPICE_TSV && asks_for_table(&file->options)) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "%s is read as %s, which takes no --columns, --header or --separator; see "
                    "--format",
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
