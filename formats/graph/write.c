/* Writing a graph in each format that can be read. */
#include "algorithms/caller/views.h"
#include "codelets/integers.h"
#include "formats/graph/file.h"
#include "formats/text/output.h"
#include "runtime/machine/host_memory.h"
#include "runtime/memory.h"

#include <coppice/io.h>

#include <inttypes.h>

typedef struct graph_output {
    coppice_sparse arcs;
    coppice_graph_format format;
    int64_t count; /* mirror images included */

    /* For METIS: the arcs by their tails. */
    int64_t *list_end;
    int32_t *heads;
    double *weights;
} graph_output;

static void put_arcs(output *file, const graph_output *graph, const char *lead, char separator,
                     bool weighted)
{
    for (arc_walk walk = {.entries.matrix = &graph->arcs};
         walk_arcs(&walk) && !output_failed(file);) {
        output_text(file, lead);
        output_integer(file, walk.from + 1, separator);
        output_integer(file, walk.to + 1, (char)(weighted ? separator : '\n'));
        if (weighted) {
            output_value(file, walk.entries.value, '\n');
        }
    }
}

static void put_metis(output *file, const graph_output *graph)
{
    bool weighted = graph->arcs.values != NULL;
    output_integer(file, graph->arcs.rows, ' ');
    output_integer(file, graph->count / 2, ' ');
    output_text(file, weighted ? "1\n" : "0\n");
    for (int64_t vertex = 1; vertex <= graph->arcs.rows && !output_failed(file); vertex++) {
        int64_t end = graph->list_end[vertex];
        output_text(file, end == graph->list_end[vertex - 1] ? "\n" : "");
        for (int64_t k = graph->list_end[vertex - 1]; k < end; k++) {
            char last = k + 1 < end ? ' ' : '\n';
            output_integer(file, graph->heads[k], (char)(weighted ? ' ' : last));
            if (weighted) {
                output_value(file, graph->weights[k], last);
            }
        }
    }
}

static coppice_status put_graph(output *file, const void *content)
{
    const graph_output *graph = content;
    bool weighted = graph->arcs.values != NULL;
    switch (graph->format) {
    case COPPICE_METIS:
        put_metis(file, graph);
        return COPPICE_OK;
    case COPPICE_DIMACS:
        output_text(file, "p sp ");
        output_integer(file, graph->arcs.rows, ' ');
        output_integer(file, graph->count, '\n');
        put_arcs(file, graph, "a ", ' ', true);
        return COPPICE_OK;
    case COPPICE_TSORT:
        /* Declared first, the vertices keep their order, and those without arcs are not lost. */
        for (int64_t vertex = 1; vertex <= graph->arcs.rows && !output_failed(file); vertex++) {
            output_integer(file, vertex, ' ');
            output_integer(file, vertex, '\n');
        }
        put_arcs(file, graph, "", ' ', false);
        return COPPICE_OK;
    case COPPICE_EDGE_LIST:
        output_text(file, weighted ? "# from to weight\n" : "# from to\n");
        put_arcs(file, graph, "", ' ', weighted);
        return COPPICE_OK;
    case COPPICE_TSV:
        output_text(file, weighted ? "from\tto\tweight\n" : "from\tto\n");
        put_arcs(file, graph, "", '\t', weighted);
        return COPPICE_OK;
    case COPPICE_CSV:
        output_text(file, weighted ? "from,to,weight\n" : "from,to\n");
        put_arcs(file, graph, "", ',', weighted);
        return COPPICE_OK;
    case COPPICE_ANY_GRAPH_FORMAT:
    case COPPICE_MATRIX_MARKET:
        break; /* the caller has dealt with these */
    }
    return FAIL(COPPICE_UNSUPPORTED, "the format %s has no writer",
                coppice_graph_format_name(graph->format));
}

static uint64_t arc_hash(int64_t from, int64_t to, double weight)
{
    uint64_t bits = 0;
    memcpy(&bits, &weight, sizeof bits);
    return spread_bits(spread_bits((uint64_t)from << 32 | (uint64_t)to) ^ bits);
}

/* Count the arcs, and refuse what the format cannot say. */
static coppice_status survey_arcs(graph_output *graph)
{
    bool is_metis = graph->format == COPPICE_METIS;
    uint64_t balance = 0;
    for (arc_walk walk = {.entries.matrix = &graph->arcs}; walk_arcs(&walk); graph->count++) {
        if (walk.from == walk.to && (is_metis || graph->format == COPPICE_TSORT)) {
            return FAIL(COPPICE_UNSUPPORTED,
                        "the format %s cannot hold the loop at vertex %" PRId64,
                        coppice_graph_format_name(graph->format), walk.from + 1);
        }
        if (is_metis) {
            balance += arc_hash(walk.from + 1, walk.to + 1, walk.entries.value) -
                       arc_hash(walk.to + 1, walk.from + 1, walk.entries.value);
        }
    }
    return balance == 0 ? COPPICE_OK
                        : FAIL(COPPICE_NOT_SYMMETRIC,
                               "METIS holds only undirected graphs, and some arc has no reverse of "
                               "the same weight; see --undirected");
}

static coppice_status list_by_tails(graph_output *graph, arena *memory)
{
    int64_t vertices = graph->arcs.rows;
    TRY(require_host_memory("writing a METIS file",
                            8.0 * (double)vertices + 12.0 * (double)graph->count));
    int64_t *end = graph->list_end = NEW(memory, int64_t, vertices + 1);
    graph->heads = NEW(memory, int32_t, graph->count);
    graph->weights = NEW(memory, double, graph->count);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (arc_walk walk = {.entries.matrix = &graph->arcs}; walk_arcs(&walk);) {
        end[walk.from + 1]++;
    }
    counts_to_cursors(end, vertices);
    for (arc_walk walk = {.entries.matrix = &graph->arcs}; walk_arcs(&walk);) {
        graph->heads[end[walk.from + 1]] = (int32_t)walk.to + 1;
        graph->weights[end[walk.from + 1]++] = walk.entries.value;
    }
    return COPPICE_OK;
}

coppice_status coppice_write_graph(const char *path, coppice_graph_format format,
                                   const coppice_sparse *arcs, coppice_graph_format *used)
{
    TRY(check_graph_format(format));
    graph_output graph = {.format = format};
    TRY(view_sparse(arcs, &graph.arcs));
    if (graph.arcs.rows != graph.arcs.columns) {
        return FAIL(COPPICE_NOT_SQUARE, "the arcs have %" PRId64 " rows but %" PRId64 " columns",
                    graph.arcs.rows, graph.arcs.columns);
    }
    if (format == COPPICE_ANY_GRAPH_FORMAT) {
        format = format_named_by(path != NULL ? path : "");
        graph.format = format != COPPICE_ANY_GRAPH_FORMAT ? format : COPPICE_MATRIX_MARKET;
    }
    if (used != NULL) {
        *used = graph.format;
    }
    if (graph.format == COPPICE_MATRIX_MARKET) {
        return coppice_write_matrix(path, arcs);
    }
    TRY(survey_arcs(&graph));
    arena memory = {0};
    coppice_status status =
        graph.format == COPPICE_METIS ? list_by_tails(&graph, &memory) : COPPICE_OK;
    status = status == COPPICE_OK ? write_output(path, put_graph, &graph) : status;
    arena_release(&memory);
    return status;
}
