/* How fast graph files are read.
 *
 *   bench/reading formats FOLDER [SPEC]     write an undirected graph in each format, plain and
 *                                           gzipped, and time coppice_read_graph on it
 *   bench/reading names EDGES VERTICES      print a CSV of uniform edges between text names, for
 *                                           timing the command */
#include "bench/host.h"
#include "tests/support/draw.h"
#include "tests/support/job.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { TRIALS = 3 };

static void require(coppice_status status)
{
    if (status != COPPICE_OK) {
        job_abort("%s", coppice_last_message());
    }
}

static double best_read(coppice_context *context, const char *path)
{
    double best = INFINITY;
    for (int trial = 0; trial < TRIALS; trial++) {
        coppice_sparse *arcs = NULL;
        coppice_names *names = NULL;
        job_barrier();
        double start = host_seconds();
        require(coppice_read_graph(context, path, NULL, &arcs, &names, NULL));
        best = fmin(best, job_max(host_seconds() - start));
        coppice_sparse_free(arcs);
        coppice_names_free(names);
    }
    return best;
}

/* A file that is there already is kept, so that other layouts can be timed on it. */
static double time_file(coppice_context *context, const char *path, const coppice_sparse *arcs,
                        double *megabytes)
{
    struct stat file = {0};
    if (job_rank() == 0 && stat(path, &file) != 0) {
        require(coppice_write_graph(path, COPPICE_ANY_GRAPH_FORMAT, arcs, NULL));
        stat(path, &file);
    }
    *megabytes = (double)file.st_size / 1e6;
    return best_read(context, path);
}

static void time_formats(const char *folder, const char *spec)
{
    static const char *const endings[] = {"txt", "csv", "tsv", "gr", "graph", "mtx", "tsort"};
    coppice_context *context = NULL;
    coppice_graph *graph = NULL;
    coppice_sparse *arcs = NULL;
    coppice_generator_options options = {.size = sizeof options, .undirected = 1};
    require(job_create_context(NULL, &context));
    require(coppice_graph_generate(context, spec, &options, &graph));
    require(coppice_graph_get_arcs(graph, &arcs));
    coppice_rank_info layout = job_total_info(context);
    if (job_rank() == 0) {
        printf("%s, %d ranks, %d CPU workers: %s, %lld arcs\n%-8s%8s%12s%14s\n", host_processor(),
               job_ranks(), layout.cpu_workers, spec, (long long)arcs->entries, "format", "MB",
               "plain MB/s", "gzipped MB/s");
    }
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        double megabytes[2];
        double seconds[2];
        for (int gzipped = 0; gzipped < 2; gzipped++) {
            char path[4096];
            snprintf(path, sizeof path, "%s/%s.%s%s", folder, spec, endings[i],
                     gzipped ? ".gz" : "");
            seconds[gzipped] = time_file(context, path, arcs, &megabytes[gzipped]);
        }
        if (job_rank() == 0) {
            printf("%-8s%8.0f%12.0f%14.0f\n", endings[i], megabytes[0], megabytes[0] / seconds[0],
                   megabytes[0] / seconds[1]);
            fflush(stdout);
        }
    }
    coppice_sparse_free(arcs);
    coppice_graph_free(graph);
    coppice_context_free(context);
}

/* Twelve bytes: too long to be compared as one word. */
static char *put_name(char *row, uint32_t vertex)
{
    uint32_t scrambled = vertex * UINT32_C(2654435761);
    row = stpcpy(row, "user");
    for (int shift = 28; shift >= 0; shift -= 4) {
        *row++ = "0123456789abcdef"[scrambled >> shift & 15];
    }
    *row++ = ',';
    return row;
}

static void print_named_edges(long long edges, int vertices)
{
    static char buffer[1 << 20];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    dice random = {1};
    puts("from,to,weight");
    for (long long k = 0; k < edges; k++) {
        char row[32];
        char *end = put_name(row, (uint32_t)draw_below(&random, vertices));
        end = put_name(end, (uint32_t)draw_below(&random, vertices));
        *end++ = (char)('1' + draw_below(&random, 9));
        *end++ = '\n';
        fwrite(row, 1, (size_t)(end - row), stdout);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        job_abort("cannot write standard output");
    }
}

int main(int argc, char **argv)
{
    job_start();
    int vertices = argc == 4 ? (int)strtol(argv[3], NULL, 10) : 0;
    if (vertices > 0 && strcmp(argv[1], "names") == 0) {
        print_named_edges(strtoll(argv[2], NULL, 10), vertices);
    } else if ((argc == 3 || argc == 4) && strcmp(argv[1], "formats") == 0) {
        time_formats(argv[2], argc == 4 ? argv[3] : "random:19:4");
    } else {
        job_abort("usage: reading formats FOLDER [SPEC], or reading names EDGES VERTICES");
    }
    job_end();
    return EXIT_SUCCESS;
}
