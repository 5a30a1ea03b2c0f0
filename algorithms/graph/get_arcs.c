/* All arcs back in their own order, on the host of rank 0. */
#include "algorithms/graph/graph.h"

#include "algorithms/caller/deliver.h"
#include "codelets/array/copy.h"
#include "codelets/graph/unsort.h"
#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

enum { LARGEST_WINDOW = 1 << 25, WINDOWS_AT_ONCE = 4, SMALLEST_TASK = 1 << 16 };

/* By number: the reverse of a loop leaves a gap. Only rank 0 has the arrays. */
typedef struct numbered_arcs {
    int64_t count;
    int32_t *tails;
    int32_t *heads;
    double *weights;
} numbered_arcs;

static void read_out(coppice_context *context, coppice_block *window, int64_t start, int64_t bytes,
                     void *host)
{
    int64_t step = divide_up(bytes, team_size(context, 0, bytes / 4, SMALLEST_TASK));
    for (int64_t done = 0; done < bytes; done += step) {
        submit_bytes_out(context, window, start + done, (char *)host + done, COPPICE_HOST,
                         smaller(step, bytes - done));
    }
}

static void submit_window(const coppice_graph *graph, coppice_block *window, int64_t first,
                          int64_t count, const numbered_arcs *all)
{
    coppice_context *context = graph->home.context;
    unsort_arguments which = {.first_number = first,
                              .count = (int32_t)count,
                              .base = graph->base,
                              .number_bytes = graph->number_bytes,
                              .type = graph->weights.type};
    for (int p = 0; p < graph->part_count; p++) {
        which.shape = graph->parts[p].shape;
        int64_t arcs = which.shape.out_arcs;
        int64_t step = divide_up(arcs, team_size(context, 0, arcs, SMALLEST_TASK));
        for (int64_t arc = 0; arc < arcs; arc += step) {
            which.first_arc = (int32_t)arc;
            which.end_arc = (int32_t)smaller(arc + step, arcs);
            submit_unsort(context, window, &graph->parts[p], which);
        }
    }
    if (all->tails != NULL) {
        read_out(context, window, 0, 4 * count, all->tails + first);
        read_out(context, window, 4 * count, 4 * count, all->heads + first);
        if (all->weights != NULL) {
            read_out(context, window, 8 * count, 8 * count, all->weights + first);
        }
    }
}

/* Of a symmetric graph. A loop has only its even number, and nothing was written at the odd one. */
static void close_gaps(const numbered_arcs *all)
{
    for (int64_t number = 0, kept = 0; number < all->count; number += 2) {
        int both = all->tails[number] != all->heads[number] ? 2 : 1;
        for (int k = 0; k < both; k++, kept++) {
            all->tails[kept] = all->tails[number + k];
            all->heads[kept] = all->heads[number + k];
            if (all->weights != NULL) {
                all->weights[kept] = all->weights[number + k];
            }
        }
    }
}

static coppice_status gather_arcs(coppice_graph *graph, store *staging, const numbered_arcs *all)
{
    coppice_context *context = graph->home.context;
    int64_t size = smaller(smaller(all->count, LARGEST_WINDOW), task_memory_limit(context) / 32);
    /* A GPU copies to the host on several streams at once. */
    int ring = owner_at(context, 0)->gpu >= 0 ? WINDOWS_AT_ONCE : 1;
    coppice_block *windows[WINDOWS_AT_ONCE];
    for (int w = 0; w < ring; w++) {
        windows[w] = block_create(staging, 0, size * (graph->weights.type != WEIGHTS_ONE ? 16 : 8));
    }
    TRY(agree(context, store_status(staging)));
    for (int64_t first = 0; first < all->count; first += size) {
        submit_window(graph, windows[first / size % ring], first, smaller(size, all->count - first),
                      all);
    }
    store_drop_copies(&graph->home);
    TRY(settle(context));
    if (all->tails != NULL && all->count != graph->arcs) {
        close_gaps(all);
    }
    return COPPICE_OK;
}

static coppice_status allocate_arcs(const coppice_graph *graph, numbered_arcs *all,
                                    coppice_sparse **arcs)
{
    TRY(allocate_triplets(graph->vertices, all->count, graph->weights.type != WEIGHTS_ONE,
                          graph->base, arcs));
    (*arcs)->entries = graph->arcs;
    all->tails = (int32_t *)(*arcs)->row_index;
    all->heads = (int32_t *)(*arcs)->column_index;
    all->weights = (double *)(*arcs)->values;
    return COPPICE_OK;
}

static coppice_status list_arcs(coppice_graph *graph, store *staging, coppice_sparse **arcs)
{
    coppice_context *context = graph->home.context;
    bool is_receiver = coppice_context_rank(context) == 0;
    numbered_arcs all = {.count = graph->entries * (graph->is_symmetric ? 2 : 1)};
    double bytes = (double)(all.count + smaller(all.count, LARGEST_WINDOW)) *
                   (graph->weights.type != WEIGHTS_ONE ? 16 : 8);
    bytes += coppice_context_ranks(context) > 1 ? (double)coppice_graph_bytes(graph) : 0;
    TRY(require_memory(context, "listing the graph's arcs", is_receiver ? bytes : 0));
    TRY(agree(context, is_receiver ? allocate_arcs(graph, &all, arcs) : COPPICE_OK));
    return gather_arcs(graph, staging, &all);
}

coppice_status coppice_graph_get_arcs(coppice_graph *graph, coppice_sparse **arcs)
{
    if (graph == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the graph is NULL");
    }
    coppice_context *context = graph->home.context;
    TRY(agree(context, arcs == NULL
                           ? FAIL(COPPICE_INVALID_ARGUMENT, "the place for the arcs is NULL")
                           : COPPICE_OK));
    *arcs = NULL;
    store staging = {.context = context};
    coppice_status status = list_arcs(graph, &staging, arcs);
    store_release(&staging);
    if (status != COPPICE_OK) {
        coppice_sparse_free(*arcs);
        *arcs = NULL;
    }
    return finish_call(context, status);
}
