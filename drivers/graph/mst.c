/* coppice mst: the minimum spanning forest. */
#include "drivers/files.h"
#include "drivers/graph/results.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static const char *trees_path;

static const option_spec options[] = {{"trees", 0, "FILE",
                                       "write CSV vertex,tree; a tree goes by its first vertex",
                                       .text = &trees_path},
                                      {0}};

typedef struct spanning {
    graph_input input;
    coppice_forest *forest;
    coppice_forest_info info;

    /* On rank 0. */
    coppice_integers labels, from, to;
    coppice_dense weights;
} spanning;

static coppice_status prepare(command *run)
{
    return claim_output(run, trees_path);
}

static coppice_status find(command *run, spanning *job)
{
    report *out = &run->report;
    for (int64_t round = 0; round < run->repeat; round++) {
        coppice_forest_free(job->forest);
        report_progress(out, "finding the forest");
        TRY(coppice_forest_find(job->input.graph, &job->forest));
        report_time(out, "forest");
    }
    report_main_phase(out, "forest");
    TRY(coppice_forest_get_info(job->forest, &job->info));
    report_integer(out, "edges", job->info.edges);
    report_integer(out, "trees", job->info.trees);
    report_number(out, "weight", job->info.weight);
    report_line(out,
                "result    %" PRId64 " tree%s with %" PRId64 " edge%s, of weight %.15g, in %.3g s",
                job->info.trees, plural(job->info.trees, "s"), job->info.edges,
                plural(job->info.edges, "s"), job->info.weight, reported_time(out, "forest"));
    if (isinf(job->info.weight)) {
        report_warning("the forest's weight is beyond the range of doubles", out);
    }
    return COPPICE_OK;
}

static coppice_forest_edges edges_of(const spanning *job)
{
    return (coppice_forest_edges){sizeof(coppice_forest_edges), .from = &job->from, .to = &job->to,
                                  .weights = &job->weights};
}

static coppice_status fetch_edges(command *run, spanning *job)
{
    TRY(make_host_integers(run, job->info.edges, &job->from));
    TRY(make_host_integers(run, job->info.edges, &job->to));
    TRY(make_host_array(run, COPPICE_REAL, job->to.count, 1, &job->weights));
    coppice_forest_edges edges = edges_of(job);
    return coppice_forest_get_edges(job->forest, &edges);
}

static coppice_status check(command *run, spanning *job)
{
    report_progress(&run->report, "checking");
    TRY(fetch_arcs(&job->input));
    coppice_forest_edges edges = edges_of(job);
    return report_check(run, run->rank == 0 ? coppice_check_forest(job->input.arcs, &edges,
                                                                   &job->labels, &job->info)
                                            : COPPICE_OK);
}

static coppice_status put_edges(coppice_table *table, void *data)
{
    const spanning *job = data;
    for (int64_t k = 0; k < job->info.edges; k++) {
        TRY(coppice_table_put_vertex(table, ((const int32_t *)job->from.values)[k]));
        TRY(coppice_table_put_vertex(table, ((const int32_t *)job->to.values)[k]));
        TRY(coppice_table_put_value(table, job->weights.values[k]));
    }
    return COPPICE_OK;
}

static coppice_status write_results(command *run, spanning *job)
{
    report_progress(&run->report, "writing");
    TRY(write_named_rows(run, &job->input, run->output_path, "from,to,weight", put_edges, job));
    TRY(write_named_rows(run, &job->input, trees_path, "vertex,tree", put_labels, &job->labels));
    report_time(&run->report, "write");
    return COPPICE_OK;
}

static coppice_status take_steps(command *run, spanning *job)
{
    TRY(load_graph_operand(run, COPPICE_KEEP_WEIGHTS, &job->input));
    TRY(find(run, job));
    if (run->check || run->output_path != NULL) {
        TRY(fetch_edges(run, job));
    }
    if (run->check || trees_path != NULL) {
        TRY(make_host_integers(run, job->input.vertices, &job->labels));
        TRY(coppice_forest_get_labels(job->forest, &job->labels));
    }
    if (run->check) {
        TRY(check(run, job));
    }
    return run->output_path != NULL || trees_path != NULL ? write_results(run, job) : COPPICE_OK;
}

static coppice_status execute(command *run)
{
    spanning job = {.info.size = sizeof job.info};
    coppice_status status = report_status(&run->report, take_steps(run, &job));
    coppice_forest_free(job.forest);
    free_graph_input(&job.input);
    free(job.labels.values);
    free(job.from.values);
    free(job.to.values);
    free(job.weights.values);
    return status;
}

const subcommand mst_subcommand = {
    .name = "mst",
    .operands = "GRAPH",
    .most_operands = 1,
    .purpose = "find the minimum spanning forest of a graph",
    .details =
        "Find the minimum spanning forest, ignoring the direction of arcs. Of equal weights the\n"
        "earlier arc is preferred. -o writes CSV from,to,weight, in the order of the "
        "input.\n\n" GRAPH_OPERAND_HELP,
    .options = options,
    .shared_options = graph_options,
    .reads_tables = true,
    .writes_names = true,
    .prepare = prepare,
    .execute = execute};
