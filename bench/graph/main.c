/* The benchmark of graphs. Each row of its table is flushed, as a run may be cut off. */
#include "bench/graph/contest.h"
#include "bench/host.h"
#include "tests/support/device.h"
#include "tests/support/job.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const contest *const contests[] = {&strong_contest, &weak_contest, &toposort_contest,
                                          &forest_contest, NULL};

static const char usage[] =
    "Usage: bench/graphs [OPTION]... [[ALGORITHM/]GRAPH]...\n"
    "Build each graph, run the algorithm on it while it is resident, check the answer against\n"
    "the serial algorithm's, and print a Markdown table. It also runs under mpirun.\n"
    "\n"
    "A GRAPH is a generator spec, or path:N, ring:N or triangles:N, each also after\n"
    "\"shuffled-\". Each triangle has an arc into an earlier one. Without an ALGORITHM the graph\n"
    "is only built. The algorithms:\n"
    "\n"
    "  scc, weak     strong and weak components\n"
    "  toposort      topological sort\n"
    "  mst           minimum spanning forest\n"
    "\n"
    "  --cpu         use no GPU\n"
    "  --arrays      build from edge arrays, which lie on the GPU unless under mpirun\n"
    "  --undirected  add the reverse of each arc\n"
    "  --real        take a random fraction off each weight of a generator; implies --arrays\n"
    "  --repeat N    builds and runs of each graph (5). The serial algorithm runs as often,\n"
    "                or for two seconds\n"
    "  --no-serial   leave out the serial algorithm, and with it the check\n";

static const char *const usual_problems[] = {"scc/rmat:22",
                                             "scc/random:22",
                                             "scc/grid:2048",
                                             "scc/ssca2:22",
                                             "scc/shuffled-triangles:2000000",
                                             "toposort/dag:22",
                                             "toposort/feeder:4000000",
                                             "scc/path:1000000",
                                             "scc/ring:1000000",
                                             "toposort/path:1000000",
                                             "toposort/ring:1000000",
                                             NULL};

static const double SERIAL_SECONDS = 2;

static graph_settings parse_options(int argc, char **argv)
{
    static const struct option options[] = {
        {"cpu", no_argument, NULL, 'c'},          {"arrays", no_argument, NULL, 'a'},
        {"undirected", no_argument, NULL, 'u'},   {"real", no_argument, NULL, 'r'},
        {"repeat", required_argument, NULL, 'n'}, {"no-serial", no_argument, NULL, 's'},
        {"help", no_argument, NULL, 'h'},         {NULL, 0, NULL, 0}};
    graph_settings chosen = {.use_gpu = true, .runs_serial = true, .repeats = 5};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        chosen.use_gpu &= option != 'c';
        chosen.from_arrays |= option == 'a' || option == 'r';
        chosen.real_weights |= option == 'r';
        chosen.undirected |= option == 'u';
        chosen.runs_serial &= option != 's';
        chosen.repeats = option == 'n' ? (int)strtol(optarg, NULL, 10) : chosen.repeats;
        if (option == 'h') {
            fputs(job_rank() == 0 ? usage : "", stdout);
            job_end();
            exit(EXIT_SUCCESS);
        }
        if (option == '?' || chosen.repeats < 1) {
            job_abort("--help lists the options");
        }
    }
    chosen.use_gpu = chosen.use_gpu && job_max(device_is_present()) > 0;
    return chosen;
}

coppice_integers host_integers(int64_t count)
{
    return (coppice_integers){.size = sizeof(coppice_integers),
                              .count = count,
                              .values = job_allocate(count, sizeof(int32_t))};
}

typedef struct row {
    subject graph;
    const contest *problem; /* NULL if the graph is only built */
    void *result;
    timing ours;
    double peak_bytes; /* of the fullest rank, before any check */
    double serial_seconds;
    bool is_wrong;
} row;

static void solve_step(void *data)
{
    row *run = data;
    run->result = run->problem->solve(run->graph.graph);
}

static void release_step(void *data)
{
    const row *run = data;
    run->problem->release(run->result);
}

static void *solve_serially(row *run, const plain_graph *graph)
{
    void *answer = NULL;
    double spent = 0;
    for (int k = 0; k < run->graph.chosen->repeats && spent < SERIAL_SECONDS; k++) {
        free(answer);
        double start = host_seconds();
        answer = run->problem->solve_serially(graph);
        double seconds = host_seconds() - start;
        run->serial_seconds =
            k == 0 || seconds < run->serial_seconds ? seconds : run->serial_seconds;
        spent += seconds;
    }
    return answer;
}

static void compare_with_serial(row *run)
{
    coppice_sparse *arcs = NULL;
    require(coppice_graph_get_arcs(run->graph.graph, &arcs));
    plain_graph plain = arcs != NULL ? plain_graph_of(arcs) : (plain_graph){0};
    plain.has_reverses = run->graph.chosen->undirected;
    void *answer = arcs != NULL ? solve_serially(run, &plain) : NULL;
    bool agrees = run->problem->agrees(run->result, &plain, answer);
    run->is_wrong = job_max(arcs != NULL && !agrees) > 0;
    free(answer);
    free_plain_graph(&plain);
    coppice_sparse_free(arcs);
}

static void print_header(const coppice_rank_info *total, const graph_settings *chosen,
                         double idle_bytes)
{
    printf("%s; ranks %d, CPU workers %d, GPUs %d%s%s; %s. Milliseconds, best (median) of "
           "%d. A rank holds %.0f MB before any graph.\n\n",
           host_processor(), job_ranks(), total->cpu_workers, total->gpus,
           total->gpus > 0 ? ", " : "", total->gpu_name, total->scheduler, chosen->repeats,
           idle_bytes / 1e6);
    puts(
        "| Problem | Vertices | Arcs | Built from | Build | Bytes an arc | Host peak of a rank, MB "
        "| Coppice | Serial | Speed-up | Check |\n|---|--:|--:|---|--:|--:|--:|--:|--:|--:|---|");
}

static void print_row(const char *name, const row *run)
{
    const coppice_graph *graph = run->graph.graph;
    long long arcs = coppice_graph_arcs(graph);
    printf("| %s | %lld | %lld | %s | %.1f (%.1f) | %.1f | %.0f |", name,
           (long long)coppice_graph_vertices(graph), arcs, run->graph.origin,
           1e3 * run->graph.build.best, 1e3 * run->graph.build.median,
           (double)coppice_graph_bytes(graph) / (double)(arcs > 0 ? arcs : 1),
           run->peak_bytes / 1e6);
    if (run->problem == NULL) {
        puts(" | | | |");
    } else {
        printf(" %.2f (%.2f) |", 1e3 * run->ours.best, 1e3 * run->ours.median);
        if (run->graph.chosen->runs_serial) {
            printf(" %s %.2f | %.2f | %s |\n", run->problem->serial_name, 1e3 * run->serial_seconds,
                   run->serial_seconds / run->ours.best, run->is_wrong ? "WRONG" : "same");
        } else {
            puts(" | | none |");
        }
    }
    fflush(stdout);
}

static const contest *contest_named(const char *name, size_t length)
{
    for (const contest *const *known = contests; *known != NULL; known++) {
        if (strlen((*known)->name) == length && strncmp((*known)->name, name, length) == 0) {
            return *known;
        }
    }
    job_abort("%s names no algorithm; --help lists them", name);
}

static bool run_problem(coppice_context *context, const graph_settings *chosen, const char *name)
{
    const char *slash = strchr(name, '/');
    row run = {.graph = {chosen, context, .spec = slash != NULL ? slash + 1 : name},
               .problem = slash != NULL ? contest_named(name, (size_t)(slash - name)) : NULL};
    host_forget_peak();
    build_subject(&run.graph);
    if (run.problem != NULL) {
        run.ours = time_steps(chosen->repeats, solve_step, release_step, &run);
    }
    run.peak_bytes = job_max(host_peak_bytes());
    if (run.problem != NULL) {
        if (chosen->runs_serial) {
            compare_with_serial(&run);
        }
        release_step(&run);
    }
    if (job_rank() == 0) {
        print_row(name, &run);
    }
    coppice_graph_free(run.graph.graph);
    return !run.is_wrong;
}

int main(int argc, char **argv)
{
    job_start();
    graph_settings chosen = parse_options(argc, argv);
    if (!chosen.use_gpu) {
        unsetenv("STARPU_NCUDA"); /* it would override the option */
    }
    coppice_context_options options = {.size = sizeof options,
                                       .gpus = chosen.use_gpu ? 0 : COPPICE_NONE};
    coppice_context *context = NULL;
    require(job_create_context(&options, &context));
    coppice_rank_info total = job_total_info(context);
    double idle_bytes = job_max(host_peak_bytes());
    if (job_rank() == 0) {
        print_header(&total, &chosen, idle_bytes);
    }
    bool correct = true;
    for (const char *const *name = optind < argc ? (const char *const *)argv + optind
                                                 : usual_problems;
         *name != NULL; name++) {
        correct &= run_problem(context, &chosen, *name);
    }
    coppice_context_free(context);
    job_end();
    return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
