/* The serial checker of spanning forests: Kruskal's algorithm, sharing no code with the tasks. */
#include "algorithms/graph/reference.h"
#include "codelets/integers.h"
#include "runtime/machine/host_memory.h"

#include <coppice/forest.h>

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct plain_edge {
    double weight;
    int64_t entry;
    int32_t from, to;
} plain_edge;

typedef struct plain_forest {
    int base;
    int64_t vertices;
    int64_t count;
    plain_edge *edges; /* by entry */
    int32_t *labels;
} plain_forest;

static int by_entry(const void *a, const void *b)
{
    int64_t difference = ((const plain_edge *)a)->entry - ((const plain_edge *)b)->entry;
    return (difference > 0) - (difference < 0);
}

static int by_weight(const void *a, const void *b)
{
    double first = ((const plain_edge *)a)->weight;
    double second = ((const plain_edge *)b)->weight;
    return first < second ? -1 : first > second ? 1 : by_entry(a, b);
}

static coppice_status kruskal(const coppice_sparse *arcs, arena *memory, plain_forest *forest)
{
    /* qsort may take as much again. */
    TRY(require_host_memory("checking the forest",
                            2.0 * sizeof(plain_edge) * (double)arcs->entries));
    plain_edge *edges = NEW(memory, plain_edge, arcs->entries);
    int32_t *labels = NEW(memory, int32_t, arcs->rows);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    int64_t listed = 0;
    for (entry_walk walk = {.matrix = arcs}; walk_entries(&walk); listed++) {
        if (!isfinite(walk.value)) {
            return FAIL(COPPICE_NOT_FINITE, "entry %" PRId64 " has the weight %g",
                        listed + arcs->index_base, walk.value);
        }
        edges[listed] = (plain_edge){walk.value, listed, (int32_t)walk.row, (int32_t)walk.column};
    }
    qsort(edges, (size_t)listed, sizeof *edges, by_weight);
    for (int32_t vertex = 0; vertex < arcs->rows; vertex++) {
        labels[vertex] = vertex;
    }
    *forest = (plain_forest){arcs->index_base, arcs->rows, 0, edges, labels};
    for (int64_t k = 0; k < listed; k++) {
        int32_t a = lowest_of_set(labels, edges[k].from);
        int32_t b = lowest_of_set(labels, edges[k].to);
        if (a != b) {
            labels[a > b ? a : b] = a > b ? b : a;
            edges[forest->count++] = edges[k];
        }
    }
    qsort(edges, (size_t)forest->count, sizeof *edges, by_entry);
    return COPPICE_OK;
}

static coppice_status compare_count(const plain_forest *forest, int64_t count)
{
    return count == forest->count
               ? COPPICE_OK
               : FAIL(COPPICE_CHECK_FAILED, "the forest has %" PRId64 " edges, not %" PRId64,
                      forest->count, count);
}

static coppice_status wrong_edge(const plain_forest *forest, int64_t k, const char *what)
{
    const plain_edge *edge = &forest->edges[k];
    return FAIL(COPPICE_CHECK_FAILED,
                "edge %" PRId64 " has the wrong %s: it should be entry %" PRId64
                ", from %d to %d, of weight %.17g",
                k + forest->base, what, edge->entry + forest->base, edge->from + forest->base,
                edge->to + forest->base, edge->weight);
}

static coppice_status compare_integers(const plain_forest *forest,
                                       const coppice_forest_edges *edges)
{
    static const char *const names[] = {"entry", "first end", "second end"};
    const coppice_integers *const arrays[] = {edges->entries, edges->from, edges->to};
    for (int column = 0; column < 3; column++) {
        if (arrays[column] == NULL) {
            continue;
        }
        coppice_integers given;
        TRY(view_integers(arrays[column], -1, "edges", &given));
        TRY(compare_count(forest, given.count));
        for (int64_t k = 0; k < forest->count; k++) {
            const plain_edge *edge = &forest->edges[k];
            const int64_t expected[] = {edge->entry, edge->from, edge->to};
            if (integer_at(given.values, given.bits, k) != expected[column] + forest->base) {
                return wrong_edge(forest, k, names[column]);
            }
        }
    }
    return COPPICE_OK;
}

static coppice_status compare_weights(const plain_forest *forest, const coppice_dense *weights)
{
    coppice_dense given;
    TRY(view_dense(weights, &given));
    TRY(compare_count(forest, given.rows));
    for (int64_t k = 0; k < forest->count; k++) {
        if (given.values[k] != forest->edges[k].weight) {
            return wrong_edge(forest, k, "weight");
        }
    }
    return COPPICE_OK;
}

static coppice_status compare_labels(const plain_forest *forest, const coppice_integers *labels)
{
    coppice_integers given;
    TRY(view_integers(labels, forest->vertices, "labels", &given));
    for (int32_t vertex = 0; vertex < forest->vertices; vertex++) {
        int64_t label = integer_at(given.values, given.bits, vertex);
        int32_t first = lowest_of_set(forest->labels, vertex) + forest->base;
        if (label != first) {
            return FAIL(COPPICE_CHECK_FAILED,
                        "vertex %d has the label %" PRId64
                        ", but the first vertex of its tree is %d",
                        vertex + forest->base, label, first);
        }
    }
    return COPPICE_OK;
}

/* Neumaier's compensated sum is within a rounding or two of the exact one. */
static coppice_status compare_total(const plain_forest *forest, double stated)
{
    long double sum = 0;
    long double lost = 0;
    long double magnitude = 0;
    for (int64_t k = 0; k < forest->count; k++) {
        long double term = forest->edges[k].weight;
        long double next = sum + term;
        lost += fabsl(sum) >= fabsl(term) ? sum - next + term : term - next + sum;
        sum = next;
        magnitude += fabsl(term);
    }
    sum += lost;
    long double slack = (long double)forest->count * LDBL_EPSILON;
    if (stated == (double)sum ||
        fabsl(stated - sum) <= 2 * DBL_EPSILON * fabsl(sum) + slack * slack * magnitude) {
        return COPPICE_OK;
    }
    return FAIL(COPPICE_CHECK_FAILED, "the forest weighs %.17g, not %.17g", (double)sum, stated);
}

static coppice_status compare_info(const plain_forest *forest, const coppice_forest_info *info)
{
    coppice_forest_info stated;
    TRY(read_sized(&stated, sizeof stated, info, "coppice_forest_info"));
    TRY(compare_count(forest, stated.edges));
    if (stated.trees != forest->vertices - forest->count) {
        return FAIL(COPPICE_CHECK_FAILED, "the forest has %" PRId64 " trees, not %" PRId64,
                    forest->vertices - forest->count, stated.trees);
    }
    return compare_total(forest, stated.weight);
}

static coppice_status compare(const plain_forest *forest, const coppice_forest_edges *edges,
                              const coppice_integers *labels, const coppice_forest_info *info)
{
    TRY(compare_integers(forest, edges));
    TRY(edges->weights != NULL ? compare_weights(forest, edges->weights) : COPPICE_OK);
    TRY(labels != NULL ? compare_labels(forest, labels) : COPPICE_OK);
    return info != NULL ? compare_info(forest, info) : COPPICE_OK;
}

coppice_status coppice_check_forest(const coppice_sparse *arcs, const coppice_forest_edges *edges,
                                    const coppice_integers *labels, const coppice_forest_info *info)
{
    coppice_sparse graph;
    coppice_forest_edges arrays;
    TRY(view_weighted_arcs(arcs, &graph));
    TRY(read_sized(&arrays, sizeof arrays, edges, "coppice_forest_edges"));
    if (arrays.entries == NULL && (arrays.from == NULL || arrays.to == NULL)) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the checker needs the edges' entries or both ends");
    }
    arena memory = {0};
    plain_forest forest;
    coppice_status status = kruskal(&graph, &memory, &forest);
    status = status == COPPICE_OK ? compare(&forest, &arrays, labels, info) : status;
    arena_release(&memory);
    return status;
}
