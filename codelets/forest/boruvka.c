/* Each loop asks for the cache lines that the next one needs. */
#include "codelets/forest/boruvka.h"

enum { SEGMENT_PIECE = 16, COMPONENT_PIECE = 1 << 10, AHEAD = 8 };

/* Two steps without a branch bring most ends to their root, and make find_root's foreseeable. */
static inline void climb(const forest_view *view, edge_link *links, int32_t length)
{
    const int32_t *parents = words_at(view, ROUND_PARENTS);
    for (int step = 0; step < 2; step++) {
        for (int32_t k = 0; k < length; k++) {
            links[k].roots[0] = load_word(&parents[links[k].roots[0]]);
            links[k].roots[1] = load_word(&parents[links[k].roots[1]]);
        }
    }
}

static inline void offer_segment(const forest_view *view, int32_t segment)
{
    edge_link *links = links_of(view, segment);
    int32_t length = length_of(view, segment);
    if (view->given.round > 0) {
        climb(view, links, length);
    }
    int32_t kept = 0;
    for (int32_t k = 0; k < length; k++) {
        edge_link link = link_at(view, segment, k);
        __builtin_prefetch(&offers_of(view)[link.roots[0]]);
        __builtin_prefetch(&offers_of(view)[link.roots[1]]);
        links[kept] = link;
        kept += link.roots[0] != link.roots[1];
    }
    close_segment(view, segment, kept);

    int32_t ends[2 * SEGMENT_LINKS]; /* those whose offer may win */
    int count = 0;
    for (int32_t end = 0; end < 2 * kept; end++) {
        const edge_link *link = &links[end >> 1];
        ends[count] = end;
        count += link->offer >> 32 <= held_offer(view, link->roots[end & 1]) >> 32;
    }
    for (int k = 0; k < count; k++) {
        const edge_link *link = &links[ends[k] >> 1];
        offer_to(view, link->roots[ends[k] & 1], link->offer);
    }
}

void offer_edges_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const forest_view view = view_forest_step(arguments, data);
    for (index_range piece = {0};
         next_piece(view.given.range, view.given.member, SEGMENT_PIECE, &piece);) {
        for (int32_t segment = piece.first; segment < piece.end; segment++) {
            offer_segment(&view, segment);
        }
    }
}

static inline int join_piece(const forest_view *view, index_range piece)
{
    const edge_offer *offers = offers_of(view);
    const int32_t *parents = words_at(view, ROUND_PARENTS);
    int32_t wanted[COMPONENT_PIECE] = {0};
    int count = 0;
    for (int32_t component = piece.first; component < piece.end; component++) {
        wanted[count] = component;
        count += offers[component] != NO_OFFER;
    }
    for (int k = 0; k < count; k++) {
        __builtin_prefetch(offered_edge(view, offers[wanted[k]]));
    }
    int joined = 0;
    for (int k = 0; k < count; k++) {
        if (k + AHEAD < count) {
            const forest_edge *coming = offered_edge(view, offers[wanted[k + AHEAD]]);
            __builtin_prefetch(&parents[coming->components[0]]);
            __builtin_prefetch(&parents[coming->components[1]]);
        }
        joined += accept_offer(view, wanted[k]);
    }
    return joined;
}

void join_components_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const forest_view view = view_forest_step(arguments, data);
    unsigned long long joined = 0;
    for (index_range piece = {0};
         ledger_of(&view)->busy_round == view.given.round &&
         next_piece(view.given.range, view.given.member, COMPONENT_PIECE, &piece);) {
        joined += join_piece(&view, piece);
    }
    __atomic_fetch_add(&ledger_of(&view)->joined, joined, __ATOMIC_RELAXED);
}
