/* A core lists candidates, and sifts them in short loops that let their cache misses overlap. */
#include "codelets/forest/collect.h"

enum { PIECE = 1 << 10, CANDIDATES = 1 << 9, AHEAD = 16 };

typedef struct candidate {
    int32_t tail;
    int32_t arc;
} candidate;

SHARED_RULE void sift(const forest_view *view, candidate *list, int count)
{
    const int32_t *labels = words_at(view, COLLECT_LABELS);
    const int32_t *heads = lists_of(view).neighbours;
    const char *numbers = view->at[PART_NUMBERS];
    int joining = 0;
    for (int k = 0; k < count; k++) {
        __builtin_prefetch(&labels[heads[list[k + AHEAD < count ? k + AHEAD : k].arc]]);
        list[joining] = list[k];
        joining += joins_components(view, list[k].tail, list[k].arc);
    }
    for (int k = 0; k < joining; k++) {
        __builtin_prefetch(&numbers[(int64_t)list[k].arc * view->given.part.number_bytes]);
    }
    int taken = 0;
    for (int k = 0; k < joining; k++) {
        list[taken] = list[k];
        taken += passes_filter(view, list[k].arc);
    }
    if (taken > 0) {
        uint64_t place = __atomic_fetch_add(&ledger_of(view)->collected, taken, __ATOMIC_RELAXED);
        for (int k = 0; k < taken; k++) {
            write_collected(view, place + k, list[k].tail, list[k].arc);
        }
    }
}

SHARED_RULE void collect_piece(weight_type type, const forest_view *view, index_range runs)
{
    candidate list[CANDIDATES + RUN_ARCS];
    int count = 0;
    arc_cursor at = {.tail =
                         search_tail(view, view->given.part.shape.first, runs.first * RUN_ARCS)};
    for (int32_t run = runs.first; run < runs.end; run++) {
        at.first = run * RUN_ARCS;
        at.left = light_arcs(type, view, at.first);
        while (next_arc(view, &at)) {
            list[count++] = (candidate){at.tail, at.arc};
            __builtin_prefetch(&lists_of(view).neighbours[at.arc]);
        }
        if (count >= CANDIDATES || run + 1 == runs.end) {
            sift(view, list, count);
            count = 0;
        }
    }
}

void collect_edges_cpu(const worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const forest_view view = view_forest_step(arguments, data);
    for (index_range piece = {0}; next_piece(view.given.range, view.given.member, PIECE, &piece);) {
        FOR_WEIGHT_TYPE(view.given.part.weights, collect_piece, &view, piece);
    }
}
