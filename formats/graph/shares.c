#include "formats/graph/shares.h"

#include "codelets/integers.h"
#include "formats/growth.h"
#include "runtime/ranks/collective.h"

#include <stdlib.h>
#include <string.h>

/* The arrays travel one at a time, which bounds the memory beside the share. */
typedef struct arc_array {
    char *elements;
    size_t size;
} arc_array;

static int array_count(const triplets *list)
{
    return list->is_pattern ? 2 : 3;
}

static arc_array array_of(const triplets *list, int which)
{
    return which == 2
               ? (arc_array){(char *)list->value, sizeof *list->value}
               : (arc_array){(char *)(which == 0 ? list->row : list->column), sizeof(int32_t)};
}

static int64_t cut_at(int64_t first, int64_t end, int rank, int ranks)
{
    return first + (end - first) * rank / ranks;
}

static void copy_elements(arc_array to, int64_t place, const void *from, int64_t first,
                          int64_t count)
{
    if (count > 0) {
        memcpy(to.elements + (size_t)place * to.size, (const char *)from + (size_t)first * to.size,
               (size_t)count * to.size);
    }
}

static coppice_status note_batch(dealer *cards, int64_t count)
{
    TRY(make_room(&cards->batch_end, &cards->capacity, cards->batches, sizeof *cards->batch_end));
    cards->total += count;
    cards->batch_end[cards->batches++] = cards->total;
    return COPPICE_OK;
}

static coppice_status deal_arrays(dealer *cards, const triplets *batch, int64_t count,
                                  arena *memory)
{
    int rank = coppice_context_rank(cards->context);
    int ranks = coppice_context_ranks(cards->context);
    int64_t mine = cut_at(0, count, rank + 1, ranks) - cut_at(0, count, rank, ranks);
    int64_t *starts = NEW(memory, int64_t, ranks + 1);
    coppice_status status = starts != NULL ? note_batch(cards, count) : COPPICE_OUT_OF_MEMORY;
    TRY(agree(cards->context,
              status == COPPICE_OK ? triplets_make_room(&cards->held, mine) : status));
    for (int other = 0; other <= ranks && rank == 0; other++) {
        starts[other] = cut_at(0, count, other, ranks);
    }
    for (int which = 0; which < array_count(&cards->held); which++) {
        arc_array dealt = array_of(batch, which);
        parcels received;
        TRY(exchange(cards->context, COPPICE_OK, (parcels){dealt.elements, starts}, dealt.size,
                     memory, &received));
        copy_elements(array_of(&cards->held, which), cards->held.count, received.elements, 0, mine);
    }
    cards->held.count += mine;
    return COPPICE_OK;
}

coppice_status deal_batch(dealer *cards, const triplets *batch, int64_t count)
{
    arena memory = {0};
    coppice_status status = deal_arrays(cards, batch, count, &memory);
    arena_release(&memory);
    return status;
}

/* How many arcs of a batch were dealt to `holder`, and belong in the share of `owner`. */
static int64_t overlap(const dealer *cards, int64_t batch, int holder, int owner)
{
    int ranks = coppice_context_ranks(cards->context);
    int64_t batch_start = batch > 0 ? cards->batch_end[batch - 1] : 0;
    int64_t first = cut_at(batch_start, cards->batch_end[batch], holder, ranks);
    int64_t end = cut_at(batch_start, cards->batch_end[batch], holder + 1, ranks);
    int64_t share_first = cut_at(0, cards->total, owner, ranks);
    int64_t share_end = cut_at(0, cards->total, owner + 1, ranks);
    return larger(0, smaller(end, share_end) - larger(first, share_first));
}

static coppice_status collect_array(dealer *cards, int which, int64_t *starts, arena *memory)
{
    int rank = coppice_context_rank(cards->context);
    arc_array share = array_of(&cards->held, which);
    parcels received;
    TRY(exchange(cards->context, COPPICE_OK, (parcels){share.elements, starts}, share.size, memory,
                 &received));
    int64_t place = 0;
    for (int64_t batch = 0; batch < cards->batches; batch++) {
        for (int holder = 0; holder < coppice_context_ranks(cards->context); holder++) {
            int64_t count = overlap(cards, batch, holder, rank);
            copy_elements(share, place, received.elements, received.starts[holder], count);
            received.starts[holder] += count;
            place += count;
        }
    }
    return COPPICE_OK;
}

coppice_status collect_shares(dealer *cards)
{
    int rank = coppice_context_rank(cards->context);
    int ranks = coppice_context_ranks(cards->context);
    int64_t share = cut_at(0, cards->total, rank + 1, ranks) - cut_at(0, cards->total, rank, ranks);
    TRY(require_memory(cards->context, "sharing out the arcs", (double)share * sizeof(double)));
    int64_t *starts = allocate(ranks + 1, sizeof *starts);
    coppice_status status = agree(
        cards->context, starts != NULL ? triplets_make_room(&cards->held, share - cards->held.count)
                                       : COPPICE_OUT_OF_MEMORY);
    for (int owner = 0; owner < ranks && status == COPPICE_OK; owner++) {
        starts[owner + 1] = starts[owner];
        for (int64_t batch = 0; batch < cards->batches; batch++) {
            starts[owner + 1] += overlap(cards, batch, rank, owner);
        }
    }
    for (int which = 0; which < array_count(&cards->held) && status == COPPICE_OK; which++) {
        arena memory = {0};
        status = collect_array(cards, which, starts, &memory);
        arena_release(&memory);
    }
    cards->held.count = share;
    free(starts);
    return status;
}

void dealer_release(dealer *cards)
{
    triplets_release(&cards->held);
    free(cards->batch_end);
}
