/* Spanning forests, against Kruskal's algorithm with a radix sort and a prefetching union-find. */
#include "bench/graph/contest.h"

#include "tests/support/job.h"

#include <stdlib.h>
#include <string.h>

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, AHEAD = 16 };

typedef struct edge {
    double weight;
    int32_t ends[2];
} edge;

typedef struct edge_set {
    int64_t count;
    edge edges[];
} edge_set;

static edge edge_at(const coppice_sparse *arcs, int64_t k)
{
    return (edge){
        arcs->values != NULL ? arcs->values[k] : 1,
        {((const int32_t *)arcs->row_index)[k] - 1, ((const int32_t *)arcs->column_index)[k] - 1}};
}

/* The weights are not negative, so their bits order as they do. */
static uint64_t key_of(edge given, bool is_integer)
{
    uint64_t bits;
    memcpy(&bits, &given.weight, sizeof bits);
    return is_integer ? (uint32_t)given.weight : bits;
}

/* One stable pass, from `before` or else from the arcs. */
static void sort_by_digit(const plain_graph *graph, const edge *before, edge *after, int64_t count,
                          bool are_integers, int shift)
{
    int64_t next[DIGITS + 1] = {0};
    for (int places = 0; places < 2; places++) {
        for (int64_t k = 0; k < count; k++) {
            edge item = before != NULL ? before[k] : edge_at(graph->arcs, k << graph->has_reverses);
            uint64_t digit = (key_of(item, are_integers) >> shift) % DIGITS;
            if (places) {
                after[next[digit]++] = item;
            } else {
                next[digit + 1]++;
            }
        }
        for (int digit = 1; digit < DIGITS && !places; digit++) {
            next[digit] += next[digit - 1];
        }
    }
}

/* Small integers take one pass. */
static edge *sorted_edges(const plain_graph *graph, int64_t count)
{
    bool are_small = true;
    for (int64_t k = 0; k < count && are_small; k++) {
        double weight = edge_at(graph->arcs, k << graph->has_reverses).weight;
        are_small = weight < DIGITS && weight == (int)weight;
    }
    edge *sorted = NULL;
    edge *spare = NULL;
    for (int shift = 0; shift < (are_small ? 1 : 64); shift += DIGIT_BITS) {
        edge *after = spare != NULL ? spare : job_allocate(count, sizeof *after);
        sort_by_digit(graph, sorted, after, count, are_small, shift);
        spare = sorted;
        sorted = after;
    }
    free(spare);
    return sorted;
}

/* It sees each edge once, even if the graph has reverses; no subject has loops. */
static void *kruskal(const plain_graph *graph)
{
    int64_t count = graph->arcs->entries >> graph->has_reverses;
    edge *sorted = sorted_edges(graph, count);
    int32_t *parents = job_allocate(graph->vertices, sizeof *parents);
    for (int32_t v = 0; v < graph->vertices; v++) {
        parents[v] = v;
    }
    edge_set *forest = job_allocate(1, sizeof *forest + graph->vertices * sizeof(edge));
    for (int64_t k = 0; k < count && forest->count + 1 < graph->vertices; k++) {
        if (k + AHEAD < count) {
            __builtin_prefetch(&parents[sorted[k + AHEAD].ends[0]]);
            __builtin_prefetch(&parents[sorted[k + AHEAD].ends[1]]);
        }
        int32_t a = root_of(parents, sorted[k].ends[0]);
        int32_t b = root_of(parents, sorted[k].ends[1]);
        if (a != b) {
            parents[a > b ? a : b] = a > b ? b : a;
            forest->edges[forest->count++] = sorted[k];
        }
    }
    free(parents);
    free(sorted);
    return forest;
}

static void *find(coppice_graph *graph)
{
    coppice_forest *forest = NULL;
    require(coppice_forest_find(graph, &forest));
    return forest;
}

static void release(void *result)
{
    coppice_forest_free(result);
}

static int compare_ends(const void *a, const void *b)
{
    return memcmp(((const edge *)a)->ends, ((const edge *)b)->ends, sizeof(int32_t[2]));
}

static bool are_same(const edge_set *expected, const plain_graph *graph,
                     const coppice_integers *entries, double weight)
{
    int64_t count = entries->count;
    edge *theirs = memcpy(job_allocate(count, sizeof(edge)), expected->edges, count * sizeof(edge));
    edge *ours = job_allocate(count, sizeof *ours);
    long double sum = 0;
    for (int64_t k = 0; k < count; k++) {
        int64_t entry = ((const int32_t *)entries->values)[k] - 1;
        ours[k] = edge_at(graph->arcs, entry << graph->has_reverses);
        sum += theirs[k].weight;
    }
    qsort(ours, count, sizeof *ours, compare_ends);
    qsort(theirs, count, sizeof *theirs, compare_ends);
    bool is_same = sum - weight <= 1e-12 * sum && weight - sum <= 1e-12 * sum;
    for (int64_t k = 0; k < count; k++) {
        is_same &= compare_ends(&ours[k], &theirs[k]) == 0 && ours[k].weight == theirs[k].weight;
    }
    free(ours);
    free(theirs);
    return is_same;
}

static bool agrees(void *result, const plain_graph *graph, const void *answer)
{
    const edge_set *expected = answer;
    coppice_forest_info info = {.size = sizeof info};
    require(coppice_forest_get_info(result, &info));
    coppice_integers entries = host_integers(expected != NULL ? info.edges : 0);
    require(coppice_forest_get_edges(
        result, &(coppice_forest_edges){sizeof(coppice_forest_edges), .entries = &entries}));
    bool is_same = expected != NULL && expected->count == info.edges &&
                   are_same(expected, graph, &entries, info.weight);
    free(entries.values);
    return is_same;
}

const contest forest_contest = {"mst", "Kruskal", find, release, kruskal, agrees};
