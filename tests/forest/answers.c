#include "tests/forest/answers.h"

#include <stdlib.h>

static forest_answer room_for(int vertices)
{
    return (forest_answer){.entries = job_allocate(vertices, sizeof(int)),
                           .labels = job_allocate(vertices, sizeof(int))};
}

void free_forest_answer(forest_answer *answer)
{
    free(answer->entries);
    free(answer->labels);
}

static int lighter_first(const void *a, const void *b)
{
    const entry *first = *(const entry *const *)a;
    const entry *second = *(const entry *const *)b;
    if (first->value != second->value) {
        return first->value < second->value ? -1 : 1;
    }
    return (first > second) - (first < second);
}

static int first_of_tree(int *above, int vertex)
{
    int first = vertex;
    while (above[first] != first) {
        first = above[first];
    }
    for (int next; vertex != first; vertex = next) {
        next = above[vertex];
        above[vertex] = first;
    }
    return first;
}

static forest_answer kruskals_forest(const entry_list *arcs)
{
    forest_answer answer = room_for(arcs->rows);
    const entry **sorted = job_allocate(arcs->count, sizeof(const entry *));
    bool *is_taken = job_allocate(arcs->count, sizeof *is_taken);
    for (int k = 0; k < arcs->count; k++) {
        sorted[k] = &arcs->entries[k];
    }
    qsort(sorted, arcs->count, sizeof(const entry *), lighter_first);
    for (int v = 0; v < arcs->rows; v++) {
        answer.labels[v] = v;
    }
    for (int k = 0; k < arcs->count; k++) {
        int a = first_of_tree(answer.labels, sorted[k]->row);
        int b = first_of_tree(answer.labels, sorted[k]->column);
        answer.labels[a] = answer.labels[b] = a < b ? a : b;
        is_taken[sorted[k] - arcs->entries] = a != b;
    }
    for (int v = 0; v < arcs->rows; v++) {
        first_of_tree(answer.labels, v);
    }
    for (int k = 0; k < arcs->count; k++) {
        if (is_taken[k]) {
            answer.entries[answer.edges++] = k;
        }
    }
    free(sorted);
    free(is_taken);
    return answer;
}

static coppice_sparse triplets_of(const entry_list *arcs, int base)
{
    int32_t *rows = job_allocate(arcs->count, sizeof *rows);
    int32_t *columns = job_allocate(arcs->count, sizeof *columns);
    double *values = job_allocate(arcs->count, sizeof *values);
    for (int k = 0; k < arcs->count; k++) {
        rows[k] = arcs->entries[k].row + base;
        columns[k] = arcs->entries[k].column + base;
        values[k] = arcs->entries[k].value;
    }
    return (coppice_sparse){.size = sizeof(coppice_sparse),
                            .storage = arcs->symmetric ? COPPICE_EITHER_TRIANGLE : COPPICE_GENERAL,
                            .rows = arcs->rows,
                            .columns = arcs->rows,
                            .entries = arcs->count,
                            .row_index = rows,
                            .column_index = columns,
                            .values = values,
                            .index_base = base};
}

static coppice_graph *graph_from_shares(coppice_context *context, coppice_sparse arcs)
{
    int64_t first = job_first_row(arcs.entries, job_rank());
    arcs.entries = job_first_row(arcs.entries, job_rank() + 1) - first;
    arcs.row_index = (const int32_t *)arcs.row_index + first;
    arcs.column_index = (const int32_t *)arcs.column_index + first;
    arcs.values += first;
    coppice_graph *graph = NULL;
    EXPECT_OK(coppice_graph_create(context, &arcs, &graph));
    return graph;
}

static forest_answer ask_for_all(coppice_forest *forest, const entry_list *arcs,
                                 const coppice_sparse *triplets)
{
    coppice_forest_info info = {.size = sizeof info};
    EXPECT_OK(coppice_forest_get_info(forest, &info));
    EXPECT(info.edges >= 0 && info.edges <= arcs->rows, "%lld edges", (long long)info.edges);
    forest_answer answer = room_for(arcs->rows);
    answer.edges = (int)info.edges;
    answer.weight = info.weight;
    int *ends = job_allocate(2 * info.edges, sizeof *ends);
    coppice_integers labels = {sizeof labels, .count = arcs->rows, .values = answer.labels};
    coppice_integers entries = {sizeof entries, .count = info.edges, .values = answer.entries};
    coppice_integers from = {sizeof from, .count = info.edges, .values = ends};
    coppice_integers to = {sizeof to, .count = info.edges, .values = ends + info.edges};
    coppice_dense weights = {sizeof weights, .rows = info.edges,
                             .values = job_allocate(info.edges, sizeof(double))};
    coppice_forest_edges edges = {sizeof edges, &entries, &from, &to, &weights};
    EXPECT_OK(coppice_forest_get_edges(forest, &edges));
    EXPECT_OK(coppice_forest_get_labels(forest, &labels));
    if (job_rank() == job_ranks() - 1) {
        EXPECT_OK(coppice_check_forest(triplets, &edges, &labels, &info));
    }
    int base = triplets->index_base;
    for (int k = 0; k < answer.edges; k++) {
        const entry *given = &arcs->entries[answer.entries[k] -= base];
        EXPECT(ends[k] - base == given->row && ends[answer.edges + k] - base == given->column &&
                   weights.values[k] == given->value,
               "edge %d is not entry %d", k, answer.entries[k]);
    }
    for (int v = 0; v < arcs->rows; v++) {
        answer.labels[v] -= base;
    }
    free(ends);
    free(weights.values);
    return answer;
}

forest_answer library_forest(coppice_context *context, const entry_list *arcs, int base)
{
    coppice_sparse triplets = triplets_of(arcs, base);
    coppice_graph *graph = graph_from_shares(context, triplets);
    coppice_forest *forest = NULL;
    EXPECT_OK(coppice_forest_find(graph, &forest));
    forest_answer answer = ask_for_all(forest, arcs, &triplets);
    coppice_forest_free(forest);
    coppice_graph_free(graph);
    free((void *)triplets.row_index);
    free((void *)triplets.column_index);
    free((void *)triplets.values);
    return answer;
}

void expect_same_forest(const forest_answer *actual, const forest_answer *expected, int vertices)
{
    EXPECT(actual->edges == expected->edges, "%d edges, not %d", actual->edges, expected->edges);
    for (int k = 0; k < expected->edges; k++) {
        EXPECT(actual->entries[k] == expected->entries[k], "edge %d is entry %d, not %d", k,
               actual->entries[k], expected->entries[k]);
    }
    for (int v = 0; v < vertices; v++) {
        EXPECT(actual->labels[v] == expected->labels[v], "vertex %d has the label %d, not %d", v,
               actual->labels[v], expected->labels[v]);
    }
}

double expect_kruskals_forest(const entry_list *arcs, int base)
{
    forest_answer expected = kruskals_forest(arcs);
    forest_answer actual = library_forest(shared_context(), arcs, base);
    expect_same_forest(&actual, &expected, arcs->rows);
    free_forest_answer(&expected);
    free_forest_answer(&actual);
    return actual.weight;
}

static int32_t most_edges;

void limit_batches(int edges)
{
    most_edges = edges;
}

/* The linker diverts the library's calls here. */
int32_t real_edge_block_limit(const coppice_context *context) __asm__("__real_edge_block_limit");
int32_t small_edge_block_limit(const coppice_context *context) __asm__("__wrap_edge_block_limit");

int32_t small_edge_block_limit(const coppice_context *context)
{
    int32_t real = real_edge_block_limit(context);
    return most_edges > 0 && most_edges < real ? most_edges : real;
}
