#include "algorithms/graph/generate.h"

#include "algorithms/graph/build.h"
#include "codelets/graph/draw.h"
#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <math.h>

/* The clique of a vertex has two thirds of the largest size on average, and 90% of its arcs. */
double expected_arcs(const graph_recipe *graph)
{
    return graph->family == SSCA2 ? graph->vertices * (0.6 * graph->largest_clique + 1)
                                  : (double)graph->slots;
}

/* Counts the cliques, and writes their starts unless `starts` is NULL. */
static int32_t walk_cliques(const graph_recipe *graph, int32_t *starts)
{
    uint64_t key = random_word(graph->arc_key, UINT64_MAX - 1);
    int32_t count = 0;
    for (int32_t start = 0; start < graph->vertices && graph->family == SSCA2; count++) {
        if (starts != NULL) {
            starts[count] = start;
        }
        start += 1 + (int32_t)(random_word(key, (uint64_t)count) % (uint64_t)graph->largest_clique);
    }
    return count;
}

const int32_t *draw_cliques(graph_recipe *graph, arena *memory)
{
    graph->clique_count = walk_cliques(graph, NULL);
    int32_t *starts = NEW(memory, int32_t, graph->clique_count + 1);
    if (starts != NULL) {
        starts[walk_cliques(graph, starts)] = graph->vertices;
    }
    return starts;
}

typedef struct generator_request {
    coppice_status status;
    const graph_recipe *recipe;
    bool is_undirected;
} generator_request;

/* The ranks compare a hash, since shares of different graphs would fit together unnoticed. */
static coppice_status require_one_request(coppice_context *context, const graph_recipe *recipe,
                                          bool is_undirected)
{
    uint64_t kind = ((uint64_t)recipe->size * 8 + recipe->family) * 2 + is_undirected;
    uint64_t mine = random_word(random_word(recipe->arc_key, kind), (uint64_t)recipe->slots);
    return agree(context, lowest_of_all(context, mine) == mine
                              ? COPPICE_OK
                              : FAIL(COPPICE_INVALID_ARGUMENT,
                                     "the ranks disagree on the generator's spec or options"));
}

static int64_t first_slot_of(const coppice_context *context, int rank, int64_t slots)
{
    if (rank == coppice_context_ranks(context)) {
        return slots;
    }
    double shares = 0;
    for (int p = 0; p < first_owner_of(context, rank); p++) {
        shares += owner_at(context, p)->share;
    }
    return smaller(llround(shares * (double)slots), slots);
}

static coppice_status supply_drawn_arcs(void *source, coppice_graph *graph, batch_list *list)
{
    coppice_context *context = graph->home.context;
    const generator_request *request = source;
    TRY(agree(context, request->status));
    graph_recipe recipe = *request->recipe;
    graph->is_symmetric = request->is_undirected;
    TRY(require_one_request(context, &recipe, graph->is_symmetric));
    graph->vertices = recipe.vertices;
    graph->base = 1;
    int64_t first = first_slot_of(context, coppice_context_rank(context), recipe.slots);
    int64_t slots = first_slot_of(context, coppice_context_rank(context) + 1, recipe.slots) - first;
    /* In a batch a slot takes two ends and a weight of one byte. */
    TRY(require_room(graph, 9 * (double)slots, expected_arcs(&recipe)));

    int32_t capacity = batch_capacity(context, slots);
    reserve_batches(list, divide_up(slots, capacity));
    for (int64_t done = 0; done < slots; done += capacity) {
        add_batch(list, (int32_t)smaller(capacity, slots - done), WEIGHTS_UINT8);
    }
    const int32_t *starts = draw_cliques(&recipe, &list->home->memory);
    coppice_block *cliques = block_create_filled(
        list->home, EVERY_RANK, starts, (recipe.clique_count + 1) * (int64_t)sizeof *starts);
    coppice_block *scratch = local_scratch(list->home, DRAW_SCRATCH_BYTES);
    TRY(agree(context, store_status(list->home)));
    for (int b = 0; b < list->count; b++) {
        submit_draw(context, &list->batches[b], scratch, cliques, &recipe,
                    first + (int64_t)b * capacity);
    }
    return COPPICE_OK;
}

coppice_status generate_graph(coppice_context *context, coppice_status status,
                              const graph_recipe *recipe, bool is_undirected, coppice_graph **graph)
{
    generator_request request = {status, recipe, is_undirected};
    return build_graph(context, supply_drawn_arcs, &request, graph);
}
