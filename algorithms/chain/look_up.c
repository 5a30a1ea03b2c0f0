#include "algorithms/chain/look_up.h"

#include "codelets/array/copy.h"
#include "codelets/array/slice.h"
#include "codelets/chain/unfold.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <string.h>

static int32_t run_of(const chain_table *table, int32_t vertex)
{
    return vertex / SQUARE / table->shape.side;
}

static int owner_of_row(const chain_table *table, int32_t row)
{
    return coppice_block_owner(tile_of(table, row, row)->data);
}

coppice_status look_up_cost(const chain_table *table, int32_t i, int32_t j, exact_cost *least)
{
    coppice_context *context = table->home.context;
    coppice_block *tile = tile_of(table, run_of(table, i), run_of(table, j))->data;
    arithmetic kind = table->shape.kind;
    union {
        exact_cost wide;
        int32_t narrow;
        double real;
        int64_t whole;
    } cell = {0};
    if (owner_is_local(context, coppice_block_owner(tile))) {
        submit_bytes_out(context, tile,
                         square_start(table->shape, i / SQUARE, j / SQUARE) +
                             (int64_t)cell_in_square(i, j) * cost_bytes(kind),
                         &cell, COPPICE_HOST, cost_bytes(kind));
    }
    TRY(settle(context));
    broadcast(context, owner_at(context, coppice_block_owner(tile))->rank, &cell, sizeof cell);
    *least = kind == IN_32_BITS   ? (exact_cost)cell.narrow
             : kind == IN_DOUBLES ? (exact_cost)cell.real
             : kind == IN_64_BITS ? (exact_cost)cell.whole
                                  : cell.wide;
    return COPPICE_OK;
}

/* The states pass from the owner of one row to that of the next. Returns where they end. */
static coppice_block *submit_unfolding(const chain_table *table, int32_t i, int32_t j,
                                       coppice_block *const *by_owner)
{
    coppice_context *context = table->home.context;
    coppice_block *states = by_owner[owner_of_row(table, run_of(table, i))];
    if (owner_is_local(context, coppice_block_owner(states))) {
        vertex_state *start =
            memset(block_open(states, COPPICE_WRITE), 0, (size_t)coppice_block_bytes(states));
        start->open_end = j;
        block_close(states);
    }
    for (int32_t row = run_of(table, i); row <= run_of(table, j); row++) {
        coppice_block *next = by_owner[owner_of_row(table, row)];
        if (next != states) {
            submit_slice(context, next, states, 0, coppice_block_bytes(states));
            block_discard(states);
            states = next;
        }
        for (int32_t column = run_of(table, j); column >= row; column--) {
            submit_unfold(context, states, i, j - i + 1, table->shape,
                          *tile_of(table, row, column));
        }
    }
    return states;
}

static coppice_status unfold(const chain_table *table, int32_t i, int32_t j, store *temporary,
                             int32_t *ends)
{
    coppice_context *context = table->home.context;
    int64_t count = j - i + 1;
    coppice_block **by_owner =
        NEW(&temporary->memory, coppice_block *, coppice_owner_count(context));
    for (int p = 0; p < coppice_owner_count(context) && by_owner != NULL; p++) {
        by_owner[p] = block_create(temporary, p, count * (int64_t)sizeof(vertex_state));
    }
    TRY(agree(context, by_owner == NULL ? COPPICE_OUT_OF_MEMORY : store_status(temporary)));
    coppice_block *states = submit_unfolding(table, i, j, by_owner);
    TRY(settle(context));
    if (owner_is_local(context, coppice_block_owner(states))) {
        const vertex_state *found = block_open(states, COPPICE_READ);
        for (int64_t k = 0; k < count; k++) {
            ends[k] = found[k].end - i;
        }
        block_close(states);
    }
    broadcast(context, owner_at(context, coppice_block_owner(states))->rank, ends,
              count * (int64_t)sizeof *ends);
    return COPPICE_OK;
}

coppice_status look_up_order(const chain_table *table, int32_t i, int32_t j, int32_t *ends)
{
    store temporary = {.context = table->home.context};
    coppice_status status = unfold(table, i, j, &temporary, ends);
    store_recycle(&temporary);
    return status;
}
