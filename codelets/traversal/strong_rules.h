/* The steps between the searches for strong components. */
#ifndef CODELETS_TRAVERSAL_STRONG_RULES_H
#define CODELETS_TRAVERSAL_STRONG_RULES_H

#include "codelets/traversal/steps.h"

#include <string.h>

/* Blocks: a part's outgoing and incoming lists. The vertex with most paths through it wins. */
SHARED_RULE bool choose_pivot(step_view *step, int32_t vertex)
{
    const int32_t *out = &step->at[1][vertex - step->given.range.first];
    const int32_t *in = &step->at[2][vertex - step->given.range.first];
    /* The bits of a positive float order as it does, and leave the top one clear. */
    float paths = (float)(out[1] - out[0]) * (float)(in[1] - in[0]);
    uint32_t key = 0;
    memcpy(&key, &paths, sizeof key);
    /* The vertex is inverted, so that of equals the lowest wins. */
    note_best(&step->counts, (unsigned long long)key << 32 | ~(uint32_t)vertex);
    return false;
}

static inline int32_t best_vertex(unsigned long long best)
{
    return (int32_t) ~(uint32_t)best;
}

/* Blocks: the closed and the pending bitmap of each direction, and the bitmap of settled vertices.
 * The number is the pivot. */
SHARED_RULE bool plant_pivot(step_view *step, int32_t word)
{
    int32_t pivot = step->given.number;
    int32_t bit = word == pivot / 32 ? (int32_t)bit_of(pivot) : 0;
    step->at[1][word] = step->at[3][word] = bit;
    step->at[2][word] = step->at[4][word] = is_within(step->given.own, pivot) ? bit : 0;
    step->at[5][word] = 0;
    return false;
}

/* Blocks: settled, and the closed bitmap of each direction. It finds the pivot's component, and the
 * best is its first vertex, above any pivot. */
SHARED_RULE bool close_reached(step_view *step, int32_t word)
{
    uint32_t both = (uint32_t)(step->at[2][word] & step->at[3][word]);
    step->at[1][word] = (int32_t)both;
    if (both != 0) {
        int32_t first = 32 * word + BY_DEVICE(__ffs(both) - 1, __builtin_ctz(both));
        step->counts.found += (unsigned)count_bits(both);
        note_best(&step->counts, 1ULL << 63 | ~(uint32_t)first);
    }
    return false;
}

/* Blocks: the leaders, the bitmap of the pivot's component. The number leads that, and every other
 * vertex itself. */
SHARED_RULE bool start_leaders(step_view *step, int32_t vertex)
{
    int32_t follows = -(int32_t)has_bit((uint32_t *)step->at[2], vertex);
    step->at[1][vertex] = vertex ^ ((vertex ^ step->given.number) & follows);
    return false;
}

/* Vertices of one component lie in one piece. */
enum { SETTLED_PIECE = -1 };

/* Blocks: the pieces, settled. */
SHARED_RULE bool start_pieces(step_view *step, int32_t vertex)
{
    step->at[1][vertex] = has_bit((uint32_t *)step->at[2], vertex) ? SETTLED_PIECE : 0;
    return false;
}

/* A permutation of the 31-bit numbers, which the inverse multiplier undoes. With colours in random
 * order, a vertex changes its own some ln n times and the pieces shrink fast. */
#define COLOUR_MULTIPLIER 0x9e3779b1U
#define COLOUR_INVERSE 0x0e8b2f51U

SHARED_RULE int32_t scramble(int32_t number, uint32_t multiplier)
{
    uint32_t bits = (uint32_t)number * multiplier & INT32_MAX;
    return (int32_t)((bits ^ bits >> 16) * multiplier & INT32_MAX);
}

/* Blocks: one direction's pending, settled, its colours. */
SHARED_RULE bool start_colours(step_view *step, int32_t vertex)
{
    step->at[3][vertex] = scramble(vertex, COLOUR_MULTIPLIER);
    return is_within(step->given.own, vertex);
}

/* Blocks: settled; the colours of each direction; the pieces; the leaders. A vertex that both
 * reaches and is reached by the owner of one colour is in its component. */
SHARED_RULE bool close_coloured(step_view *step, int32_t vertex)
{
    int32_t forward = step->at[2][vertex];
    int32_t backward = step->at[3][vertex];
    /* Two pieces that get one number by chance merely take longer. */
    step->at[4][vertex] =
        forward == backward ? SETTLED_PIECE : scramble(forward, COLOUR_MULTIPLIER) ^ backward;
    step->at[5][vertex] = scramble(forward, COLOUR_INVERSE);
    return forward == backward;
}

#endif
