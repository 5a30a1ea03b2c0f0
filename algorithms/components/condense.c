#include "algorithms/components/condense.h"

#include "algorithms/caller/deliver.h"
#include "algorithms/graph/build.h"
#include "algorithms/traversal/selection.h"
#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

typedef struct selected_graph {
    arc_selection chosen;
    int32_t vertices;
} selected_graph;

static int32_t local_count(const arc_selection *chosen, int part)
{
    bool is_local = owner_is_local(chosen->home.context, chosen->graph->parts[part].owner);
    return is_local ? chosen->parts[part].count : 0;
}

static void submit_batches(const arc_selection *chosen, const arc_batch *batch)
{
    for (int p = 0; p < chosen->graph->part_count; p++) {
        selected_arcs arcs = chosen->parts[p].arcs;
        for (int32_t done = 0; done < local_count(chosen, p); done += batch++->capacity) {
            coppice_operand operands[COPPICE_MAX_OPERANDS] = {
                {chosen->parts[p].tally, COPPICE_CONCURRENT},
                {batch->ends, COPPICE_CONCURRENT},
                {chosen->is_backward ? arcs.heads : arcs.tails, COPPICE_READ},
                {chosen->is_backward ? arcs.tails : arcs.heads, COPPICE_READ}};
            submit_step_task(chosen->home.context,
                             (step_arguments){STEP_PAIR_UP, {0, batch->capacity}, .number = done},
                             operands);
        }
    }
}

static coppice_status supply_selected_arcs(void *source, coppice_graph *made, batch_list *list)
{
    arc_selection *chosen = &((selected_graph *)source)->chosen;
    int parts = chosen->graph->part_count;
    made->vertices = ((selected_graph *)source)->vertices;
    made->base = chosen->graph->base;
    TRY(count_selection(chosen));
    int64_t count = 0;
    for (int p = 0; p < parts; p++) {
        count += local_count(chosen, p);
    }
    TRY(require_room(made, 16.0 * (double)count, (double)chosen->count));
    int32_t capacity = batch_capacity(chosen->home.context, count);
    reserve_batches(list, count / capacity + parts);
    for (int p = 0; p < parts; p++) {
        for (int32_t left = local_count(chosen, p); left > 0; left -= capacity) {
            add_batch(list, (int32_t)smaller(left, capacity), WEIGHTS_ONE);
        }
    }
    TRY(agree(chosen->home.context, store_status(list->home)));
    TRY(submit_selection(chosen, true));
    submit_batches(chosen, list->batches);
    store_discard(&chosen->home);
    return COPPICE_OK;
}

static coppice_status select_graph(const coppice_graph *graph, selection kind, bool is_backward,
                                   coppice_block *table, int32_t vertices, coppice_graph **made)
{
    selected_graph source = {.vertices = vertices};
    coppice_status status = open_selection(graph, kind, is_backward, &source.chosen);
    if (status == COPPICE_OK) {
        for (int p = 0; p < graph->part_count; p++) {
            source.chosen.parts[p].table = table;
        }
        status = build_graph(graph->home.context, supply_selected_arcs, &source, made);
    }
    store_release(&source.chosen.home);
    return status;
}

coppice_status condense(const coppice_components *found, bool keeps_repeats,
                        coppice_graph **condensed)
{
    int32_t vertices = (int32_t)found->info.count;
    coppice_status status =
        select_graph(found->graph, SELECT_CROSSING, false, found->numbers, vertices, condensed);
    if (found->numbers != NULL) {
        block_drop_copies(found->numbers);
    }
    /* Building a graph is a stable sort. Read by heads and built again, each outgoing list is in
     * order, with its repeats side by side. */
    for (int way = BACKWARD; way >= FORWARD && !keeps_repeats && status == COPPICE_OK; way--) {
        coppice_graph *before = *condensed;
        *condensed = NULL;
        status = select_graph(before, SELECT_DISTINCT, way == BACKWARD, NULL, vertices, condensed);
        coppice_graph_free(before);
    }
    return status;
}

static coppice_status make_graph(coppice_components *found, const coppice_integers *numbers,
                                 coppice_graph **condensed)
{
    const coppice_graph *graph = found->graph;
    TRY(agree(graph->home.context,
              condensed == NULL ? FAIL(COPPICE_INVALID_ARGUMENT, "the place for the graph is NULL")
                                : COPPICE_OK));
    TRY(number_components(found));
    TRY(deliver_words(graph->home.context, found->numbers, graph->vertices, graph->base, "numbers",
                      numbers));
    return condense(found, false, condensed);
}

coppice_status coppice_components_get_graph(coppice_components *components,
                                            const coppice_integers *numbers,
                                            coppice_graph **condensed)
{
    if (condensed != NULL) {
        *condensed = NULL;
    }
    if (components == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the components are NULL");
    }
    return finish_call(components->home.context, make_graph(components, numbers, condensed));
}
