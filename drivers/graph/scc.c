/* coppice scc: strongly or weakly connected components. */
#include "drivers/files.h"
#include "drivers/graph/results.h"

#include <inttypes.h>
#include <stdlib.h>

static bool weak;
static const char *sizes_path, *graph_path;

static const option_spec options[] = {
    {"weak", .help = "ignore the direction of arcs", .flag = &weak},
    {"sizes", 0, "FILE", "write CSV component,size", .text = &sizes_path},
    {"component-graph", 0, "FILE", "write CSV from,to: the arcs between components, each once",
     .text = &graph_path},
    {0}};

typedef struct search {
    graph_input input;
    coppice_components_options options;
    coppice_components *components;
    coppice_components_info info;
    graph_input condensed;

    /* On rank 0. */
    coppice_integers labels;        /* of the vertices */
    coppice_integers sizes, firsts; /* of the components */
} search;

static coppice_status prepare(command *run)
{
    TRY(claim_output(run, sizes_path));
    return claim_output(run, graph_path);
}

static coppice_status find(command *run, search *job)
{
    report *out = &run->report;
    for (int64_t round = 0; round < run->repeat; round++) {
        coppice_components_free(job->components);
        report_progress(out, "finding the components");
        TRY(coppice_components_find(job->input.graph, &job->options, &job->components));
        report_time(out, "components");
    }
    report_main_phase(out, "components");
    TRY(coppice_components_get_info(job->components, &job->info));
    report_integer(out, "components", job->info.count);
    report_integer(out, "largest", job->info.largest);
    report_line(out,
                "result    %" PRId64 " %s connected component%s, the largest of size %" PRId64
                ", in %.3g s",
                job->info.count, weak ? "weakly" : "strongly", plural(job->info.count, "s"),
                job->info.largest, reported_time(out, "components"));
    return COPPICE_OK;
}

static coppice_status check(command *run, search *job)
{
    report_progress(&run->report, "checking");
    TRY(fetch_arcs(&job->input));
    return report_check(run, run->rank == 0
                                 ? coppice_check_components(job->input.arcs, &job->options,
                                                            &job->labels, &job->info)
                                 : COPPICE_OK);
}

static coppice_status put_sizes(coppice_table *table, void *data)
{
    const search *job = data;
    for (int64_t k = 0; k < job->info.count; k++) {
        TRY(coppice_table_put_vertex(table, ((const int32_t *)job->firsts.values)[k]));
        TRY(coppice_table_put_integer(table, ((const int32_t *)job->sizes.values)[k]));
    }
    return COPPICE_OK;
}

static coppice_status put_condensed_arcs(coppice_table *table, void *data)
{
    const search *job = data;
    const coppice_sparse *arcs = job->condensed.arcs;
    const int32_t *firsts = job->firsts.values;
    for (int64_t k = 0; k < arcs->entries; k++) {
        TRY(coppice_table_put_vertex(table, firsts[((const int32_t *)arcs->row_index)[k] - 1]));
        TRY(coppice_table_put_vertex(table, firsts[((const int32_t *)arcs->column_index)[k] - 1]));
    }
    return COPPICE_OK;
}

static coppice_status fetch_components(command *run, search *job)
{
    TRY(make_host_integers(run, job->info.count, &job->firsts));
    const int32_t *labels = job->labels.values;
    int32_t *next = job->firsts.values;
    for (int64_t vertex = 1; vertex <= job->labels.count; vertex++) {
        if (labels[vertex - 1] == vertex) {
            *next++ = (int32_t)vertex;
        }
    }
    if (sizes_path != NULL) {
        TRY(make_host_integers(run, job->info.count, &job->sizes));
        TRY(coppice_components_get_sizes(job->components, &job->sizes));
    }
    if (graph_path != NULL) {
        TRY(coppice_components_get_graph(job->components, NULL, &job->condensed.graph));
        TRY(fetch_arcs(&job->condensed));
    }
    return COPPICE_OK;
}

static coppice_status write_results(command *run, search *job)
{
    report_progress(&run->report, "writing");
    if (sizes_path != NULL || graph_path != NULL) {
        TRY(fetch_components(run, job));
    }
    TRY(write_named_rows(run, &job->input, run->output_path, "vertex,component", put_labels,
                         &job->labels));
    TRY(write_named_rows(run, &job->input, sizes_path, "component,size", put_sizes, job));
    TRY(write_named_rows(run, &job->input, graph_path, "from,to", put_condensed_arcs, job));
    report_time(&run->report, "write");
    return COPPICE_OK;
}

static coppice_status take_steps(command *run, search *job)
{
    TRY(load_graph_operand(run, COPPICE_CHECK_WEIGHTS, &job->input));
    TRY(find(run, job));
    bool writes = run->output_path != NULL || sizes_path != NULL || graph_path != NULL;
    if (run->check || writes) {
        TRY(make_host_integers(run, job->input.vertices, &job->labels));
        TRY(coppice_components_get_labels(job->components, &job->labels));
    }
    if (run->check) {
        TRY(check(run, job));
    }
    return writes ? write_results(run, job) : COPPICE_OK;
}

static coppice_status execute(command *run)
{
    search job = {.options = {.size = sizeof job.options, .weak = weak},
                  .info.size = sizeof job.info};
    coppice_status status = report_status(&run->report, take_steps(run, &job));
    free_graph_input(&job.condensed);
    coppice_components_free(job.components);
    free_graph_input(&job.input);
    free(job.labels.values);
    free(job.sizes.values);
    free(job.firsts.values);
    return status;
}

const subcommand scc_subcommand = {
    .name = "scc",
    .operands = "GRAPH",
    .most_operands = 1,
    .purpose = "find the connected components of a graph",
    .details =
        "Find the strongly connected components. -o writes CSV vertex,component; a component\n"
        "goes by its first vertex.\n\n" GRAPH_OPERAND_HELP,
    .options = options,
    .shared_options = graph_options,
    .reads_tables = true,
    .writes_names = true,
    .prepare = prepare,
    .execute = execute};
