#include "algorithms/toposort/sort.h"

#include "algorithms/components/condense.h"
#include "algorithms/components/find.h"
#include "algorithms/traversal/peel.h"
#include "codelets/array/scan.h"
#include "codelets/array/slice.h"
#include "codelets/integers.h"
#include "codelets/traversal/order.h"
#include "runtime/call.h"
#include "runtime/machine/owners.h"
#include "runtime/status.h"

static coppice_status finish_serially(traversal *walk, int32_t *level_count)
{
    search *way = &walk->ways[FORWARD];
    gather_at_root(walk, way->value, WORDS);
    gather_at_root(walk, way->extra, WORDS);
    search_state root = state_at(walk, way, 0);
    submit_kahn(walk->context, &root, walk->remainder, walk->ways[BACKWARD].value[0]);
    TRY(await_round(walk, 1));
    walk->open -= (int64_t)way->gained.found;
    *level_count = (int32_t)larger(*level_count, (int64_t)way->total.best);
    /* The search for a cycle runs at every holder, and needs to know what the root has closed. */
    for (int h = 1; h < walk->holder_count && walk->open > 0; h++) {
        submit_paste(walk->context, walk->settled[h], 0, root.closed,
                     coppice_block_bytes(root.closed));
    }
    return COPPICE_OK;
}

/* Each open vertex has an open predecessor. Taking the lowest makes the cycle the graph's own. */
static coppice_status find_cycle(traversal *walk, coppice_toposort *sort)
{
    search *way = &walk->ways[FORWARD];
    sort->cycle = new_root_words(walk, &sort->home, walk->open);
    TRY(agree_on_blocks(walk, &sort->home));
    submit_looks(walk, way, (sweep_plan){.kind = SWEEP_LOWEST}, walk->ways[BACKWARD].pending);
    gather_at_root(walk, way->value, WORDS);
    submit_cycle_walk(walk->context, way->tally[0], sort->cycle, way->value[0], walk->settled[0]);
    TRY(await_round(walk, 1));
    sort->info.cycle_length = (int64_t)way->gained.found;
    return COPPICE_OK;
}

static coppice_status find_levels(traversal *walk, coppice_toposort *sort)
{
    replicas levels = new_result(walk, &sort->home);
    TRY(agree_on_blocks(walk, &sort->home));
    submit_fill_step(walk, FORWARD, EVERYWHERE, walk->settled, BITS, 0);
    int32_t level_count = 0;
    TRY(peel(walk, levels, &level_count));
    bool is_serial = walk->remainder.lists != NULL;
    TRY(is_serial ? finish_serially(walk, &level_count) : COPPICE_OK);
    if (walk->open > 0) {
        return find_cycle(walk, sort);
    }
    if (!is_serial) {
        gather_at_root(walk, levels, WORDS);
    }
    sort->levels = levels[0];
    sort->info.levels = level_count;
    return COPPICE_OK;
}

static coppice_status order_by_level(traversal *walk, coppice_toposort *sort)
{
    int32_t vertices = walk->graph->vertices;
    int bits = (int)larger(bits_for((uint64_t)sort->info.levels - 1), 1);
    int passes = (int)divide_up(bits, MOST_DIGIT_BITS);
    int tile = owner_at(walk->context, walk->holders[0].owner)->gpu >= 0 ? GPU_TILE : CORE_TILE;
    order_pass pass = {vertices, tile, (int32_t)divide_up(vertices, tile),
                       .bits = (int)divide_up(bits, passes)};
    int32_t entries = pass.tiles << pass.bits;
    order_blocks blocks = {new_root_words(walk, &walk->home, entries + 1LL),
                           .levels = sort->levels};
    coppice_block *scratch = new_root_words(walk, &walk->home, scan_scratch_bytes(entries) / 4 + 1);
    /* The passes write these in turn, and the last pass the first. */
    coppice_block *targets[] = {new_root_words(walk, &sort->home, vertices),
                                walk->ways[FORWARD].value[0]};
    TRY(agree_on_blocks(walk, &sort->home));
    for (; passes-- > 0; pass.shift += pass.bits) {
        blocks.before = blocks.after;
        blocks.after = NULL;
        submit_order_pass(walk->context, blocks, pass);
        submit_scan(walk->context, walk->ways[FORWARD].tally[0], blocks.counts, entries, scratch);
        blocks.after = targets[passes % 2];
        submit_order_pass(walk->context, blocks, pass);
    }
    sort->order = targets[0];
    return settle(walk->context);
}

typedef coppice_status sorting_stage(traversal *walk, coppice_toposort *sort);

static coppice_status run_stage(sorting_stage *stage, coppice_toposort *sort)
{
    traversal walk;
    coppice_status status = open_traversal(sort->graph, &walk);
    status = status == COPPICE_OK ? stage(&walk, sort) : status;
    close_traversal(&walk);
    return status;
}

static coppice_status sort_vertices(traversal *walk, coppice_toposort *sort)
{
    TRY(find_levels(walk, sort));
    return sort->cycle == NULL ? order_by_level(walk, sort) : COPPICE_OK;
}

/* `inner` is the sort of the graph of components. */
static coppice_status inherit_levels(traversal *walk, coppice_components *found,
                                     coppice_toposort *inner, coppice_toposort *sort)
{
    sort->levels = new_root_words(walk, &sort->home, walk->graph->vertices);
    sort->info = inner->info;
    TRY(agree_on_blocks(walk, &sort->home));
    submit_look_up(walk, &sort->levels, &found->numbers, &inner->levels);
    return order_by_level(walk, sort);
}

static coppice_status sort_components(traversal *walk, coppice_toposort *sort)
{
    coppice_components found = {0};
    coppice_graph *condensed = NULL;
    coppice_status status = find_components(sort->graph, false, &found);
    status = status == COPPICE_OK ? number_components(&found) : status;
    /* Repeated arcs change no level, so they may stay. */
    status = status == COPPICE_OK ? condense(&found, true, &condensed) : status;
    coppice_toposort inner = {{.context = walk->context}, .graph = condensed};
    status = status == COPPICE_OK ? run_stage(find_levels, &inner) : status;
    status = status == COPPICE_OK ? inherit_levels(walk, &found, &inner, sort) : status;
    store_recycle(&inner.home);
    store_recycle(&found.home);
    coppice_graph_free(condensed);
    return status;
}

coppice_status sort_topologically(const coppice_graph *graph, bool condenses,
                                  coppice_toposort *sort)
{
    sort->home.context = graph->home.context;
    sort->graph = graph;
    return graph->vertices == 0 ? COPPICE_OK
                                : run_stage(condenses ? sort_components : sort_vertices, sort);
}
