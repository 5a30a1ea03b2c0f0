#include "algorithms/components/components.h"

#include "algorithms/caller/deliver.h"
#include "codelets/array/scan.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <stdlib.h>

/* The two searches' values become the results of STEP_COUNT_FOLLOWERS. */
static void submit_follower_count(traversal *walk, replicas leaders)
{
    for (int w = FORWARD; w <= BACKWARD; w++) {
        submit_fill_step(walk, w, AT_ROOT, walk->ways[w].value, WORDS, 0);
    }
    submit_step_for(walk, BACKWARD,
                    (holder_step){STEP_COUNT_FOLLOWERS, AT_ROOT,
                                  .operands = {{walk->ways[FORWARD].value, COPPICE_CONCURRENT},
                                               {walk->ways[BACKWARD].value, COPPICE_CONCURRENT},
                                               {leaders, COPPICE_READ}}});
}

static coppice_status label(traversal *walk, leader_search *find_leaders, coppice_components *found)
{
    replicas labels = new_result(walk, &found->home);
    TRY(agree_on_blocks(walk, &found->home));
    TRY(find_leaders(walk, labels, &found->info));
    found->labels = labels[0];
    /* The search has filled it in, so its leaders are the labels already. */
    if (found->info.count > 0) {
        return settle(walk->context);
    }
    submit_follower_count(walk, labels);
    /* No search has used the backward tally's maximum. */
    submit_step_for(walk, BACKWARD,
                    (holder_step){STEP_LABEL, AT_ROOT,
                                  .operands = {{labels, COPPICE_CONCURRENT},
                                               {walk->ways[FORWARD].value, COPPICE_READ},
                                               {walk->ways[BACKWARD].value, COPPICE_READ}}});
    TRY(await_round(walk, DIRECTIONS));
    found->info.count = (int64_t)walk->ways[BACKWARD].gained.found;
    found->info.largest = (int64_t)walk->ways[BACKWARD].total.best;
    return COPPICE_OK;
}

coppice_status label_components(const coppice_graph *graph, leader_search *find_leaders,
                                coppice_components *found)
{
    found->home.context = graph->home.context;
    found->graph = graph;
    if (graph->vertices == 0) {
        return COPPICE_OK;
    }
    traversal walk;
    coppice_status status = open_traversal(graph, &walk);
    status = status == COPPICE_OK ? label(&walk, find_leaders, found) : status;
    close_traversal(&walk);
    return status;
}

void coppice_components_free(coppice_components *components)
{
    if (components != NULL) {
        coppice_context *context = components->home.context;
        store_recycle(&components->home);
        free(components);
        finish_freeing(context);
    }
}

coppice_status coppice_components_get_info(const coppice_components *components,
                                           coppice_components_info *info)
{
    if (components == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the components are NULL");
    }
    return write_sized(info, &components->info, sizeof *info, "coppice_components_info");
}

coppice_status coppice_components_get_labels(coppice_components *components,
                                             const coppice_integers *labels)
{
    if (components == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the components are NULL");
    }
    const coppice_graph *graph = components->graph;
    return finish_call(graph->home.context,
                       deliver_words(graph->home.context, components->labels, graph->vertices,
                                     graph->base, "labels", labels));
}

/* Fill `target` with the sizes of the components, or with each vertex's component. */
static coppice_status describe_at_root(traversal *walk, coppice_components *found,
                                       coppice_block *target, bool wants_sizes)
{
    int32_t vertices = walk->graph->vertices;
    coppice_block *places = new_root_words(walk, &walk->home, vertices + 1LL);
    coppice_block *scratch =
        new_root_words(walk, &walk->home, scan_scratch_bytes(vertices) / 4 + 1);
    TRY(agree_on_blocks(walk, &walk->home));
    replicas labels = &found->labels;
    submit_step_for(
        walk, FORWARD,
        (holder_step){STEP_FLAG_LABELS, AT_ROOT,
                      .operands = {{&places, COPPICE_CONCURRENT}, {labels, COPPICE_READ}}});
    submit_scan(walk->context, walk->ways[FORWARD].tally[0], places, vertices, scratch);
    if (wants_sizes) {
        submit_follower_count(walk, labels);
        submit_step_for(walk, FORWARD,
                        (holder_step){STEP_PLACE_SIZES, AT_ROOT,
                                      .operands = {{&target, COPPICE_CONCURRENT},
                                                   {labels, COPPICE_READ},
                                                   {&places, COPPICE_READ},
                                                   {walk->ways[FORWARD].value, COPPICE_READ}}});
    } else {
        submit_look_up(walk, &target, labels, &places);
    }
    TRY(await_round(walk, 1));
    found->info.count = (int64_t)walk->ways[FORWARD].gained.found;
    return COPPICE_OK;
}

/* `*result` is set on success. */
static coppice_status describe(coppice_components *found, bool wants_sizes, coppice_block **result)
{
    if (*result != NULL || found->graph->vertices == 0) {
        return COPPICE_OK;
    }
    store_try_again(&found->home);
    coppice_block *target =
        block_create(&found->home, coppice_block_owner(found->labels),
                     4 * (wants_sizes ? found->info.count : found->graph->vertices));
    TRY(agree(found->home.context, store_status(&found->home)));
    traversal walk;
    coppice_status status = open_traversal(found->graph, &walk);
    status = status == COPPICE_OK ? describe_at_root(&walk, found, target, wants_sizes) : status;
    close_traversal(&walk);
    *result = status == COPPICE_OK ? target : NULL;
    return status;
}

coppice_status number_components(coppice_components *found)
{
    return describe(found, false, &found->numbers);
}

coppice_status coppice_components_get_sizes(coppice_components *components,
                                            const coppice_integers *sizes)
{
    if (components == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the components are NULL");
    }
    TRY(enter_call(components->home.context));
    coppice_status status = describe(components, true, &components->sizes);
    if (status == COPPICE_OK) {
        status = deliver_words(components->home.context, components->sizes, components->info.count,
                               0, "sizes", sizes);
    }
    return finish_call(components->home.context, status);
}
