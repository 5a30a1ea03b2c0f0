/* The benchmark of shortest paths, against Dijkstra's algorithm with a four-way heap. It is a
 * program of its own, as its results need room beforehand and its serial times are scaled from a
 * sample. */
#include "bench/graph/subject.h"
#include "bench/host.h"
#include "tests/support/device.h"
#include "tests/support/job.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: bench/paths [OPTION]... [SOURCES/GRAPH]...\n"
    "Time shortest paths on a resident graph with both directions of each arc, and compare rows\n"
    "with Dijkstra's algorithm. The distances go to an array on the GPU, or to the ranks' shares "
    "of\n"
    "one on the host. It also runs under mpirun. A GRAPH is as for bench/graphs. The SOURCES:\n"
    "\n"
    "  N             that many, evenly spaced, from the first that has an arc\n"
    "  all           all pairs\n"
    "  summary       all pairs, without an array and so without a check\n"
    "\n"
    "  --cpu         use no GPU\n"
    "  --real        take a random fraction off each weight\n"
    "  --method M    single, groups or floyd\n"
    "  --repeat N    runs (5)\n"
    "  --serial N    sources for Dijkstra's algorithm, whose time is scaled to all (32); 0 for "
    "none\n";

static const char *const usual_problems[] = {
    "1/rmat:22",   "1/grid:2048",        "all/rmat:14", "all/grid:128",
    "all/rmat:15", "all/random:13:4096", NULL};
static const char *const methods[] = {"auto", "single", "groups", "floyd"};

typedef struct path_settings {
    graph_settings graph;
    coppice_paths_method method;
    int repeats;
    int serial_sources;
} path_settings;

static coppice_paths_method method_named(const char *name)
{
    for (int method = 0; method <= COPPICE_PATHS_FLOYD_WARSHALL; method++) {
        if (strcmp(name, methods[method]) == 0) {
            return (coppice_paths_method)method;
        }
    }
    job_abort("%s is no method; --help lists them", name);
}

static path_settings parse_options(int argc, char **argv)
{
    static const struct option options[] = {{"cpu", no_argument, NULL, 'c'},
                                            {"real", no_argument, NULL, 'r'},
                                            {"method", required_argument, NULL, 'm'},
                                            {"repeat", required_argument, NULL, 'n'},
                                            {"serial", required_argument, NULL, 's'},
                                            {"help", no_argument, NULL, 'h'},
                                            {NULL, 0, NULL, 0}};
    path_settings chosen = {
        {.use_gpu = true, .undirected = true, .repeats = 1}, .repeats = 5, .serial_sources = 32};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        chosen.graph.use_gpu &= option != 'c';
        chosen.graph.from_arrays = chosen.graph.real_weights |= option == 'r';
        chosen.method = option == 'm' ? method_named(optarg) : chosen.method;
        if (option == 'n' || option == 's') {
            *(option == 'n' ? &chosen.repeats : &chosen.serial_sources) =
                (int)strtol(optarg, NULL, 10);
        }
        if (option == 'h') {
            fputs(job_rank() == 0 ? usage : "", stdout);
            job_end();
            exit(EXIT_SUCCESS);
        }
        if (option == '?' || chosen.repeats < 1 || chosen.serial_sources < 0) {
            job_abort("--help lists the options");
        }
    }
    chosen.graph.use_gpu = chosen.graph.use_gpu && job_max(device_is_present()) > 0;
    return chosen;
}

typedef struct heap {
    double *keys;
    int32_t *vertices;
    int64_t count;
} heap;

static void sift_up(heap *queue, int64_t at, double key, int32_t vertex)
{
    for (; at > 0 && key < queue->keys[(at - 1) / 4]; at = (at - 1) / 4) {
        queue->keys[at] = queue->keys[(at - 1) / 4];
        queue->vertices[at] = queue->vertices[(at - 1) / 4];
    }
    queue->keys[at] = key;
    queue->vertices[at] = vertex;
}

/* The hole sinks to a leaf, which takes no unpredictable branch; the last entry then rises. */
static void remove_least(heap *queue)
{
    const double *keys = queue->keys;
    int64_t last = --queue->count;
    int64_t at = 0;
    for (int64_t first = 1; first + 4 <= last; first = 4 * at + 1) {
        int64_t left = first + (keys[first + 1] < keys[first]);
        int64_t right = first + 2 + (keys[first + 3] < keys[first + 2]);
        int64_t child = keys[right] < keys[left] ? right : left;
        queue->keys[at] = keys[child];
        queue->vertices[at] = queue->vertices[child];
        at = child;
    }
    int64_t least = last;
    for (int64_t child = 4 * at + 1; child < last; child++) {
        least = keys[child] < keys[least] ? child : least;
    }
    if (least != last) {
        queue->keys[at] = keys[least];
        queue->vertices[at] = queue->vertices[least];
        at = least;
    }
    sift_up(queue, at, keys[last], queue->vertices[last]);
}

static void dijkstra(const plain_graph *graph, const double *weights, int32_t source, heap *queue,
                     double *distances)
{
    for (int32_t v = 0; v < graph->vertices; v++) {
        distances[v] = v == source ? 0 : INFINITY;
    }
    for (sift_up(queue, queue->count++, 0, source); queue->count > 0;) {
        double key = queue->keys[0];
        int32_t tail = queue->vertices[0];
        remove_least(queue);
        uint32_t end = key == distances[tail] ? graph->offsets[tail + 1] : 0;
        for (uint32_t arc = graph->offsets[tail]; arc < end; arc++) {
            int32_t head = graph->heads[arc];
            if (key + weights[arc] < distances[head]) {
                distances[head] = key + weights[arc];
                sift_up(queue, queue->count++, distances[head], head);
            }
        }
    }
}

static double *weights_of(const plain_graph *graph)
{
    const coppice_sparse *arcs = graph->arcs;
    double *weights = job_allocate(arcs->entries, sizeof *weights);
    uint32_t *placed = job_allocate(graph->vertices, sizeof *placed);
    for (int64_t k = 0; k < arcs->entries; k++) {
        int32_t tail = ((const int32_t *)arcs->row_index)[k] - 1;
        weights[graph->offsets[tail] + placed[tail]++] = arcs->values != NULL ? arcs->values[k] : 1;
    }
    free(placed);
    return weights;
}

typedef struct trial {
    subject graph;
    int64_t vertices;
    int64_t sources;
    bool has_matrix;
    coppice_paths_query query;
    coppice_path_rows matrix; /* this rank's share */
    coppice_paths_summary summary;
    double serial_seconds;
    const char *verdict;
} trial;

static void solve_step(void *data)
{
    trial *run = data;
    coppice_paths *paths = NULL;
    require(coppice_paths_create(run->graph.graph, &paths));
    require(coppice_paths_find(paths, &run->query, &run->matrix, &run->summary));
    coppice_paths_free(paths);
}

/* A skewed graph has many vertices without arcs, from which there is nothing to do. */
static void choose_sources(trial *run)
{
    int64_t *sources = job_allocate(run->sources, sizeof *sources);
    coppice_paths_query probe = {sizeof probe, sources, .source_count = 1};
    coppice_paths *paths = NULL;
    require(coppice_paths_create(run->graph.graph, &paths));
    while (run->summary.pairs < run->vertices / 4 && sources[0] < 100 &&
           sources[0] < run->vertices) {
        sources[0]++;
        require(coppice_paths_find(paths, &probe, NULL, &run->summary));
    }
    coppice_paths_free(paths);
    for (int64_t k = 1; k < run->sources; k++) {
        sources[k] = 1 + (sources[0] - 1 + k * run->vertices / run->sources) % run->vertices;
    }
    run->query.sources = sources;
    run->query.source_count = run->sources;
}

static void make_matrix(trial *run, bool on_device)
{
    int64_t first = job_first_row(run->sources, job_rank());
    int64_t count = job_first_row(run->sources, job_rank() + 1) - first;
    size_t bytes = (size_t)(count * run->vertices) * sizeof(double);
    run->matrix = (coppice_path_rows){sizeof run->matrix, first, count,
                                      on_device ? device_allocate(bytes) : job_allocate(bytes, 1),
                                      .memory = on_device ? COPPICE_DEVICE : COPPICE_HOST};
}

/* Collective. */
static double *fetch_row(const trial *run, int64_t row)
{
    bool is_mine = row >= run->matrix.first && row < run->matrix.first + run->matrix.count;
    size_t bytes = is_mine ? (size_t)run->vertices * sizeof(double) : 0;
    const double *start =
        run->matrix.distances + (is_mine ? row - run->matrix.first : 0) * run->vertices;
    if (run->matrix.memory == COPPICE_HOST) {
        return job_gather(start, bytes, &bytes);
    }
    double *copy = job_allocate(bytes, 1);
    device_read(copy, start, bytes);
    return copy;
}

static void compare_with_serial(trial *run, int64_t sampled)
{
    coppice_sparse *arcs = NULL;
    require(coppice_graph_get_arcs(run->graph.graph, &arcs));
    plain_graph plain = arcs != NULL ? plain_graph_of(arcs) : (plain_graph){0};
    double *weights = arcs != NULL ? weights_of(&plain) : NULL;
    int64_t room = arcs != NULL ? arcs->entries + 1 : 0;
    heap queue = {job_allocate(room, sizeof(double)), job_allocate(room, sizeof(int32_t)), 0};
    double *distances = job_allocate(run->vertices, sizeof *distances);
    double tolerance = run->summary.method == COPPICE_PATHS_FLOYD_WARSHALL ? 1e-14 : 0;
    bool is_wrong = false;
    for (int64_t k = 0; k < sampled; k++) {
        int64_t row = (k * run->sources + k * k % run->sources) / sampled % run->sources;
        double *ours = run->has_matrix ? fetch_row(run, row) : NULL;
        if (arcs != NULL) {
            int64_t source = run->query.sources != NULL ? run->query.sources[row] - 1 : row;
            double start = host_seconds();
            dijkstra(&plain, weights, (int32_t)source, &queue, distances);
            run->serial_seconds +=
                (host_seconds() - start) * (double)run->sources / (double)sampled;
        }
        for (int32_t v = 0; v < plain.vertices && ours != NULL; v++) {
            is_wrong |= ours[v] != distances[v] && !(fabs(ours[v] / distances[v] - 1) <= tolerance);
        }
        free(ours);
    }
    run->verdict = job_max(is_wrong) > 0 ? "WRONG" : run->has_matrix ? "same" : "none";
    free(distances);
    free(queue.keys);
    free(queue.vertices);
    free(weights);
    free_plain_graph(&plain);
    coppice_sparse_free(arcs);
}

static bool run_problem(coppice_context *context, const path_settings *chosen, const char *name)
{
    const char *slash = strchr(name, '/');
    int64_t listed = strtoll(name, NULL, 10);
    bool is_summary = strncmp(name, "summary/", strlen("summary/")) == 0;
    if (slash == NULL ||
        (listed < 1 && !is_summary && strncmp(name, "all/", strlen("all/")) != 0)) {
        job_abort("%s is no problem; --help lists them", name);
    }
    trial run = {{&chosen->graph, context, .spec = slash + 1},
                 .has_matrix = !is_summary,
                 .query = {sizeof run.query, .method = chosen->method},
                 .matrix.size = sizeof run.matrix,
                 .summary.size = sizeof run.summary,
                 .verdict = "none"};
    build_subject(&run.graph);
    run.vertices = coppice_graph_vertices(run.graph.graph);
    run.sources = listed > 0 ? listed : run.vertices;
    if (listed > 0) {
        choose_sources(&run);
    }
    if (run.has_matrix) {
        make_matrix(&run, chosen->graph.use_gpu && !job_is_launched());
    }
    host_forget_peak();
    timing ours = time_steps(chosen->repeats, solve_step, NULL, &run);
    double peak_bytes = job_max(host_peak_bytes());
    if (chosen->serial_sources > 0) {
        compare_with_serial(&run, run.sources < chosen->serial_sources ? run.sources
                                                                       : chosen->serial_sources);
    }
    if (job_rank() == 0) {
        printf("| %s | %lld | %s | %.15g | %.0f | %.2f (%.2f) | %.0f | %.1f | %s |\n", name,
               (long long)coppice_graph_arcs(run.graph.graph), methods[run.summary.method],
               run.summary.distance_sum, peak_bytes / 1e6, 1e3 * ours.best, 1e3 * ours.median,
               1e3 * run.serial_seconds, run.serial_seconds / ours.best, run.verdict);
        fflush(stdout);
    }
    (run.matrix.memory == COPPICE_DEVICE ? device_free : free)(run.matrix.distances);
    free((void *)run.query.sources);
    coppice_graph_free(run.graph.graph);
    return strcmp(run.verdict, "WRONG") != 0;
}

int main(int argc, char **argv)
{
    job_start();
    path_settings chosen = parse_options(argc, argv);
    if (!chosen.graph.use_gpu) {
        unsetenv("STARPU_NCUDA"); /* it would override the option */
    }
    coppice_context *context = NULL;
    require(job_create_context(
        &(coppice_context_options){sizeof(coppice_context_options),
                                   .gpus = chosen.graph.use_gpu ? 0 : COPPICE_NONE},
        &context));
    coppice_rank_info total = job_total_info(context);
    if (job_rank() == 0) {
        printf("%s; ranks %d, CPU workers %d, GPUs %d %s. Milliseconds, best (median) of %d.\n\n"
               "| Problem | Arcs | Method | Sum | Host peak of a rank, MB | Coppice | Dijkstra "
               "| Speed-up | Check |\n|---|--:|---|--:|--:|--:|--:|--:|---|\n",
               host_processor(), job_ranks(), total.cpu_workers, total.gpus, total.gpu_name,
               chosen.repeats);
    }
    bool correct = true;
    const char *const *names = optind < argc ? (const char *const *)argv + optind : usual_problems;
    for (; *names != NULL; names++) {
        correct &= run_problem(context, &chosen, *names);
    }
    coppice_context_free(context);
    job_end();
    return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
