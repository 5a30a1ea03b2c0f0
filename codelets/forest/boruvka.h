/* A round of Boruvka's algorithm on a batch: each edge is offered to the components at its ends,
 * and each component is joined along the lightest that it got. */
#ifndef CODELETS_FOREST_BORUVKA_H
#define CODELETS_FOREST_BORUVKA_H

#include "codelets/forest/tasks.h"

/* The blocks of both tasks. FOREST_OFFER visits segments of a batch of `number` edges, and
 * FOREST_JOIN the components; it notes for each that loses its root the place of the edge. */
enum { ROUND_PARENTS = 1, ROUND_OFFERS, ROUND_BATCH, ROUND_LINKS, ROUND_LENGTHS };
enum { ROUND_CHOSEN = ROUND_LINKS };

/* A coarse key above the edge's place in the batch. */
typedef unsigned long long edge_offer;
#define NO_OFFER (~0ULL)

/* What a round needs of an edge. A segment drops its own dead links, so no counter is shared. */
typedef struct __attribute__((aligned(16))) edge_link {
    int32_t roots[2];
    edge_offer offer;
} edge_link;

enum { SEGMENT_LINKS = 256 };

SHARED_RULE edge_offer *offers_of(const forest_view *view)
{
    return (edge_offer *)view->at[ROUND_OFFERS];
}

SHARED_RULE edge_link *links_of(const forest_view *view, int32_t segment)
{
    return (edge_link *)view->at[ROUND_LINKS] + (int64_t)segment * SEGMENT_LINKS;
}

SHARED_RULE const forest_edge *offered_edge(const forest_view *view, edge_offer made)
{
    return &edges_at(view, ROUND_BATCH)[(uint32_t)made];
}

SHARED_RULE int32_t length_of(const forest_view *view, int32_t segment)
{
    int32_t rest = view->given.number - segment * SEGMENT_LINKS;
    return view->given.round > 0  ? words_at(view, ROUND_LENGTHS)[segment]
           : rest < SEGMENT_LINKS ? rest
                                  : SEGMENT_LINKS;
}

/* Round 0 makes the links. */
SHARED_RULE edge_link link_at(const forest_view *view, int32_t segment, int32_t k)
{
    if (view->given.round > 0) {
        edge_link link = links_of(view, segment)[k];
        link.roots[0] = find_root(words_at(view, ROUND_PARENTS), link.roots[0]);
        link.roots[1] = find_root(words_at(view, ROUND_PARENTS), link.roots[1]);
        return link;
    }
    uint32_t place = (uint32_t)(segment * SEGMENT_LINKS + k);
    forest_edge edge = *offered_edge(view, place);
    edge_link link = {{edge.components[0], edge.components[1]},
                      (edge_offer)coarse_key(&view->given.scale, edge.key) << 32 | place};
    return link;
}

SHARED_RULE void close_segment(const forest_view *view, int32_t segment, int32_t length)
{
    int32_t *busy_round = &ledger_of(view)->busy_round;
    words_at(view, ROUND_LENGTHS)[segment] = length;
    /* Reading first keeps all segments from writing to the same word. */
    if (length > 0 && BY_DEVICE(*busy_round, load_word(busy_round)) != view->given.round) {
        store_word(busy_round, view->given.round);
    }
}

SHARED_RULE bool is_tied(edge_offer a, edge_offer b)
{
    return (a ^ b) >> 32 == 0 && b != NO_OFFER;
}

/* Only equal coarse keys cost a read of the two edges. */
SHARED_RULE bool beats(const forest_view *view, edge_offer mine, edge_offer held)
{
    return is_tied(mine, held)
               ? is_lighter(offered_edge(view, mine)->key, offered_edge(view, held)->key)
               : mine < held;
}

SHARED_RULE edge_offer held_offer(const forest_view *view, int32_t root)
{
    const edge_offer *slot = &offers_of(view)[root];
    return BY_DEVICE(*(const volatile edge_offer *)slot, __atomic_load_n(slot, __ATOMIC_RELAXED));
}

SHARED_RULE void offer_to(const forest_view *view, int32_t root, edge_offer mine)
{
    edge_offer *slot = &offers_of(view)[root];
    edge_offer held = held_offer(view, root);
#ifdef __CUDA_ARCH__
    /* A minimum needs no second try, but settles a tie by place. Whoever meets one takes the truly
     * lighter of the two on to the loop. */
    if (mine < held && !is_tied(mine, held)) {
        edge_offer met = atomicMin(slot, mine);
        if (!is_tied(mine, met)) {
            return;
        }
        held = min(mine, met);
        mine = beats(view, mine, met) ? mine : met;
    }
#endif
    while (mine != held && beats(view, mine, held)) {
        edge_offer met =
            BY_DEVICE(atomicCAS(slot, held, mine), __sync_val_compare_and_swap(slot, held, mine));
        held = met == held ? mine : met;
    }
}

/* Whether it joined two. The winning offers close no cycle, but two components may share one. */
SHARED_RULE bool accept_offer(const forest_view *view, int32_t component)
{
    edge_offer best = offers_of(view)[component];
    if (best == NO_OFFER) {
        return false;
    }
    offers_of(view)[component] = NO_OFFER;
    int32_t *parents = words_at(view, ROUND_PARENTS);
    int32_t low = offered_edge(view, best)->components[0];
    int32_t high = offered_edge(view, best)->components[1];
    /* The higher root goes under the lower. A root is replaced only once, so its word of
     * ROUND_CHOSEN has one writer. */
    do {
        int32_t a = find_root(parents, low);
        int32_t b = find_root(parents, high);
        if (a == b) {
            return false;
        }
        low = a < b ? a : b;
        high = a < b ? b : a;
    } while (!replace_if(&parents[high], high, low));
    words_at(view, ROUND_CHOSEN)[high] = (int32_t)(uint32_t)best;
    return true;
}

#endif
