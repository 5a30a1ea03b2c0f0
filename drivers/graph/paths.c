/* coppice paths: distances and routes, or a negative cycle. */
#include "drivers/files.h"
#include "drivers/graph/results.h"
#include "drivers/operands.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *from, *to, *cutoff;
static bool routes;
static int method;
static coppice_paths_query asked = {.size = sizeof asked};

static const option_spec options[] = {
    {"from", 0, "A,B,...|@FILE", "the sources; default: all vertices", .text = &from},
    {"to", 0, "C,D,...|@FILE", "the targets; default: all vertices", .text = &to},
    {"routes", .help = "add each path's vertices to the CSV", .flag = &routes},
    {"cutoff", 0, "DISTANCE", "a longer path counts as none", .text = &cutoff},
    {"method", 0, "auto|single|groups|floyd", "default: by the graph and the sources",
     .choice = &method},
    {"work-memory", 0, "SIZE", "for the rows in progress, on each GPU or rank; default: 2G",
     .bytes = &asked.work_bytes},
    {0}};

typedef struct searching {
    command *run;
    graph_input input;
    coppice_paths *paths;
    coppice_paths_query query;
    coppice_paths_summary summary;
    coppice_integers cycle;
    const char *activity;
    int64_t checked_pairs; /* these three of the rows that passed --check */
    long double checked_sum, checked_magnitude;
    double checked_max;
} searching;

/* The lists of vertices, and the names that go beside a matrix. */
static coppice_status claim_side_files(command *run)
{
    static char names_path[PATH_MAX];
    claim_input(run, from != NULL && *from == '@' ? from + 1 : NULL);
    claim_input(run, to != NULL && *to == '@' ? to + 1 : NULL);
    const char *path = run->output_path != NULL ? run->output_path : "";
    for (const char *dot = path; (dot = strchr(dot, '.')) != NULL; dot++) {
        if (strcasecmp(dot, ".npy") == 0 || strcasecmp(dot, ".npy.gz") == 0) {
            snprintf(names_path, sizeof names_path, "%.*s.names.csv", (int)(dot - path), path);
            return claim_output(run, names_path);
        }
    }
    return COPPICE_OK;
}

static coppice_status prepare(command *run)
{
    asked.method = (coppice_paths_method)method;
    asked.predecessors = routes;
    asked.has_cutoff = cutoff != NULL;
    char *end = NULL;
    asked.cutoff = cutoff != NULL ? strtod(cutoff, &end) : 0;
    if (cutoff != NULL && (*end != '\0' || !(asked.cutoff >= 0))) {
        return USAGE_ERROR(&run->report, "--cutoff takes a distance of 0 or more, not \"%s\"",
                           cutoff);
    }
    int from_input = is_standard_input(run->operands[0]) +
                     (from != NULL && strcmp(from, "@-") == 0) +
                     (to != NULL && strcmp(to, "@-") == 0);
    if (from_input > 1) {
        return USAGE_ERROR(&run->report,
                           "standard input can give only one of GRAPH, --from and --to");
    }
    TRY(claim_side_files(run));
    if (routes && run->output_path == NULL && !run->json && from != NULL) {
        run->output_path = "-";
        return claim_output(run, run->output_path);
    }
    if (routes && run->output_path == NULL && !run->check) {
        report_warning("--routes adds a column to the file of -o, and there is none", &run->report);
        asked.predecessors = false;
    }
    return COPPICE_OK;
}

static coppice_status read_list(searching *job, const char *option, const char *text,
                                const int64_t **list, int64_t *count)
{
    int64_t *vertices = NULL;
    coppice_status status =
        text != NULL
            ? ON_RANK_ZERO(job->run, coppice_read_vertices(text, job->input.graph, job->input.names,
                                                           &vertices, count))
            : COPPICE_OK;
    *list = vertices;
    return status == COPPICE_OK
               ? status
               : COMMAND_ERROR(&job->run->report, status, "%s: %s", option, coppice_last_message());
}

static coppice_status show_progress(double fraction_done, double seconds_left, void *data)
{
    const searching *job = data;
    report_time_left(&job->run->report, job->activity, fraction_done, seconds_left);
    return COPPICE_OK;
}

static coppice_status check_rows(const coppice_path_rows *rows, void *data)
{
    searching *job = data;
    const coppice_paths_query *query = &job->query;
    TRY(coppice_check_paths(job->input.arcs, query, rows));
    int64_t targets = query->targets != NULL ? query->target_count : job->input.vertices;
    const double *distance = rows->distances;
    for (int64_t row = rows->first; row < rows->first + rows->count; row++) {
        int64_t source = query->sources != NULL ? query->sources[row] : row + 1;
        for (int64_t column = 0; column < targets; column++, distance++) {
            int64_t target = query->targets != NULL ? query->targets[column] : column + 1;
            if (*distance < INFINITY && target != source) {
                job->checked_max =
                    job->checked_pairs++ == 0 ? *distance : fmax(job->checked_max, *distance);
                job->checked_sum += *distance;
                job->checked_magnitude += fabs(*distance);
            }
        }
    }
    return COPPICE_OK;
}

static coppice_status search(searching *job, const char *activity, const char *path,
                             coppice_paths_summary *summary)
{
    job->activity = activity;
    report_progress(&job->run->report, activity);
    return path != NULL ? coppice_paths_write_with(job->paths, &job->query, path, job->input.names,
                                                   &job->run->csv, summary)
                        : coppice_paths_find(job->paths, &job->query, NULL, summary);
}

/* No matrix is kept, so the rows are computed once more; those that pass go to the file. */
static coppice_status check_and_write(command *run, searching *job)
{
    TRY(fetch_arcs(&job->input));
    job->query.receiver = check_rows;
    coppice_status verdict = search(job, "checking", run->output_path, NULL);
    const coppice_paths_summary *summary = &job->summary;
    if (verdict == COPPICE_OK && run->rank == 0 &&
        (summary->pairs != job->checked_pairs || summary->distance_max != job->checked_max ||
         fabsl(summary->distance_sum - job->checked_sum) > 1e-9 * job->checked_magnitude)) {
        verdict = COMMAND_ERROR(&run->report, COPPICE_CHECK_FAILED,
                                "the check failed: the summary is not that of the rows");
    }
    return report_check(run, verdict);
}

/* On rank 0. A source's path to itself is not counted among the pairs. */
static bool asks_for_pairs(const searching *job)
{
    const coppice_paths_query *query = &job->query;
    if (query->sources == NULL || query->targets == NULL) {
        return job->input.vertices > 1;
    }
    bool differ = false;
    for (int64_t k = 0; k < query->source_count; k++) {
        differ |= query->sources[k] != query->targets[0];
    }
    for (int64_t k = 0; k < query->target_count; k++) {
        differ |= query->targets[k] != query->sources[0];
    }
    return differ;
}

static void show_no_path(const searching *job)
{
    report_line(&job->run->report, "distance  no path%s%s",
                cutoff != NULL ? " within the cut-off" : "",
                job->input.is_undirected
                    ? ""
                    : "; arcs lead one way, and --undirected would add their reverses");
}

static void show_summary(const searching *job)
{
    report *out = &job->run->report;
    const coppice_paths_summary *summary = &job->summary;
    static const char *const names[] = {"", "single", "groups", "floyd"};
    static const char *const ways[] = {"", "a search from each source", "groups of sources",
                                       "Floyd-Warshall"};
    report_integer(out, "pairs", summary->pairs);
    report_number(out, "distance_sum", summary->distance_sum);
    report_number(out, "distance_max", summary->distance_max);
    report_text(out, "method", names[summary->method]);
    report_line(out, "result    %" PRId64 " pair%s with a path, by %s in %.3g s", summary->pairs,
                plural(summary->pairs, "s"), ways[summary->method], reported_time(out, "search"));
    if (summary->pairs == 1) {
        report_line(out, "distance  %.15g", summary->distance_max);
    } else if (summary->pairs > 1) {
        report_line(out, "distance  mean %.6g, greatest %.15g, sum %.15g",
                    summary->distance_sum / (double)summary->pairs, summary->distance_max,
                    summary->distance_sum);
    } else if (job->run->rank == 0 && asks_for_pairs(job)) {
        show_no_path(job);
    }
}

static coppice_status show_distances(command *run, searching *job)
{
    for (int64_t round = 1; round <= run->repeat; round++) {
        bool writes = round == run->repeat && !run->check;
        TRY(search(job, "searching", writes ? run->output_path : NULL, &job->summary));
        report_time(&run->report, "search");
    }
    report_main_phase(&run->report, "search");
    show_summary(job);
    return run->check ? check_and_write(run, job) : COPPICE_OK;
}

static coppice_status show_cycle(command *run, searching *job)
{
    report_main_phase(&run->report, "prepare");
    TRY(make_host_integers(run, coppice_paths_cycle_length(job->paths), &job->cycle));
    TRY(coppice_paths_get_cycle(job->paths, &job->cycle));
    if (run->check) {
        report_progress(&run->report, "checking");
        TRY(fetch_arcs(&job->input));
        TRY(report_check(run, run->rank == 0
                                  ? coppice_check_negative_cycle(job->input.arcs, &job->cycle)
                                  : COPPICE_OK));
    }
    if (run->rank == 0) {
        double weight = coppice_paths_cycle_weight(job->paths);
        char kind[64];
        snprintf(kind, sizeof kind, "negative cycle (weight %g)", weight);
        report_number(&run->report, "cycle_weight", weight);
        report_cycle(run, &job->input, kind, &job->cycle);
    }
    return COPPICE_NEGATIVE_CYCLE;
}

static coppice_status take_steps(command *run, searching *job)
{
    TRY(load_graph_operand(run, COPPICE_KEEP_WEIGHTS, &job->input));
    TRY(read_list(job, "--from", from, &job->query.sources, &job->query.source_count));
    TRY(read_list(job, "--to", to, &job->query.targets, &job->query.target_count));
    report_progress(&run->report, "preparing");
    coppice_status status = coppice_paths_create(job->input.graph, &job->paths);
    TRY(status == COPPICE_NEGATIVE_CYCLE ? COPPICE_OK : status);
    report_time(&run->report, "prepare");
    return status == COPPICE_OK ? show_distances(run, job) : show_cycle(run, job);
}

static coppice_status execute(command *run)
{
    searching job = {run, .query = asked, .summary.size = sizeof job.summary};
    job.query.progress = run->report.on_terminal ? show_progress : NULL;
    job.query.data = &job;
    coppice_status status = report_status(&run->report, take_steps(run, &job));
    coppice_paths_free(job.paths);
    free_graph_input(&job.input);
    free((void *)job.query.sources);
    free((void *)job.query.targets);
    free(job.cycle.values);
    return status;
}

const subcommand paths_subcommand = {
    .name = "paths",
    .operands = "GRAPH",
    .most_operands = 1,
    .purpose = "find shortest paths from some or all vertices",
    .details =
        "Find the distance from each source to each target, in bounded memory. -o writes CSV\n"
        "from,to,distance for the pairs that have a path, or for a name that ends in .npy the\n"
        "matrix, with its vertices in a .names.csv beside it. Arcs may be negative; a negative\n"
        "cycle is shown, and the exit status is 1.\n\n" GRAPH_OPERAND_HELP,
    .options = options,
    .shared_options = graph_options,
    .reads_tables = true,
    .writes_names = true,
    .prepare = prepare,
    .execute = execute};
