/* A graph from a generator: each rank draws the share of the slots that suits its speed. */
#include "algorithms/graph/build.h"

#include "codelets/graph/draw.h"
#include "codelets/integers.h"
#include "formats/generate/graph_specs.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <math.h>

typedef struct generator_request {
    const char *spec;
    const coppice_generator_options *options;
} generator_request;

static coppice_status read_request(const generator_request *request, graph_recipe *recipe,
                                   bool *is_undirected)
{
    coppice_generator_options options;
    TRY(read_sized(&options, sizeof options, request->options, "coppice_generator_options"));
    *is_undirected = options.undirected != 0;
    return read_graph_spec(request->spec, request->options != NULL ? options.seed : 1, recipe);
}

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

static coppice_status supply_drawn_arcs(void *request, coppice_graph *graph, batch_list *list)
{
    coppice_context *context = graph->home.context;
    graph_recipe recipe;
    TRY(agree(context, read_request(request, &recipe, &graph->is_symmetric)));
    TRY(require_one_request(context, &recipe, graph->is_symmetric));
    graph->vertices = recipe.vertices;
    graph->base = 1;
    int64_t first = first_slot_of(context, coppice_context_rank(context), recipe.slots);
    int64_t slots = first_slot_of(context, coppice_context_rank(context) + 1, recipe.slots) - first;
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

coppice_status coppice_graph_generate(coppice_context *context, const char *spec,
                                      const coppice_generator_options *options,
                                      coppice_graph **graph)
{
    generator_request request = {spec, options};
    return build_graph(context, supply_drawn_arcs, &request, graph);
}
