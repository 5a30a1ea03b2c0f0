/* Split a part's edges: those that pass a stage's filter and join two components go to a batch, in
 * any order. The indices are runs of 32 arcs, so a hub is shared like any other work. */
#ifndef CODELETS_FOREST_COLLECT_H
#define CODELETS_FOREST_COLLECT_H

#include "codelets/forest/arcs.h"

#include <math.h>

/* The blocks after the part. The batch has room for `number` edges; the ledger counts all. */
enum { COLLECT_LABELS = AFTER_PART, COLLECT_BATCH, RUN_ARCS = 32 };

/* A bit for each of the eight bytes, lowest first, that is at most `limit`. */
SHARED_RULE uint32_t bytes_at_most(uint64_t bytes, uint64_t limit)
{
    const uint64_t ones = 0x0101010101010101ULL;
    const uint64_t tops = ones << 7;
    uint64_t limits = limit * ones;
    uint64_t by_low_bits = (limits | tops) - (bytes & ~tops);
    uint64_t found = ((limits & ~bytes) | (~(limits ^ bytes) & by_low_bits)) & tops;
    return (uint32_t)((found >> 7) * 0x0102040810204080ULL >> 56);
}

/* A bit for each arc of a run that may be light enough. */
SHARED_RULE uint32_t light_arcs(weight_type type, const forest_view *view, int32_t first)
{
    edge_key heaviest = view->given.filter.heaviest;
    int32_t count = view->given.part.shape.out_arcs - first;
    count = count < RUN_ARCS ? count : RUN_ARCS;
    if (heaviest.weight == INFINITY) {
        return ~0U >> (RUN_ARCS - count);
    }
    uint32_t light = 0;
    if (type == WEIGHTS_UINT8 && count == RUN_ARCS) {
        for (int k = 0; k < RUN_ARCS; k += 8) {
            uint64_t bytes;
            memcpy(&bytes, (const uint64_t *)view->at[PART_WEIGHTS] + (first + k) / 8, 8);
            light |= bytes_at_most(bytes, (uint8_t)heaviest.weight) << k;
        }
        return light;
    }
    for (int k = 0; k < count; k++) {
        bool is_light = type == WEIGHTS_ONE
                            ? entry_of(view, first + k) <= heaviest.entry
                            : weight_at(view->at[PART_WEIGHTS], type, first + k) <= heaviest.weight;
        light |= (uint32_t)is_light << k;
    }
    return light;
}

/* Some arcs of a run, in order. */
typedef struct arc_cursor {
    int32_t first;
    uint32_t left;
    int32_t arc;
    int32_t tail; /* of `arc`; at the start, any vertex that is not past it */
} arc_cursor;

SHARED_RULE int32_t end_of_list(const forest_view *view, int32_t vertex)
{
    return lists_of(view).offsets[vertex - view->given.part.shape.first + 1];
}

/* Go to the next arc that does not leave the giant. */
SHARED_RULE bool next_arc(const forest_view *view, arc_cursor *at)
{
    enum { NEARBY = 16 };
    while (at->left != 0) {
        at->arc = at->first + BY_DEVICE(__ffs(at->left) - 1, __builtin_ctz(at->left));
        for (int steps = 0; end_of_list(view, at->tail) <= at->arc; steps++) {
            at->tail = steps < NEARBY ? at->tail + 1 : search_tail(view, at->tail, at->arc);
        }
        if (words_at(view, COLLECT_LABELS)[at->tail] != view->given.filter.giant) {
            at->left &= at->left - 1;
            return true;
        }
        int32_t passed = end_of_list(view, at->tail) - at->first;
        at->left &= passed < RUN_ARCS ? ~0U << passed : 0;
    }
    return false;
}

/* Of the two arcs of an edge, one speaks for it: the one outside the giant, or else one chosen so
 * that low and high vertices get as many. */
SHARED_RULE bool joins_components(const forest_view *view, int32_t tail, int32_t arc)
{
    const int32_t *labels = words_at(view, COLLECT_LABELS);
    int32_t head = lists_of(view).neighbours[arc];
    bool speaks = !view->given.part.is_symmetric | (((tail ^ head) & 1) == (tail < head));
    int32_t far = labels[head];
    return (far != labels[tail]) & (speaks | (far == view->given.filter.giant));
}

/* For an arc of light_arcs. */
SHARED_RULE bool passes_filter(const forest_view *view, int32_t arc)
{
    edge_key heaviest = view->given.filter.heaviest;
    return weight_of(view, arc) < heaviest.weight || entry_of(view, arc) <= heaviest.entry;
}

SHARED_RULE void write_collected(const forest_view *view, uint64_t counted, int32_t tail,
                                 int32_t arc)
{
    int64_t place = (int64_t)(counted - view->given.first_place);
    if (place < view->given.number) {
        edges_at(view, COLLECT_BATCH)[place] =
            labelled_edge(view, words_at(view, COLLECT_LABELS), tail, arc);
    }
}

#endif
