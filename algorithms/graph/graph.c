/* The life of a graph, whatever its arcs come from. */
#include "algorithms/graph/plan.h"

#include "runtime/call.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <stdlib.h>

static coppice_status sort_batches(coppice_graph *graph, const batch_list *list)
{
    build_plan plan = {.graph = graph, .home = list->home, .local = list->batches};
    TRY(count_arcs(&plan, list));
    TRY(cut_into_parts(&plan));
    if (graph->is_symmetric) {
        return build_lists(&plan, BOTH_WAYS);
    }
    TRY(build_lists(&plan, OUTGOING));
    return build_lists(&plan, INCOMING);
}

static void destroy(coppice_graph *graph)
{
    store_release(&graph->home);
    free(graph);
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
        destroy(graph);
    }
    return finish_call(context, status);
}

void coppice_graph_free(coppice_graph *graph)
{
    if (graph != NULL) {
        coppice_context *context = graph->home.context;
        start_freeing(context);
        destroy(graph);
        finish_freeing(context);
    }
}

int64_t coppice_graph_vertices(const coppice_graph *graph)
{
    return graph != NULL ? graph->vertices : 0;
}

int64_t coppice_graph_arcs(const coppice_graph *graph)
{
    return graph != NULL ? graph->arcs : 0;
}

int coppice_graph_index_base(const coppice_graph *graph)
{
    return graph != NULL ? graph->base : 0;
}

int64_t coppice_graph_bytes(const coppice_graph *graph)
{
    int64_t bytes = 0;
    for (int p = 0; graph != NULL && p < graph->part_count; p++) {
        const graph_part *part = &graph->parts[p];
        bytes += coppice_block_bytes(part->out) + coppice_block_bytes(part->numbers);
        bytes += part->in != part->out ? coppice_block_bytes(part->in) : 0;
        bytes += part->weights != NULL ? coppice_block_bytes(part->weights) : 0;
    }
    return bytes;
}
