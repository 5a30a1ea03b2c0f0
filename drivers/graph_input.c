#include "drivers/graph_input.h"

#include "drivers/operands.h"

#include <inttypes.h>
#include <string.h>

graph_flags graph_reading;

const option_spec graph_options[] = {
    {"format", 0, GRAPH_FORMATS, "default: by the file's content and name",
     .choice = &graph_reading.format},
    {"columns", 0, "FROM,TO[,WEIGHT]", "headings, or numbers from 1; default: the first three",
     .text = &graph_reading.columns},
    {"header", 0, "auto|yes|no", "whether the first row holds headings",
     .choice = &graph_reading.header},
    {"separator", 0, "C", "what parts the columns: one of , ; | : or tab or space",
     .text = &graph_reading.separator},
    {"unweighted", .help = "give every arc the weight 1", .flag = &graph_reading.unweighted},
    {"undirected", .help = "add each arc's reverse", .flag = &graph_reading.undirected},
    {0}};

static coppice_status parse_separator(command *run, char *separator)
{
    const char *text = graph_reading.separator;
    if (text == NULL) {
        return COPPICE_OK;
    }
    if (strcmp(text, "tab") == 0 || strcmp(text, "\\t") == 0) {
        text = "\t";
    } else if (strcmp(text, "space") == 0) {
        text = " ";
    }
    *separator = *text;
    return text[1] == '\0'
               ? COPPICE_OK
               : USAGE_ERROR(&run->report,
                             "--separator takes one character, tab or space, not \"%s\"", text);
}

static void describe_table(FILE *line, const coppice_graph_file_info *info)
{
    static const char *const roles[] = {": from", ", to", ", weight"};
    if (info->format == COPPICE_CSV) {
        fprintf(line, " parted by \"%c\"", info->separator);
    }
    if (info->titles > 0) {
        fprintf(line, ", %" PRId64 " title row%s", info->titles, plural(info->titles, "s"));
    }
    if (info->header_line > 0) {
        fprintf(line, ", header on line %" PRId64, info->header_line);
    } else {
        fputs(", no header", line);
    }
    for (int role = 0; role < 3 && info->columns[role] > 0; role++) {
        fprintf(line, "%s = column %d", roles[role], info->columns[role]);
        if (info->headings[role][0] != '\0') {
            fputs(" (", line);
            print_plainly(line, info->headings[role]);
            fputs(")", line);
        }
    }
}

static void report_file(report *out, const coppice_graph_file_info *info)
{
    char description[512] = "";
    FILE *line = fmemopen(description, sizeof description - 1, "w");
    if (line != NULL && info->separator != '\0') {
        describe_table(line, info);
        json_t *columns = json_array();
        for (int role = 0; role < 3 && info->columns[role] > 0; role++) {
            json_array_append_new(columns, json_integer(info->columns[role]));
        }
        report_json(out, "columns", columns);
        report_json(out, "header", json_boolean(info->header_line > 0));
    }
    out->incomplete |= line == NULL || fclose(line) != 0;
    report_text(out, "format", coppice_graph_format_name(info->format));
    report_line(out, "format    %s%s%s", coppice_graph_format_name(info->format), description,
                info->has_weights ? "" : ", no weights");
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
    coppice_graph_file_options options = {
        .size = sizeof options,
        .format = (coppice_graph_format)graph_reading.format,
        .columns = graph_reading.columns,
        .header = (coppice_header)graph_reading.header,
        .weights = graph_reading.unweighted ? COPPICE_IGNORE_WEIGHTS : weights,
        .undirected = graph_reading.undirected};
    TRY(parse_separator(run, &options.separator));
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
        report_file(&run->report, &info);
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
    } else if (graph_reading.format != 0 || graph_reading.header != 0 ||
               graph_reading.columns != NULL || graph_reading.separator != NULL) {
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
