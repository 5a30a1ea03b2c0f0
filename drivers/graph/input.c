#include "drivers/graph/input.h"

#include "drivers/operands.h"
#include "drivers/table_input.h"

#include <inttypes.h>
#include <string.h>

graph_flags graph_reading;

const option_spec graph_options[] = {
    {"format", 0, GRAPH_FORMATS, "default: by the file's content and name",
     .choice = &graph_reading.format},
    {"unweighted", .help = "give every arc the weight 1", .flag = &graph_reading.unweighted},
    {"undirected", .help = "add each arc's reverse", .flag = &graph_reading.undirected},
    {0}};

static void describe_columns(FILE *line, const coppice_graph_file_info *info)
{
    static const char *const roles[] = {"from", ", to", ", weight"};
    for (int role = 0; role < 3 && info->columns[role] > 0; role++) {
        fprintf(line, "%s = column %d", roles[role], info->columns[role]);
        if (info->headings[role][0] != '\0') {
            fputs(" (", line);
            print_start_of(line, info->headings[role], 48);
            fputs(")", line);
        }
    }
    fputs(info->has_weights ? "" : info->columns[0] > 0 ? ", no weights" : "no weights", line);
}

static void report_file(command *run, const coppice_graph_file_info *info)
{
    report *out = &run->report;
    coppice_file_info account = {sizeof account, info->separator, info->decimal, info->header_line,
                                 .titles = info->titles};
    snprintf(account.unused, sizeof account.unused, "%s", info->unused);
    FILE *line = fmemopen(account.used, sizeof account.used - 1, "w");
    if (line != NULL) {
        describe_columns(line, info);
    }
    out->incomplete |= line == NULL || fclose(line) != 0;
    if (info->separator != '\0') {
        json_t *columns = json_array();
        for (int role = 0; role < 3 && info->columns[role] > 0; role++) {
            report_append(out, columns, json_integer(info->columns[role]));
        }
        report_json(out, "columns", columns);
        report_json(out, "header", json_boolean(info->header_line > 0));
    }
    report_text(out, "format", coppice_graph_format_name(info->format));
    char lead[32];
    snprintf(lead, sizeof lead, "format    %s", coppice_graph_format_name(info->format));
    report_reading(run, OPERAND_FILE, lead, &account);
}

static coppice_status build_graph(command *run, const coppice_sparse *share, graph_input *input)
{
    report_progress(&run->report, "building the graph");
    TRY(coppice_graph_create(run->context, share, &input->graph));
    report_time(&run->report, "build");
    return COPPICE_OK;
}

static coppice_status read_graph_operand(command *run, coppice_weights weights, graph_input *input)
{
    const char *path = run->operands[0];
    const coppice_table_options *table = options_for(OPERAND_FILE);
    coppice_graph_file_options options = {
        .size = sizeof options,
        .format = (coppice_graph_format)graph_reading.format,
        .columns = table->columns,
        .header = table->header,
        .separator = table->separator,
        .decimal = table->decimal,
        .skip = table->skip,
        .weights = graph_reading.unweighted ? COPPICE_IGNORE_WEIGHTS : weights,
        .undirected = graph_reading.undirected};
    coppice_graph_file_info info = {.size = sizeof info};
    coppice_sparse *share = NULL;
    report_progress(&run->report, "reading");
    coppice_status status =
        coppice_read_graph(run->context, path, &options, &share, &input->names, &info);
    if (status == COPPICE_READ_FAILED && strchr(path, ':') != NULL) {
        return COMMAND_ERROR(&run->report, status, "%s; the generators of graphs are " GRAPH_SPECS,
                             coppice_last_message());
    }
    if (status == COPPICE_OK) {
        report_time(&run->report, "read");
        report_file(run, &info);
        input->is_undirected = share->storage != COPPICE_GENERAL || info.format == COPPICE_METIS;
        status = build_graph(run, share, input);
    }
    coppice_sparse_free(share);
    return status;
}

/* coppice_graph_generate cannot drop the weights. */
static coppice_status generate_unweighted(command *run, graph_input *input)
{
    coppice_sparse *share = NULL;
    coppice_status status =
        coppice_agree(run->context, coppice_generate_seeded_matrix(run->operands[0], run->seed,
                                                                   run->rank, run->ranks, &share));
    report_time(&run->report, "generate");
    if (status == COPPICE_OK) {
        coppice_sparse arcs = *share;
        arcs.storage = graph_reading.undirected ? COPPICE_EITHER_TRIANGLE : COPPICE_GENERAL;
        arcs.values = NULL;
        status = build_graph(run, &arcs, input);
    }
    coppice_sparse_free(share);
    return status;
}

coppice_status generate_graph_operand(command *run, graph_input *input)
{
    report_progress(&run->report, "generating");
    if (graph_reading.unweighted) {
        return generate_unweighted(run, input);
    }
    coppice_generator_options options = {
        .size = sizeof options, .seed = run->seed, .undirected = graph_reading.undirected};
    TRY(coppice_graph_generate(run->context, run->operands[0], &options, &input->graph));
    report_time(&run->report, "generate");
    return COPPICE_OK;
}

coppice_status load_graph_operand(command *run, coppice_weights weights, graph_input *input)
{
    const char *name = run->operands[0];
    report_text(&run->report, "input", name);
    if (!coppice_is_graph_spec(name)) {
        TRY(read_graph_operand(run, weights, input));
    } else if (graph_reading.format != 0 || table_option_given(OPERAND_FILE) != NULL) {
        return USAGE_ERROR(&run->report,
                           "%s is generated, so no option can say how to read it; "
                           "write ./%s for a file",
                           name, name);
    } else {
        TRY(generate_graph_operand(run, input));
    }
    input->is_undirected |= graph_reading.undirected;
    input->vertices = coppice_graph_vertices(input->graph);
    int64_t arcs = coppice_graph_arcs(input->graph);
    report_integer(&run->report, "vertices", input->vertices);
    report_integer(&run->report, "arcs", arcs);
    report_line(&run->report, "graph     %s: %" PRId64 " vertices, %" PRId64 " arcs",
                input_name(name), input->vertices, arcs);
    return COPPICE_OK;
}

void free_graph_input(graph_input *input)
{
    coppice_graph_free(input->graph);
    coppice_names_free(input->names);
    coppice_sparse_free(input->arcs);
    *input = (graph_input){0};
}

coppice_status fetch_arcs(graph_input *input)
{
    return coppice_graph_get_arcs(input->graph, &input->arcs);
}
