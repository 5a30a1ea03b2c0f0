/* A forest's edges in the order of their entries. No entry is there twice, so an edge's place is
 * its rank in a bitmap of the entries. */
#include "algorithms/caller/deliver.h"
#include "algorithms/forest/submit.h"
#include "codelets/forest/rules.h"
#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <inttypes.h>

typedef struct edge_order {
    coppice_forest *forest;
    store work;
    int root;
    const found_edges *lists;
    ranking entries;
    coppice_integers wanted[EDGE_WEIGHTS + 1]; /* an element of 8 bytes travels as two words */
} edge_order;

static coppice_integers as_words(coppice_integers wide)
{
    wide.first *= 2;
    wide.count *= 2;
    wide.bits = 32;
    return wide;
}

static coppice_status accept_entries(edge_order *order, const coppice_integers *given)
{
    const coppice_graph *graph = order->forest->graph;
    coppice_integers entries;
    TRY(accept_integers(given, order->forest->info.edges, "entries", &entries));
    if (entries.bits == 64) {
        order->wanted[WIDE_ENTRIES] = as_words(entries);
    } else if (entries.count > 0 && graph->entries - 1 + graph->base > INT32_MAX) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the graph has %" PRId64 " entries, so their array needs 64 bits",
                    graph->entries);
    } else {
        order->wanted[ENTRIES] = entries;
    }
    return COPPICE_OK;
}

static coppice_status accept_weights(edge_order *order, const coppice_dense *given)
{
    coppice_dense weights;
    TRY(read_sized(&weights, sizeof weights, given, "coppice_dense"));
    if (weights.columns != 0 && weights.columns != 1) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the array for the weights has %" PRId64 " columns",
                    weights.columns);
    }
    coppice_integers wide = {sizeof wide, weights.first_row, weights.rows,  weights.values,
                             64,          weights.memory,    weights.stream};
    coppice_integers accepted;
    TRY(accept_integers(&wide, order->forest->info.edges, "weights", &accepted));
    order->wanted[EDGE_WEIGHTS] = as_words(accepted);
    return COPPICE_OK;
}

static coppice_status accept_arrays(edge_order *order, const coppice_forest_edges *given)
{
    int64_t count = order->forest->info.edges;
    coppice_forest_edges arrays;
    TRY(read_sized(&arrays, sizeof arrays, given, "coppice_forest_edges"));
    TRY(accept_integers(arrays.from, count, "first ends", &order->wanted[FROM_ENDS]));
    TRY(accept_integers(arrays.to, count, "second ends", &order->wanted[TO_ENDS]));
    TRY(accept_entries(order, arrays.entries));
    return accept_weights(order, arrays.weights);
}

static coppice_status list_picks(edge_order *order, const graph_part *part)
{
    const coppice_forest *forest = order->forest;
    index_range own = vertices_of(part->shape);
    int32_t most = edge_block_limit(forest->home.context);
    for (int32_t first = own.first; first < own.end; first += most) {
        int32_t count = (int32_t)smaller(most, own.end - first);
        found_edges *picked = NEW(&order->work.memory, found_edges, 1);
        coppice_block *edges =
            block_create(&order->work, part->owner, count * (int64_t)sizeof(forest_edge));
        TRY(agree(forest->home.context,
                  picked == NULL ? COPPICE_OUT_OF_MEMORY : store_status(&order->work)));
        *picked = (found_edges){{edges, count}, order->lists};
        order->lists = picked;
        submit_on_part(
            forest, part, (forest_step){FOREST_LIST_PICKS, .range = {first, first + count}},
            BLOCKS({forest->picks[part->owner], COPPICE_READ}, {edges, COPPICE_CONCURRENT}));
    }
    return COPPICE_OK;
}

static coppice_status rank_entries(edge_order *order)
{
    const coppice_forest *forest = order->forest;
    coppice_context *context = forest->home.context;
    ranking entries = order->entries =
        new_ranking(&order->work, order->root, forest->graph->entries);
    TRY(agree(context, store_status(&order->work)));
    coppice_operand bits = {entries.bits, COPPICE_CONCURRENT};
    submit_at_owner(forest, (forest_step){FOREST_FILL, .range = {0, entries.words}}, BLOCKS(bits));
    for (const found_edges *some = order->lists; some != NULL; some = some->next) {
        submit_at_owner(forest, (forest_step){FOREST_MARK_ENTRIES, .range = {0, some->list.count}},
                        BLOCKS(bits, {some->list.edges, COPPICE_READ}));
    }
    submit_ranking(forest, entries);
    return COPPICE_OK;
}

static coppice_status deliver_column(edge_order *order, edge_column column)
{
    const coppice_forest *forest = order->forest;
    int64_t words = forest->info.edges * (column >= WIDE_ENTRIES ? 2 : 1);
    coppice_block *sorted = block_create(&order->work, order->root, 4 * words);
    TRY(agree(forest->home.context, store_status(&order->work)));
    for (const found_edges *some = order->lists; some != NULL; some = some->next) {
        submit_at_owner(
            forest,
            (forest_step){
                FOREST_PLACE, {0, some->list.count}, column, .round = forest->graph->base},
            BLOCKS({sorted, COPPICE_CONCURRENT}, {order->entries.bits, COPPICE_READ},
                   {order->entries.ranks, COPPICE_READ}, {some->list.edges, COPPICE_READ}));
    }
    TRY(deliver_runs(forest->home.context, &(integer_run){sorted, order->root, .count = words}, 1,
                     0, &order->wanted[column]));
    block_discard(sorted);
    return COPPICE_OK;
}

static coppice_status require_room(const edge_order *order)
{
    const coppice_graph *graph = order->forest->graph;
    coppice_context *context = graph->home.context;
    bool uses_host =
        owner_is_local(context, order->root) && owner_at(context, order->root)->gpu < 0;
    double bytes = (double)graph->entries / 4 + 8.0 * (double)order->forest->info.edges +
                   (graph->is_symmetric ? (double)sizeof(forest_edge) * graph->vertices : 0);
    return require_memory(context, "sorting the forest's edges", uses_host ? bytes : 0);
}

static coppice_status deliver_edges(edge_order *order, const coppice_forest_edges *given)
{
    const coppice_forest *forest = order->forest;
    TRY(agree(forest->home.context, accept_arrays(order, given)));
    if (forest->info.edges == 0) {
        return COPPICE_OK;
    }
    order->root = coppice_block_owner(forest->labels);
    TRY(require_room(order));
    for (int p = 0; forest->picks != NULL && p < forest->graph->part_count; p++) {
        TRY(list_picks(order, &forest->graph->parts[p]));
    }
    TRY(rank_entries(order));
    for (edge_column column = FROM_ENDS; column <= EDGE_WEIGHTS; column++) {
        if (sum_of_all(forest->home.context, order->wanted[column].count > 0) > 0) {
            TRY(deliver_column(order, column));
        }
    }
    return COPPICE_OK;
}

coppice_status coppice_forest_get_edges(coppice_forest *forest, const coppice_forest_edges *edges)
{
    if (forest == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the forest is NULL");
    }
    edge_order order = {forest, {.context = forest->home.context}, .lists = forest->stages};
    coppice_status status = deliver_edges(&order, edges);
    store_recycle(&order.work);
    return finish_call(forest->home.context, status);
}
