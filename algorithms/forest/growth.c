#include "algorithms/forest/growth.h"

#include "codelets/integers.h"
#include "runtime/call.h"
#include "runtime/machine/owners.h"
#include "runtime/status.h"

coppice_status await_ledgers(growth *state)
{
    const traversal *walk = &state->walk;
    for (int h = 0; h < walk->holder_count; h++) {
        take_report(&state->ledgers, state->forest->ledgers[walk->holders[h].owner], 0);
    }
    TRY(settle(walk->context));
    share_reports(&state->ledgers);
    return COPPICE_OK;
}

static key_scale scale_of(const coppice_graph *graph)
{
    key_scale scale = {graph->weights.type != WEIGHTS_DOUBLE, graph->weights.least,
                       .entry_bits = bits_for((uint64_t)graph->entries)};
    scale.height_bits = bits_for(height_of(&scale, graph->weights.greatest));
    return scale;
}

coppice_status describe_growth(growth *state)
{
    traversal *walk = &state->walk;
    coppice_forest *forest = state->forest;
    state->ledgers = new_reports(&walk->home, sizeof(forest_ledger), 1);
    state->batches = NEW(&walk->home.memory, edge_batch, walk->holder_count);
    state->labels = new_result(walk, &forest->home);
    state->giant = new_replicas(walk, BITS);
    forest->ledgers =
        NEW(&forest->home.memory, coppice_block *, coppice_owner_count(walk->context));
    TRY(agree_on_blocks(walk, &forest->home));
    forest->labels = state->labels[0];
    for (int h = 0; h < walk->holder_count; h++) {
        int owner = walk->holders[h].owner;
        forest->ledgers[owner] =
            owner_is_local(walk->context, owner)
                ? block_create_filled(&forest->home, owner, &(forest_ledger){0},
                                      sizeof(forest_ledger))
                : block_create(&forest->home, owner, sizeof(forest_ledger));
    }
    state->batch_limit = edge_block_limit(walk->context);
    state->scale = scale_of(walk->graph);
    return agree_on_blocks(walk, &forest->home);
}
