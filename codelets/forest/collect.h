/* Split a part's edges: those that pass a stage's filter and join two components go to a batch, in
 * any order. The indices are runs of 32 arcs, so a hub is shared like any other work. */
#ifndef CODELETS_FOREST_COLLECT_H
#define CODELETS_FOREST_COLLECT_H

#include "codelets/forest/arcs.h"

#include <math.h>

/* The blocks after the part. The batch has room for `number` edges; the ledger counts all. The
 * giant's vertices come as a bitmap too if its lists must be read: that fits a core's cache. */
enum { COLLECT_LABELS = AFTER_PART, COLLECT_BATCH, COLLECT_GIANT, RUN_ARCS = 32 };

/* A bit for each of the eight bytes, lowest first, that is at most `limit`. */
SHARED_RULE uint32_t bytes_at_most(uint64_t bytes, uint64_t limit)
{
    const uint64_t ones = 0x0101010101010101ULL;
    const uint64_t tops = ones << 7;
    uint64_t limits = limit * ones;
    /* With the top bits set on one side and cleared on the other, no byte borrows from the next. */
    uint64_t by_low_bits = (limits | tops) - (bytes & ~tops);
    uint64_t found = ((limits & ~bytes) | (~(limits ^ bytes) & by_low_bits)) & tops;
    /* The product gathers the eight bits in its highest byte. */
    return (uint32_t)((found >> 7) * 0x0102040810204080ULL >> 56);
}

SHARED_RULE bool takes_all_weights(const forest_view *view)
{
    return view->given.filter.heaviest.weight == INFINITY;
}

/* Where there are weights, the entry is left to passes_filter, as few arcs need it. */
SHARED_RULE bool may_be_light(weight_type type, const forest_view *view, int32_t arc)
{
    edge_key heaviest = view->given.filter.heaviest;
    return type == WEIGHTS_ONE ? entry_of(view, arc) <= heaviest.entry
                               : weight_at(view->at[PART_WEIGHTS], type, arc) <= heaviest.weight;
}

/* may_be_light for 32 weights of a byte. On a GPU they are a run, and so aligned. */
SHARED_RULE uint32_t light_bytes(const forest_view *view, int32_t first)
{
    const uint8_t *weights = (const uint8_t *)view->at[PART_WEIGHTS] + first;
    uint32_t light = 0;
    for (int k = 0; k < RUN_ARCS; k += 8) {
        uint64_t bytes;
        BY_DEVICE((void)(bytes = *(const uint64_t *)&weights[k]),
                  (void)memcpy(&bytes, &weights[k], sizeof bytes));
        light |= bytes_at_most(bytes, (uint8_t)view->given.filter.heaviest.weight) << k;
    }
    return light;
}

/* With reverses, every edge that leaves the giant is in a list outside it too. */
SHARED_RULE bool skips_giant(const forest_view *view)
{
    return view->given.part.is_symmetric && view->given.filter.giant >= 0;
}

SHARED_RULE bool is_in_giant(const forest_view *view, int32_t vertex)
{
    return words_at(view, COLLECT_LABELS)[vertex] == view->given.filter.giant;
}

typedef struct placed_arc {
    int32_t tail;
    int32_t arc;
} placed_arc;

/* Of the two arcs of an edge, one speaks for it: the one outside the giant, or else one chosen so
 * that low and high vertices get as many. */
SHARED_RULE bool joins_components(const forest_view *view, placed_arc at)
{
    const int32_t *labels = words_at(view, COLLECT_LABELS);
    int32_t head = lists_of(view).neighbours[at.arc];
    bool speaks = !view->given.part.is_symmetric | (((at.tail ^ head) & 1) == (at.tail < head));
    int32_t far = labels[head];
    return (far != labels[at.tail]) & (speaks | (far == view->given.filter.giant));
}

/* For an arc that may_be_light. */
SHARED_RULE bool passes_filter(const forest_view *view, int32_t arc)
{
    edge_key heaviest = view->given.filter.heaviest;
    return weight_of(view, arc) < heaviest.weight || entry_of(view, arc) <= heaviest.entry;
}

SHARED_RULE void write_collected(const forest_view *view, uint64_t counted, placed_arc at)
{
    int64_t place = (int64_t)(counted - view->given.first_place);
    if (place < view->given.number) {
        edges_at(view, COLLECT_BATCH)[place] =
            labelled_edge(view, words_at(view, COLLECT_LABELS), at.tail, at.arc);
    }
}

#endif
