/* A core lists candidates, and sifts them in short loops that let their cache misses overlap. */
#include "codelets/forest/collect.h"

enum { PIECE = 1 << 10, LISTS_AT_ONCE = 1 << 9, CANDIDATES = 1 << 9, AHEAD = 16 };

/* It is sifted only between runs, so it has room for a run more. */
typedef struct candidates {
    int count;
    placed_arc list[CANDIDATES + RUN_ARCS];
} candidates;

SHARED_RULE void sift(const forest_view *view, candidates *found)
{
    const int32_t *labels = words_at(view, COLLECT_LABELS);
    const int32_t *heads = lists_of(view).neighbours;
    const char *numbers = view->at[PART_NUMBERS];
    placed_arc *list = found->list;
    int count = found->count;
    int joining = 0;
    for (int k = 0; k < count; k++) {
        __builtin_prefetch(&labels[heads[list[k + AHEAD < count ? k + AHEAD : k].arc]]);
        placed_arc next = list[joining] = list[k];
        joining += joins_components(view, next);
    }
    for (int k = 0; k < joining; k++) {
        __builtin_prefetch(&numbers[(int64_t)list[k].arc * view->given.part.number_bytes]);
    }
    int taken = 0;
    for (int k = 0; k < joining; k++) {
        placed_arc next = list[taken] = list[k];
        taken += passes_filter(view, next.arc);
    }
    if (taken > 0) {
        uint64_t place = __atomic_fetch_add(&ledger_of(view)->collected, taken, __ATOMIC_RELAXED);
        for (int k = 0; k < taken; k++) {
            write_collected(view, place + k, list[k]);
        }
    }
    found->count = 0;
}

/* A bit for each of `count` arcs. */
SHARED_RULE uint32_t light_arcs(weight_type type, const forest_view *view, int32_t first, int count)
{
    uint32_t all = ~0U >> (RUN_ARCS - count);
    if (takes_all_weights(view)) {
        return all;
    }
    if (type == WEIGHTS_UINT8 && first <= view->given.part.shape.out_arcs - RUN_ARCS) {
        return light_bytes(view, first) & all;
    }
    uint32_t light = 0;
    for (int k = count - 1; k >= 0; k--) {
        light = 2 * light + may_be_light(type, view, first + k);
    }
    return light;
}

SHARED_RULE uint32_t arcs_that_leave(bool from_giant, const forest_view *view, placed_arc first,
                                     uint32_t arcs)
{
    const int32_t *labels = words_at(view, COLLECT_LABELS);
    const int32_t *heads = &lists_of(view).neighbours[first.arc];
    uint32_t leaving = 0;
    for (; arcs != 0; arcs &= arcs - 1) {
        int32_t head = heads[__builtin_ctz(arcs)];
        bool leaves = from_giant ? !has_bit(view->at[COLLECT_GIANT], head)
                                 : labels[head] != labels[first.tail];
        leaving |= arcs & -arcs & -(uint32_t)leaves;
    }
    return leaving;
}

SHARED_RULE void read_list(weight_type type, const forest_view *view, int32_t tail,
                           index_range arcs, candidates *found)
{
    for (int32_t first = arcs.first; first < arcs.end; first += RUN_ARCS) {
        int count = arcs.end - first < RUN_ARCS ? arcs.end - first : RUN_ARCS;
        uint32_t left = light_arcs(type, view, first, count);
        if (is_in_giant(view, tail)) {
            left = arcs_that_leave(true, view, (placed_arc){tail, first}, left);
        } else if (view->given.filter.expects_few_to_join) {
            left = arcs_that_leave(false, view, (placed_arc){tail, first}, left);
        }
        for (; left != 0; left &= left - 1) {
            int32_t arc = first + __builtin_ctz(left);
            found->list[found->count++] = (placed_arc){tail, arc};
            __builtin_prefetch(&lists_of(view).neighbours[arc]);
        }
        if (found->count >= CANDIDATES) {
            sift(view, found);
        }
    }
}

/* The lists outside a giant lie far apart. */
SHARED_RULE void prefetch_list(weight_type type, const forest_view *view, int32_t vertex)
{
    int64_t arc = list_of(view, vertex).first;
    __builtin_prefetch((const char *)view->at[PART_WEIGHTS] + arc * weight_bytes(type));
    __builtin_prefetch(&lists_of(view).neighbours[arc]);
}

SHARED_RULE void collect_arcs(weight_type type, const forest_view *view, index_range arcs,
                              candidates *found)
{
    int32_t vertex = search_tail(view, view->given.part.shape.first, arcs.first);
    int32_t last = search_tail(view, vertex, arcs.end - 1);
    while (vertex <= last) {
        int32_t tails[LISTS_AT_ONCE] = {0};
        int count = 0;
        for (; vertex <= last && count < LISTS_AT_ONCE; vertex++) {
            index_range list = list_of(view, vertex);
            tails[count] = vertex;
            count += (list.first < list.end) & !(skips_giant(view) && is_in_giant(view, vertex));
        }
        for (int k = 0; k < count; k++) {
            if (skips_giant(view) && k + AHEAD / 2 < count) {
                prefetch_list(type, view, tails[k + AHEAD / 2]);
            }
            index_range list = list_of(view, tails[k]);
            list.first = list.first > arcs.first ? list.first : arcs.first;
            list.end = list.end < arcs.end ? list.end : arcs.end;
            read_list(type, view, tails[k], list, found);
        }
    }
}

void collect_edges_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const forest_view view = view_forest_step(arguments, data);
    candidates found = {0};
    for (index_range runs = {0}; next_piece(view.given.range, view.given.member, PIECE, &runs);) {
        index_range arcs = {runs.first * RUN_ARCS, runs.end < view.given.range.end
                                                       ? runs.end * RUN_ARCS
                                                       : view.given.part.shape.out_arcs};
        FOR_WEIGHT_TYPE(view.given.part.weights, collect_arcs, &view, arcs, &found);
    }
    sift(&view, &found);
}
