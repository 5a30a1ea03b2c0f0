#include "algorithms/cholesky/graph.h"

#include "algorithms/distribution/integers.h"
#include "runtime/collective.h"
#include "runtime/status.h"

coppice_status gather_pattern(const coppice_matrix *matrix, arena *memory, lists *rows)
{
    coppice_context *context = matrix->home.context;
    int32_t n = (int32_t)matrix->shape.rows;
    int64_t *starts = NEW(memory, int64_t, (int64_t)n + 1);
    int32_t *lengths = NEW(memory, int32_t, matrix->local_rows);
    for (int64_t i = 0; i < matrix->local_rows && lengths != NULL; i++) {
        lengths[i] = (int32_t)(matrix->offsets[i + 1] - matrix->offsets[i]);
    }
    parcels all_lengths;
    parcels all_columns;
    TRY(exchange_with_all(context, lengths == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK, lengths,
                          matrix->local_rows, sizeof *lengths, memory, &all_lengths));
    TRY(exchange_with_all(context, COPPICE_OK, matrix->columns, matrix->offsets[matrix->local_rows],
                          sizeof *matrix->columns, memory, &all_columns));
    for (int32_t i = 0; i < n; i++) {
        starts[i + 1] = starts[i] + ((int32_t *)all_lengths.elements)[i];
    }
    *rows = (lists){n, starts, all_columns.elements, context};
    return COPPICE_OK;
}

/* These two count on the first pass, while the items are NULL, and place on the second. */
static void deal_edges(lists rows, lists graph)
{
    for (int32_t i = 0; i < rows.count; i++) {
        for (int64_t e = rows.starts[i]; e < rows.starts[i + 1] && rows.items[e] < i; e++) {
            int32_t j = rows.items[e];
            int64_t in_i = graph.starts[i + 1]++;
            int64_t in_j = graph.starts[j + 1]++;
            if (graph.items != NULL) {
                graph.items[in_i] = j;
                graph.items[in_j] = i;
            }
        }
    }
}

static void deal_permuted(lists rows, const int32_t *position, permuted_matrix lower)
{
    for (int32_t j = 0; j < rows.count; j++) {
        int64_t at = lower.columns.starts[j + 1]++;
        if (lower.sources != NULL) {
            lower.columns.items[at] = j;
            lower.sources[at] = NO_SOURCE;
        }
    }
    for (int32_t i = 0; i < rows.count; i++) {
        for (int64_t e = rows.starts[i]; e < rows.starts[i + 1] && rows.items[e] < i; e++) {
            int32_t other = position[rows.items[e]];
            int64_t at = lower.columns.starts[smaller(position[i], other) + 1]++;
            if (lower.sources != NULL) {
                lower.columns.items[at] = (int32_t)larger(position[i], other);
                lower.sources[at] = e;
            }
        }
    }
}

coppice_status graph_of_pattern(lists rows, arena *memory, lists *graph)
{
    *graph = (lists){.count = rows.count,
                     .starts = NEW(memory, int64_t, (int64_t)rows.count + 1),
                     .context = rows.context};
    if (graph->starts == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    deal_edges(rows, *graph);
    graph->items = NEW(memory, int32_t, counts_to_cursors(graph->starts, rows.count));
    if (graph->items == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    deal_edges(rows, *graph);
    return COPPICE_OK;
}

coppice_status permute_pattern(lists rows, const int32_t *position, arena *memory,
                               permuted_matrix *lower)
{
    int64_t *starts = NEW(memory, int64_t, (int64_t)rows.count + 1);
    if (starts == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    *lower = (permuted_matrix){.columns = {.count = rows.count, .starts = starts}};
    deal_permuted(rows, position, *lower);
    int64_t count = counts_to_cursors(starts, rows.count);
    lower->columns.items = NEW(memory, int32_t, count);
    lower->sources = NEW(memory, int64_t, count);
    if (lower->sources == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    deal_permuted(rows, position, *lower);
    for (int32_t i = 0; i < rows.count; i++) {
        int64_t first = rows.starts[i];
        int64_t e = first + first_at_least(rows.items + first, rows.starts[i + 1] - first, i);
        if (e < rows.starts[i + 1] && rows.items[e] == i) {
            lower->sources[starts[position[i]]] = e;
        }
    }
    return COPPICE_OK;
}
