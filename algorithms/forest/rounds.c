#include "algorithms/forest/rounds.h"

#include "codelets/forest/boruvka.h"
#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/status.h"

/* Between two looks at the ledgers. On a GPU a look costs as much as several empty rounds. */
enum { ROUNDS_ON_CORES = 2, ROUNDS_ON_A_GPU = 7 };

static int32_t segments_of(const edge_batch *batch)
{
    return (int32_t)divide_up(batch->list.count, SEGMENT_LINKS);
}

static void describe_batch(growth *state, int h)
{
    edge_batch *batch = &state->batches[h];
    store *stage = &state->walk.mail;
    int owner = state->walk.holders[h].owner;
    int64_t components = state->components;
    batch->parents = block_create(stage, owner, 4 * components);
    batch->offers = block_create(stage, owner, components * (int64_t)sizeof(edge_offer));
    batch->chosen = block_create(stage, owner, 4 * components);
    batch->links = block_create(stage, owner, batch->list.count * (int64_t)sizeof(edge_link));
    batch->lengths = block_create(stage, owner, 4LL * segments_of(batch));
    batch->roots = new_ranking(stage, owner, components);
    batch->counted_before = reported_ledger(state, h)->joined;
}

static void submit_round(const growth *state, const edge_batch *batch, int32_t round)
{
    index_range components = {0, state->components};
    coppice_operand parents = {batch->parents, COPPICE_CONCURRENT};
    coppice_operand offers = {batch->offers, COPPICE_CONCURRENT};
    coppice_operand edges = {batch->list.edges, COPPICE_READ};
    if (round == 0) {
        submit_at_owner(state->forest, (forest_step){FOREST_START, .range = components},
                        BLOCKS(parents, offers));
    }
    submit_at_owner(
        state->forest,
        (forest_step){
            FOREST_OFFER, {0, segments_of(batch)}, batch->list.count, round, .scale = state->scale},
        BLOCKS(parents, offers, edges, {batch->links, COPPICE_CONCURRENT},
               {batch->lengths, COPPICE_CONCURRENT}));
    submit_at_owner(state->forest, (forest_step){FOREST_JOIN, components, .round = round},
                    BLOCKS(parents, offers, edges, {batch->chosen, COPPICE_CONCURRENT}));
}

/* A batch is done once a round has found no edge between two components. */
static bool is_busy(const growth *state, int h, int32_t rounds_done)
{
    return state->batches[h].list.count > 0 &&
           (rounds_done == 0 || reported_ledger(state, h)->busy_round == rounds_done - 1);
}

static coppice_status run_rounds(growth *state, int count)
{
    bool on_gpu = owner_at(state->walk.context, state->walk.holders[0].owner)->gpu >= 0;
    int32_t at_once = on_gpu ? ROUNDS_ON_A_GPU : ROUNDS_ON_CORES;
    for (int32_t done = 0;; done += at_once) {
        bool has_work = false;
        for (int h = 0; h < count; h++) {
            for (int32_t round = done; round < done + at_once && is_busy(state, h, done); round++) {
                submit_round(state, &state->batches[h], round);
                has_work = true;
            }
        }
        if (!has_work) {
            return COPPICE_OK;
        }
        TRY(await_ledgers(state));
    }
}

static coppice_status keep_chosen(growth *state, int h, store *kept)
{
    edge_batch *batch = &state->batches[h];
    int32_t joined = (int32_t)(reported_ledger(state, h)->joined - batch->counted_before);
    coppice_block *chosen_edges =
        block_create(kept, state->walk.holders[h].owner, joined * (int64_t)sizeof(forest_edge));
    TRY(agree_on_blocks(&state->walk, kept));
    submit_root_marks(state->forest, batch->roots.bits, batch->parents,
                      (index_range){0, state->components});
    submit_ranking(state->forest, batch->roots);
    submit_at_owner(state->forest, (forest_step){FOREST_KEEP, .range = {0, state->components}},
                    BLOCKS({chosen_edges, COPPICE_CONCURRENT}, {batch->roots.bits, COPPICE_READ},
                           {batch->roots.ranks, COPPICE_READ}, {batch->list.edges, COPPICE_READ},
                           {batch->chosen, COPPICE_READ}));
    batch->list = (edge_list){chosen_edges, joined};
    return COPPICE_OK;
}

coppice_status reduce_to_forests(growth *state, int count, store *kept)
{
    for (int h = 0; h < count; h++) {
        describe_batch(state, h);
    }
    TRY(agree_on_blocks(&state->walk, &state->walk.mail));
    TRY(run_rounds(state, count));
    for (int h = 0; h < count; h++) {
        if (state->batches[h].list.count > 0) {
            TRY(keep_chosen(state, h, kept));
        }
    }
    return COPPICE_OK;
}
