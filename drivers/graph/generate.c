#include "drivers/graph/generate.h"

#include "drivers/graph/results.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool lists_only_arcs(coppice_graph_format format)
{
    return format == COPPICE_EDGE_LIST || format == COPPICE_CSV || format == COPPICE_TSV;
}

static coppice_status warn_of_lost_vertices(report *out, const coppice_sparse *arcs)
{
    bool *has_arc = calloc((size_t)arcs->rows + 1, sizeof *has_arc);
    if (has_arc == NULL) {
        return MEMORY_ERROR(out);
    }
    for (int64_t k = 0; k < arcs->entries; k++) {
        has_arc[((const int32_t *)arcs->row_index)[k]] = true;
        has_arc[((const int32_t *)arcs->column_index)[k]] = true;
    }
    int64_t lost = 0;
    for (int64_t vertex = 1; vertex <= arcs->rows; vertex++) {
        lost += !has_arc[vertex];
    }
    free(has_arc);
    if (lost > 0) {
        char warning[160];
        snprintf(warning, sizeof warning,
                 "a list of arcs leaves out the %" PRId64
                 " vertices that have none; .gr and .mtx keep them",
                 lost);
        report_warning(warning, out);
    }
    return COPPICE_OK;
}

static coppice_status write_file(command *run, const coppice_sparse *arcs,
                                 coppice_graph_format *format)
{
    report *out = &run->report;
    report_progress(out, "writing");
    TRY(coppice_write_graph(run->output_path, (coppice_graph_format)graph_reading.format, arcs,
                            format));
    report_time(out, "write");
    report_text(out, "format", coppice_graph_format_name(*format));
    report_integer(out, "vertices", arcs->rows);
    report_integer(out, "arcs", arcs->entries);
    if (*format == COPPICE_MATRIX_MARKET) {
        report_integer(out, "rows", arcs->rows);
        report_integer(out, "columns", arcs->columns);
        report_integer(out, "entries", arcs->entries);
    }
    report_line(out, "%s: %" PRId64 " vertices, %" PRId64 " arcs, written to %s as %s",
                run->operands[0], arcs->rows, arcs->entries,
                run->summary_to_stderr ? "standard output" : run->output_path,
                coppice_graph_format_name(*format));
    return lists_only_arcs(*format) ? warn_of_lost_vertices(out, arcs) : COPPICE_OK;
}

static uint64_t stir(uint64_t bits)
{
    bits *= UINT64_C(0x9E3779B97F4A7C15);
    return bits ^ bits >> 31;
}

static uint64_t number_of(const coppice_names *names, const void *vertices, int64_t arc)
{
    int32_t vertex = ((const int32_t *)vertices)[arc];
    return names != NULL ? strtoull(coppice_names_get(names, vertex), NULL, 10) : (uint64_t)vertex;
}

/* The same for any order of the arcs, as METIS has its own. */
static uint64_t fingerprint(const coppice_sparse *arcs, const coppice_names *names, bool weighted)
{
    uint64_t sum = 0;
    for (int64_t k = 0; k < arcs->entries; k++) {
        double weight = weighted && arcs->values != NULL ? arcs->values[k] : 1;
        uint64_t bits = 0;
        memcpy(&bits, &weight, sizeof bits);
        sum += stir(stir(stir(stir(number_of(names, arcs->row_index, k)) +
                              number_of(names, arcs->column_index, k)) ^
                         bits));
    }
    return sum;
}

static coppice_status compare(command *run, const coppice_sparse *arcs, const graph_input *written,
                              coppice_graph_format format)
{
    bool weighted = format != COPPICE_TSORT;
    if (written->arcs->entries != arcs->entries ||
        (!lists_only_arcs(format) && written->arcs->rows != arcs->rows) ||
        fingerprint(written->arcs, written->names, weighted) != fingerprint(arcs, NULL, weighted)) {
        return COMMAND_ERROR(&run->report, COPPICE_CHECK_FAILED, "%s does not read back as %s",
                             run->output_path, run->operands[0]);
    }
    return COPPICE_OK;
}

/* `format` is known on rank 0, whose options hold. */
static coppice_status check_file(command *run, const coppice_sparse *arcs,
                                 coppice_graph_format format, graph_input *written)
{
    report_progress(&run->report, "checking");
    coppice_graph_file_options options = {.size = sizeof options, .format = format};
    coppice_sparse *share = NULL;
    TRY(coppice_read_graph(run->context, run->output_path, &options, &share, &written->names,
                           NULL));
    coppice_status status = coppice_graph_create(run->context, share, &written->graph);
    coppice_sparse_free(share);
    TRY(status);
    TRY(fetch_arcs(written));
    return report_check(run, run->rank == 0 ? compare(run, arcs, written, format) : COPPICE_OK);
}

static coppice_status take_steps(command *run, graph_input *generated, graph_input *written)
{
    for (int64_t round = 0; round < run->repeat; round++) {
        free_graph_input(generated);
        TRY(generate_graph_operand(run, generated));
    }
    report_main_phase(&run->report, "generate");
    TRY(fetch_arcs(generated));
    coppice_graph_free(generated->graph);
    generated->graph = NULL;
    coppice_graph_format format = COPPICE_ANY_GRAPH_FORMAT;
    TRY(ON_RANK_ZERO(run, write_file(run, generated->arcs, &format)));
    return run->check ? check_file(run, generated->arcs, format, written) : COPPICE_OK;
}

coppice_status write_generated_graph(command *run)
{
    graph_input generated = {0};
    graph_input written = {0};
    coppice_status status = report_status(&run->report, take_steps(run, &generated, &written));
    free_graph_input(&written);
    free_graph_input(&generated);
    return status;
}
