#include "algorithms/graph/build.h"

#include "algorithms/graph/lists.h"
#include "algorithms/graph/parts.h"
#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <stdlib.h>

/* The bounds are in arcs. A GPU takes all its arcs in one batch if the limits allow. */
enum { BATCHES_PER_CORE = 16, SMALLEST_BATCH = 1 << 14, LARGEST_BATCH = 1 << 23 };

/* The most that a deal task takes: the batch, its records both ways, and their workspace. */
enum { TASK_BYTES_PER_ARC = 96 };

int32_t batch_capacity(const coppice_context *context, int64_t arcs)
{
    int rank = coppice_context_rank(context);
    const owner_info *first = owner_at(context, first_owner_of(context, rank));
    int batches =
        first->gpu >= 0 ? owners_of_rank(context, rank) : BATCHES_PER_CORE * first->workers;
    int64_t capacity = smaller(larger(divide_up(arcs, batches), SMALLEST_BATCH), LARGEST_BATCH);
    return (int32_t)smaller(capacity, task_memory_limit(context) / TASK_BYTES_PER_ARC);
}

void reserve_batches(batch_list *list, int64_t most)
{
    list->batches = NEW(&list->home->memory, arc_batch, most);
}

void add_batch(batch_list *list, int32_t capacity, weight_type type)
{
    if (list->batches == NULL) {
        return;
    }
    int owner = local_owner_in_turn(list->home->context, list->count);
    arc_batch *batch = &list->batches[list->count++];
    *batch = (arc_batch){.capacity = capacity, .type = type};
    batch->ends =
        block_create(list->home, owner, BATCH_HEADER_BYTES + capacity * (int64_t)sizeof(arc_ends));
    if (type != WEIGHTS_ONE) {
        batch->weights = block_create(list->home, owner, (int64_t)capacity * weight_bytes(type));
    }
}

static coppice_status sort_batches(coppice_graph *graph, const batch_list *list)
{
    build_plan plan = {
        .graph = graph, .home = list->home, .local = list->batches, .local_count = list->count};
    TRY(count_arcs(&plan));
    TRY(cut_into_parts(&plan));
    if (graph->is_symmetric) {
        return build_lists(&plan, BOTH_WAYS);
    }
    TRY(build_lists(&plan, OUTGOING));
    return build_lists(&plan, INCOMING);
}

coppice_status build_graph(coppice_context *context, arc_supplier *supply, void *source,
                           coppice_graph **built)
{
    if (built != NULL) {
        *built = NULL;
    }
    if (context == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the context is NULL");
    }
    coppice_graph *graph = NULL;
    TRY(allocate_object(context, built, sizeof *graph, (void **)&graph));
    graph->home.context = context;
    store temporary = {.context = context};
    batch_list list = {.home = &temporary};
    coppice_status status = supply(source, graph, &list);
    status = status == COPPICE_OK ? sort_batches(graph, &list) : status;
    store_release(&temporary);
    if (status == COPPICE_OK && built != NULL) {
        *built = graph;
    } else {
        store_release(&graph->home);
        free(graph);
    }
    return finish_call(context, status);
}
