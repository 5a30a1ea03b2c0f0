#include "algorithms/components/find.h"

#include "algorithms/components/contraction.h"
#include "algorithms/components/strong.h"
#include "algorithms/components/weak.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

static coppice_status find_strong_leaders(traversal *walk, replicas leaders,
                                          coppice_components_info *known)
{
    bool should_contract = false;
    bool is_done = false;
    TRY(start_strong_search(walk, &should_contract));
    TRY(should_contract ? try_contraction(walk, leaders, &is_done) : COPPICE_OK);
    return is_done ? COPPICE_OK : finish_strong_search(walk, leaders, known);
}

coppice_status find_components(const coppice_graph *graph, bool is_weak, coppice_components *found)
{
    return label_components(
        graph, is_weak || graph->is_symmetric ? find_weak_leaders : find_strong_leaders, found);
}

coppice_status coppice_components_find(coppice_graph *graph,
                                       const coppice_components_options *options,
                                       coppice_components **components)
{
    if (components != NULL) {
        *components = NULL;
    }
    if (graph == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the graph is NULL");
    }
    coppice_context *context = graph->home.context;
    coppice_components_options chosen;
    TRY(agree(context, read_sized(&chosen, sizeof chosen, options, "coppice_components_options")));
    broadcast(context, 0, &chosen, sizeof chosen);
    coppice_components *found = NULL;
    TRY(allocate_object(context, components, sizeof *found, (void **)&found));
    coppice_status status = finish_call(context, find_components(graph, chosen.weak != 0, found));
    if (status == COPPICE_OK && components != NULL) {
        *components = found;
    } else {
        coppice_components_free(found);
    }
    return status;
}
