/* The calls on a topological sort. */
#include "algorithms/caller/deliver.h"
#include "algorithms/toposort/sort.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <stdlib.h>

static coppice_status report_cycle(const coppice_toposort *sort)
{
    long long length = sort->info.cycle_length;
    return length == 1 ? FAIL(COPPICE_CYCLE, "the graph has a loop, which is a cycle")
                       : FAIL(COPPICE_CYCLE, "the graph has a cycle of %lld vertices", length);
}

coppice_status coppice_toposort_find(coppice_graph *graph, const coppice_toposort_options *options,
                                     coppice_toposort **sort)
{
    if (sort != NULL) {
        *sort = NULL;
    }
    if (graph == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the graph is NULL");
    }
    coppice_context *context = graph->home.context;
    coppice_toposort_options chosen;
    TRY(agree(context, read_sized(&chosen, sizeof chosen, options, "coppice_toposort_options")));
    broadcast(context, 0, &chosen, sizeof chosen);
    coppice_toposort *made = NULL;
    TRY(allocate_object(context, sort, sizeof *made, (void **)&made));
    coppice_status status =
        finish_call(context, sort_topologically(graph, chosen.condense != 0, made));
    if (status != COPPICE_OK || sort == NULL) {
        coppice_toposort_free(made);
        return status;
    }
    *sort = made;
    return made->cycle != NULL ? report_cycle(made) : COPPICE_OK;
}

void coppice_toposort_free(coppice_toposort *sort)
{
    if (sort != NULL) {
        coppice_context *context = sort->home.context;
        store_recycle(&sort->home);
        free(sort);
        finish_freeing(context);
    }
}

coppice_status coppice_toposort_get_info(const coppice_toposort *sort, coppice_toposort_info *info)
{
    if (sort == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the sort is NULL");
    }
    return write_sized(info, &sort->info, sizeof *info, "coppice_toposort_info");
}

static coppice_status get_by_vertex(coppice_toposort *sort, bool wants_order,
                                    const coppice_integers *target)
{
    if (sort == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the sort is NULL");
    }
    TRY(enter_call(sort->home.context));
    if (sort->cycle != NULL) {
        return report_cycle(sort);
    }
    const coppice_graph *graph = sort->graph;
    return finish_call(graph->home.context,
                       deliver_words(graph->home.context, wants_order ? sort->order : sort->levels,
                                     graph->vertices, wants_order ? graph->base : 0,
                                     wants_order ? "order" : "levels", target));
}

coppice_status coppice_toposort_get_order(coppice_toposort *sort, const coppice_integers *order)
{
    return get_by_vertex(sort, true, order);
}

coppice_status coppice_toposort_get_levels(coppice_toposort *sort, const coppice_integers *levels)
{
    return get_by_vertex(sort, false, levels);
}

coppice_status coppice_toposort_get_cycle(coppice_toposort *sort, const coppice_integers *cycle)
{
    if (sort == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the sort is NULL");
    }
    return finish_call(sort->home.context,
                       deliver_words(sort->home.context, sort->cycle, sort->info.cycle_length,
                                     sort->graph->base, "cycle", cycle));
}
