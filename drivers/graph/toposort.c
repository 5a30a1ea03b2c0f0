/* coppice toposort: the vertices by levels, or a cycle. */
#include "drivers/graph/results.h"

#include <inttypes.h>
#include <stdlib.h>

static bool condense;

static const option_spec options[] = {
    {"condense", .help = "sort the strong components, so that cycles are allowed",
     .flag = &condense},
    {0}};

typedef struct sorting {
    graph_input input;
    coppice_toposort_options options;
    coppice_toposort *sort;
    coppice_toposort_info info;
    coppice_integers order, levels, cycle; /* on rank 0 */
} sorting;

/* A cycle is a result here, and becomes a failure once it is known by name. */
static coppice_status sort(command *run, sorting *job)
{
    for (int64_t round = 0; round < run->repeat; round++) {
        coppice_toposort_free(job->sort);
        report_progress(&run->report, "sorting");
        coppice_status status = coppice_toposort_find(job->input.graph, &job->options, &job->sort);
        TRY(status == COPPICE_CYCLE ? COPPICE_OK : status);
        report_time(&run->report, "sort");
    }
    report_main_phase(&run->report, "sort");
    return coppice_toposort_get_info(job->sort, &job->info);
}

static coppice_status check_on_host(const sorting *job)
{
    return job->info.cycle_length > 0
               ? coppice_check_cycle(job->input.arcs, &job->cycle)
               : coppice_check_toposort(job->input.arcs, &job->options, &job->order, &job->levels);
}

static coppice_status check(command *run, sorting *job)
{
    if (!run->check) {
        return COPPICE_OK;
    }
    report_progress(&run->report, "checking");
    TRY(fetch_arcs(&job->input));
    return report_check(run, run->rank == 0 ? check_on_host(job) : COPPICE_OK);
}

static coppice_status show_cycle(command *run, sorting *job)
{
    TRY(make_host_integers(run, job->info.cycle_length, &job->cycle));
    TRY(coppice_toposort_get_cycle(job->sort, &job->cycle));
    TRY(check(run, job));
    if (run->rank == 0) {
        report_cycle(run, &job->input, "cycle", &job->cycle);
        report_line(&run->report, "result    no order; --condense sorts the strong components");
    }
    return COPPICE_CYCLE;
}

static coppice_status put_order(coppice_table *table, void *data)
{
    const sorting *job = data;
    const int32_t *order = job->order.values;
    const int32_t *levels = job->levels.values;
    for (int64_t k = 0; k < job->input.vertices; k++) {
        TRY(coppice_table_put_vertex(table, order[k]));
        TRY(coppice_table_put_integer(table, levels[order[k] - 1]));
    }
    return COPPICE_OK;
}

static coppice_status show_order(command *run, sorting *job)
{
    report *out = &run->report;
    report_integer(out, "levels", job->info.levels);
    report_line(out, "result    %" PRId64 " level%s%s, in %.3g s", job->info.levels,
                plural(job->info.levels, "s"), condense ? " of strong components" : "",
                reported_time(out, "sort"));
    if (run->check || run->output_path != NULL) {
        TRY(make_host_integers(run, job->input.vertices, &job->order));
        TRY(make_host_integers(run, job->input.vertices, &job->levels));
        TRY(coppice_toposort_get_order(job->sort, &job->order));
        TRY(coppice_toposort_get_levels(job->sort, &job->levels));
    }
    TRY(check(run, job));
    if (run->output_path != NULL) {
        report_progress(out, "writing");
        TRY(write_named_rows(run, &job->input, run->output_path, "vertex,level", put_order, job));
        report_time(out, "write");
    }
    return COPPICE_OK;
}

static coppice_status take_steps(command *run, sorting *job)
{
    TRY(load_graph_operand(run, COPPICE_CHECK_WEIGHTS, &job->input));
    TRY(sort(run, job));
    return job->info.cycle_length > 0 ? show_cycle(run, job) : show_order(run, job);
}

static coppice_status execute(command *run)
{
    sorting job = {.options = {.size = sizeof job.options, .condense = condense},
                   .info.size = sizeof job.info};
    coppice_status status = report_status(&run->report, take_steps(run, &job));
    coppice_toposort_free(job.sort);
    free_graph_input(&job.input);
    free(job.order.values);
    free(job.levels.values);
    free(job.cycle.values);
    return status;
}

const subcommand toposort_subcommand = {
    .name = "toposort",
    .operands = "GRAPH",
    .most_operands = 1,
    .purpose = "order a graph's vertices by levels, or show a cycle",
    .details =
        "Sort the vertices so that every arc points forward. Level 0 has no incoming arc; any\n"
        "other vertex is one level above its highest predecessor. -o writes CSV vertex,level,\n"
        "in order. If there is a cycle, one is shown and the exit status is "
        "1.\n\n" GRAPH_OPERAND_HELP,
    .options = options,
    .shared_options = graph_options,
    .reads_tables = true,
    .writes_names = true,
    .execute = execute};
