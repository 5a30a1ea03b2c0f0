/* The hybrid of Kruskal's and Boruvka's algorithms. Each stage splits off the lightest edges
 * between components, and merges the components along the minimum forest of those. */
#include "algorithms/forest/rounds.h"
#include "algorithms/forest/split.h"
#include "codelets/array/slice.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

/* Eight bytes for each fill one block. */
enum { MOST_VERTICES = 250000000 };

/* Without reverses a list lacks the edges that enter its vertex, so there can be no picks. */
static coppice_status separate_vertices(growth *state)
{
    index_range all = {0, state->walk.graph->vertices};
    for (int h = 0; h < state->walk.holder_count; h++) {
        submit_at_owner(state->forest, (forest_step){FOREST_SEPARATE, .range = all},
                        BLOCKS({state->labels[h], COPPICE_CONCURRENT}));
    }
    state->components = all.end + 1;
    return COPPICE_OK;
}

/* Each holder finds the roots of its own vertices, and numbers them once it knows all roots. */
static coppice_status label_picks(growth *state, replicas targets)
{
    traversal *walk = &state->walk;
    coppice_forest *forest = state->forest;
    ranking *roots = NEW(&walk->home.memory, ranking, walk->holder_count);
    replicas root_bits = NEW(&walk->home.memory, coppice_block *, walk->holder_count);
    for (int h = 0; root_bits != NULL && h < walk->holder_count; h++) {
        roots[h] = new_ranking(&walk->mail, walk->holders[h].owner, walk->graph->vertices);
        root_bits[h] = roots[h].bits;
    }
    TRY(agree_on_blocks(walk, &walk->mail));
    for (int h = 0; h < walk->holder_count; h++) {
        index_range own = walk->holders[h].own;
        submit_at_owner(
            forest, (forest_step){FOREST_FOLLOW, .range = own},
            BLOCKS({state->labels[h], COPPICE_CONCURRENT}, {targets[h], COPPICE_CONCURRENT}));
        submit_root_marks(forest, root_bits[h], state->labels[h], own);
    }
    share(walk, root_bits, BITS);
    for (int h = 0; h < walk->holder_count; h++) {
        const holder *each = &walk->holders[h];
        submit_ranking(forest, roots[h]);
        submit_at_owner(forest, (forest_step){FOREST_NUMBER, .range = each->own},
                        BLOCKS({state->labels[h], COPPICE_CONCURRENT},
                               {forest->picks[each->owner], COPPICE_CONCURRENT},
                               {roots[h].bits, COPPICE_READ}, {roots[h].ranks, COPPICE_READ}));
    }
    share(walk, state->labels, WORDS);
    return COPPICE_OK;
}

/* See codelets/forest/pick.h. */
static coppice_status pick_lightest(growth *state)
{
    traversal *walk = &state->walk;
    coppice_forest *forest = state->forest;
    const graph_part *parts = walk->graph->parts;
    replicas targets = new_replicas(walk, WORDS);
    forest->picks = NEW(&forest->home.memory, coppice_block *, coppice_owner_count(walk->context));
    for (int h = 0; forest->picks != NULL && h < walk->holder_count; h++) {
        int owner = walk->holders[h].owner;
        forest->picks[owner] = block_create(&forest->home, owner, 4LL * walk->graph->vertices);
    }
    TRY(agree_on_blocks(walk, &forest->home));
    for (int p = 0; p < walk->graph->part_count; p++) {
        submit_on_part(forest, &parts[p],
                       (forest_step){FOREST_PICK, .range = vertices_of(parts[p].shape)},
                       BLOCKS({forest->picks[parts[p].owner], COPPICE_CONCURRENT},
                              {targets[walk->holder_of[p]], COPPICE_CONCURRENT}));
    }
    share(walk, targets, WORDS);
    TRY(label_picks(state, targets));
    for (int p = 0; p < walk->graph->part_count; p++) {
        submit_on_part(forest, &parts[p],
                       (forest_step){FOREST_WEIGH, .range = vertices_of(parts[p].shape)},
                       BLOCKS({forest->picks[parts[p].owner], COPPICE_READ}));
    }
    TRY(await_ledgers(state));
    state->components = 1 + (int32_t)reported_ledger(state, 0)->counts.found;
    return COPPICE_OK;
}

static int32_t edges_in_batches(const growth *state)
{
    int32_t total = 0;
    for (int h = 0; h < state->walk.holder_count; h++) {
        total += state->batches[h].list.count;
    }
    return total;
}

/* Put all batches in the root's. An edge that its holder's own forest leaves out closes a cycle of
 * lighter ones, and need not travel; but a sparse batch has too few of those to look for. */
static coppice_status merge_batches(growth *state)
{
    traversal *walk = &state->walk;
    if (edges_in_batches(state) / walk->holder_count > state->components / 2) {
        TRY(reduce_to_forests(state, walk->holder_count, &walk->mail));
    }
    int32_t total = edges_in_batches(state);
    coppice_block *merged =
        block_create(&walk->mail, walk->holders[0].owner, total * (int64_t)sizeof(forest_edge));
    int64_t start = 0;
    for (int h = 0; h < walk->holder_count; h++) {
        edge_list sent = state->batches[h].list;
        int64_t bytes = sent.count * (int64_t)sizeof(forest_edge);
        bool has_spare_room = h > 0 && coppice_block_bytes(sent.edges) > bytes;
        coppice_block *parcel =
            has_spare_room ? block_create(&walk->mail, walk->holders[h].owner, bytes) : sent.edges;
        TRY(agree_on_blocks(walk, &walk->mail));
        if (has_spare_room) {
            submit_slice(walk->context, parcel, sent.edges, 0, bytes);
        }
        submit_paste(walk->context, merged, start, parcel, bytes);
        start += bytes;
    }
    state->batches[0].list = (edge_list){merged, total};
    return COPPICE_OK;
}

/* Add the forest of the batches to the result, and relabel the vertices at so many holders. */
static coppice_status merge_components(growth *state, int holders)
{
    traversal *walk = &state->walk;
    coppice_forest *forest = state->forest;
    if (walk->holder_count > 1) {
        TRY(merge_batches(state));
    }
    TRY(reduce_to_forests(state, 1, &forest->home));
    const edge_batch *merged = &state->batches[0];
    coppice_block *numbers = new_root_words(walk, &walk->mail, state->components);
    found_edges *found = NEW(&forest->home.memory, found_edges, 1);
    TRY(agree(walk->context, found == NULL ? COPPICE_OUT_OF_MEMORY : store_status(&walk->mail)));
    *found = (found_edges){merged->list, forest->stages};
    forest->stages = found;
    submit_at_owner(forest, (forest_step){FOREST_RENUMBER, .range = {0, state->components}},
                    BLOCKS({numbers, COPPICE_CONCURRENT}, {merged->roots.bits, COPPICE_READ},
                           {merged->roots.ranks, COPPICE_READ},
                           {merged->parents, COPPICE_CONCURRENT}));
    for (int h = 0; h < holders; h++) {
        submit_at_owner(forest, (forest_step){FOREST_RELABEL, .range = {0, walk->graph->vertices}},
                        BLOCKS({state->labels[h], COPPICE_CONCURRENT}, {numbers, COPPICE_READ}));
    }
    submit_at_owner(forest, (forest_step){FOREST_WEIGH, .range = {0, found->list.count}},
                    BLOCKS({found->list.edges, COPPICE_READ}));
    state->components -= found->list.count;
    return COPPICE_OK;
}

static coppice_status name_trees(growth *state)
{
    traversal *walk = &state->walk;
    coppice_forest *forest = state->forest;
    index_range all = {0, walk->graph->vertices};
    coppice_block *firsts = new_root_words(walk, &walk->mail, state->components);
    TRY(agree_on_blocks(walk, &walk->mail));
    submit_at_owner(forest, (forest_step){FOREST_FILL, {0, state->components}, .number = INT32_MAX},
                    BLOCKS({firsts, COPPICE_CONCURRENT}));
    submit_at_owner(forest, (forest_step){FOREST_FIND_FIRSTS, .range = all},
                    BLOCKS({firsts, COPPICE_CONCURRENT}, {forest->labels, COPPICE_READ}));
    submit_at_owner(forest, (forest_step){FOREST_NAME_TREES, .range = all},
                    BLOCKS({forest->labels, COPPICE_CONCURRENT}, {firsts, COPPICE_READ}));
    return await_ledgers(state);
}

static void sum_up(const growth *state)
{
    coppice_forest_info *info = &state->forest->info;
    exact_sum weight = {{0}};
    for (int h = 0; h < state->walk.holder_count; h++) {
        add_sums(&weight, &reported_ledger(state, h)->weight);
        info->edges += (int64_t)reported_ledger(state, h)->weighed;
    }
    info->weight = rounded_sum(weight);
    info->trees = state->walk.graph->vertices - info->edges;
}

static coppice_status run_stages(growth *state)
{
    const coppice_graph *graph = state->walk.graph;
    TRY(describe_growth(state));
    TRY(graph->is_symmetric ? pick_lightest(state) : separate_vertices(state));
    /* `components` counts the number 0 too, so at 2 nothing is left to join. */
    for (bool is_last = graph->entries == 0; !is_last && state->components > 2;) {
        TRY(collect_lightest(state, &is_last));
        if (edges_in_batches(state) > 0) {
            /* After the last stage only the root's labels are read. */
            TRY(merge_components(state, is_last ? 1 : state->walk.holder_count));
        }
    }
    TRY(name_trees(state));
    sum_up(state);
    return COPPICE_OK;
}

static coppice_status grow_forest(coppice_forest *forest)
{
    if (forest->graph->vertices > MOST_VERTICES) {
        return FAIL(COPPICE_LIMIT_EXCEEDED,
                    "the graph has %d vertices, and a spanning forest takes at most %d",
                    forest->graph->vertices, MOST_VERTICES);
    }
    growth state = {.forest = forest};
    coppice_status status = open_traversal(forest->graph, &state.walk);
    status = status == COPPICE_OK ? run_stages(&state) : status;
    close_traversal(&state.walk);
    return status;
}

coppice_status coppice_forest_find(coppice_graph *graph, coppice_forest **forest)
{
    if (forest != NULL) {
        *forest = NULL;
    }
    if (graph == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the graph is NULL");
    }
    coppice_context *context = graph->home.context;
    coppice_forest *found = NULL;
    TRY(allocate_object(context, forest, sizeof *found, (void **)&found));
    found->home.context = context;
    found->graph = graph;
    coppice_status status =
        finish_call(context, graph->vertices > 0 ? grow_forest(found) : COPPICE_OK);
    if (status == COPPICE_OK && forest != NULL) {
        *forest = found;
    } else {
        coppice_forest_free(found);
    }
    return status;
}
