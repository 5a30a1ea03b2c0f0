#include "bench/graph/subject.h"

#include "bench/host.h"
#include "tests/support/device.h"
#include "tests/support/draw.h"
#include "tests/support/job.h"

#include <stdlib.h>
#include <string.h>

static int compare_seconds(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

timing time_steps(int repeats, timed_step *step, timed_step *undo, void *data)
{
    double *seconds = job_allocate(repeats, sizeof *seconds);
    for (int k = 0; k < repeats; k++) {
        if (k > 0 && undo != NULL) {
            undo(data);
        }
        job_barrier();
        double start = host_seconds();
        step(data);
        seconds[k] = job_max(host_seconds() - start);
    }
    qsort(seconds, repeats, sizeof *seconds, compare_seconds);
    timing found = {seconds[0], (seconds[(repeats - 1) / 2] + seconds[repeats / 2]) / 2};
    free(seconds);
    return found;
}

void require(coppice_status status)
{
    if (status != COPPICE_OK) {
        job_abort("%s", coppice_last_message());
    }
}

typedef enum shape { PATH, RING, TRIANGLES, SHAPES } shape;

/* Each triangle but the first has a fourth arc, into an earlier one. */
static int32_t end_of_arc(shape kind, int64_t n, int64_t arc, int side)
{
    if (kind != TRIANGLES) {
        return (int32_t)((arc + side) % n);
    }
    if (arc < n) {
        return (int32_t)(arc / 3 * 3 + (arc + side) % 3);
    }
    int first = 3 * (int)(arc - n + 1);
    return side == 0 ? first : draw_below(&(dice){(uint64_t)arc}, first);
}

/* This rank's share of "[shuffled-]SHAPE:N". */
static coppice_sparse shape_share(const char *spec)
{
    static const char prefix[] = "shuffled-";
    static const char *const shapes[] = {"path:", "ring:", "triangles:"};
    bool is_shuffled = strncmp(spec, prefix, strlen(prefix)) == 0;
    const char *name = spec + (is_shuffled ? strlen(prefix) : 0);
    shape kind = PATH;
    while (kind < SHAPES && strncmp(name, shapes[kind], strlen(shapes[kind])) != 0) {
        kind++;
    }
    char *end = NULL;
    int64_t count = kind < SHAPES ? strtoll(name + strlen(shapes[kind]), &end, 10) : 0;
    if (count < 1 || count >= INT32_MAX / 3 || *end != '\0') {
        job_abort("%s is not a graph; --help lists them", spec);
    }
    int64_t n = kind == TRIANGLES ? 3 * count : count;
    int64_t arcs = kind == TRIANGLES ? n + count - 1 : n - (kind == PATH);
    int *names = is_shuffled ? draw_permutation(&(dice){1}, (int)n) : NULL;
    int64_t first = job_first_row(arcs, job_rank());
    count = job_first_row(arcs, job_rank() + 1) - first;
    int32_t *ends[2];
    for (int side = 0; side < 2; side++) {
        ends[side] = job_allocate(count, sizeof(int32_t));
        for (int64_t k = 0; k < count; k++) {
            int32_t vertex = end_of_arc(kind, n, first + k, side);
            ends[side][k] = 1 + (is_shuffled ? names[vertex] : vertex);
        }
    }
    free(names);
    return (coppice_sparse){.size = sizeof(coppice_sparse),
                            .rows = n,
                            .columns = n,
                            .entries = count,
                            .row_index = ends[0],
                            .column_index = ends[1],
                            .index_base = 1};
}

static void create_step(void *data)
{
    subject *graph = data;
    require(coppice_graph_create(graph->context, &graph->input, &graph->graph));
}

static void generate_step(void *data)
{
    subject *graph = data;
    coppice_generator_options options = {sizeof options, 1, graph->chosen->undirected};
    require(coppice_graph_generate(graph->context, graph->spec, &options, &graph->graph));
}

static void free_step(void *data)
{
    coppice_graph_free(((subject *)data)->graph);
}

static void build_from(subject *graph, const coppice_sparse *host)
{
    coppice_sparse *input = &graph->input;
    *input = *host;
    input->storage = graph->chosen->undirected ? COPPICE_EITHER_TRIANGLE : COPPICE_GENERAL;
    bool on_device = graph->chosen->use_gpu && !job_is_launched() && host->entries > 0;
    if (on_device) {
        input->memory = COPPICE_DEVICE;
        input->row_index = device_copy_of(host->row_index, host->entries * sizeof(int32_t));
        input->column_index = device_copy_of(host->column_index, host->entries * sizeof(int32_t));
        input->values = host->values != NULL
                            ? device_copy_of(host->values, host->entries * sizeof(double))
                            : NULL;
    }
    graph->origin = on_device ? "device arrays" : "host arrays";
    graph->build = time_steps(graph->chosen->repeats, create_step, free_step, graph);
    if (on_device) {
        device_free((void *)input->row_index);
        device_free((void *)input->column_index);
        device_free((void *)input->values);
    }
}

/* The fraction depends only on the arc, so the graph is the same on any number of ranks. */
static void make_weights_real(const coppice_sparse *arcs)
{
    const int32_t *tails = arcs->row_index;
    const int32_t *heads = arcs->column_index;
    double *weights = (double *)arcs->values;
    for (int64_t k = 0; weights != NULL && k < arcs->entries; k++) {
        weights[k] -= draw_between(&(dice){(uint64_t)tails[k] << 32 | (uint32_t)heads[k]}, 0, 1);
    }
}

void build_subject(subject *graph)
{
    if (!coppice_is_graph_spec(graph->spec)) {
        coppice_sparse share = shape_share(graph->spec);
        build_from(graph, &share);
        free((void *)share.row_index);
        free((void *)share.column_index);
    } else if (graph->chosen->from_arrays) {
        coppice_sparse *share = NULL;
        require(coppice_generate_matrix(graph->spec, job_rank(), job_ranks(), &share));
        if (graph->chosen->real_weights) {
            make_weights_real(share);
        }
        build_from(graph, share);
        coppice_sparse_free(share);
    } else {
        graph->origin = "its spec";
        graph->build = time_steps(graph->chosen->repeats, generate_step, free_step, graph);
    }
}

plain_graph plain_graph_of(const coppice_sparse *arcs)
{
    enum { AHEAD = 32 };
    if (arcs->entries > UINT32_MAX) {
        job_abort("the serial algorithms take under 2^32 arcs");
    }
    const int32_t *tails = arcs->row_index;
    const int32_t *heads = arcs->column_index;
    plain_graph graph = {(int32_t)arcs->rows, job_allocate(arcs->rows + 2, sizeof(uint32_t)),
                         job_allocate(arcs->entries, sizeof(int32_t)), .arcs = arcs};
    /* Vertices count from 1 here, so the cursor of each ends as the offset of the next. */
    uint32_t *next = graph.offsets;
    for (int64_t k = 0; k < arcs->entries; k++) {
        next[tails[k] + 1]++;
    }
    for (int64_t v = 1; v <= arcs->rows; v++) {
        next[v] += next[v - 1];
    }
    for (int64_t k = 0; k < arcs->entries; k++) {
        if (k + AHEAD < arcs->entries) {
            __builtin_prefetch(&next[tails[k + AHEAD]]);
            __builtin_prefetch(&graph.heads[next[tails[k + AHEAD / 2]]], 1);
        }
        graph.heads[next[tails[k]]++] = heads[k] - 1;
    }
    return graph;
}

void free_plain_graph(plain_graph *graph)
{
    free(graph->offsets);
    free(graph->heads);
}
