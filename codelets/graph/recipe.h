/* The arcs of generated graphs. A graph is a row of slots, each of which holds one arc or none,
 * and depends only on the seed and its own number. So any share can be drawn anywhere. */
#ifndef CODELETS_GRAPH_RECIPE_H
#define CODELETS_GRAPH_RECIPE_H

#include "codelets/graph/batch.h"
#include "codelets/hashes.h"

typedef enum graph_family { RMAT, RANDOM, SSCA2, GRID, DAG, FEEDER } graph_family;

enum { LARGEST_SCALE = 30, LARGEST_WEIGHT = 255, SHUFFLE_ROUNDS = 4 };

typedef struct graph_recipe {
    graph_family family;
    int32_t size; /* the S or N of its spec */
    int32_t vertices;
    int64_t slots;
    int32_t largest_clique;
    int32_t clique_count;
    uint64_t arc_key;
    uint64_t weight_key;
    uint64_t shuffle_keys[SHUFFLE_ROUNDS];
} graph_recipe;

/* Of ssca2: the first vertex of each clique and one more, and the clique that was needed last. */
typedef struct clique_finder {
    const int32_t *starts;
    int32_t latest;
} clique_finder;

/* A permutation of 2^size vertices. An odd multiple plus a constant, and a shifted xor, can each be
 * undone; the first carries low bits upwards and the second high bits downwards. */
ON_HOST_AND_DEVICE static inline int32_t shuffled(const graph_recipe *graph, uint32_t id)
{
    for (int round = 0; round < SHUFFLE_ROUNDS; round++) {
        uint64_t key = graph->shuffle_keys[round];
        id = (uint32_t)(id * (key | 1) + (key >> 32)) & (uint32_t)(graph->vertices - 1);
        id ^= id >> (graph->size + 1) / 2;
    }
    return (int32_t)id;
}

/* An arc of rmat takes one word for its weight, and one for every two levels. */
enum { WORDS_PER_RMAT_ARC = LARGEST_SCALE / 2 + 1 };

ON_HOST_AND_DEVICE static inline arc_ends rmat_arc(const graph_recipe *graph, uint64_t slot)
{
    /* Where the quadrants of 0.57, 0.19, 0.19 and 0.05 end among 32-bit numbers. */
    const uint32_t top_left_end = (UINT64_C(57) << 32) / 100;
    const uint32_t top_right_end = (UINT64_C(76) << 32) / 100;
    const uint32_t bottom_left_end = (UINT64_C(95) << 32) / 100;
    uint64_t counter = slot * WORDS_PER_RMAT_ARC + 1;
    uint64_t word = 0;
    uint32_t from = 0;
    uint32_t to = 0;
    for (int level = 0; level < graph->size; level++) {
        word = level % 2 == 0 ? random_word(graph->arc_key, counter++) : word >> 32;
        uint32_t draw = (uint32_t)word;
        uint32_t quadrant =
            (uint32_t)(draw >= top_left_end) + (draw >= top_right_end) + (draw >= bottom_left_end);
        from = 2 * from + quadrant / 2;
        to = 2 * to + quadrant % 2;
    }
    arc_ends arc = {shuffled(graph, from), shuffled(graph, to)};
    return arc;
}

ON_HOST_AND_DEVICE static inline arc_ends turned_if(bool turns, int32_t from, int32_t to)
{
    arc_ends arc = {turns ? to : from, turns ? from : to};
    return arc;
}

/* The hidden order of dag is that of the shuffled vertices. */
ON_HOST_AND_DEVICE static inline arc_ends uniform_arc(const graph_recipe *graph, uint64_t slot)
{
    uint64_t word = random_word(graph->arc_key, slot);
    uint32_t from = (uint32_t)word & (uint32_t)(graph->vertices - 1);
    uint32_t to = (uint32_t)(word >> 32) & (uint32_t)(graph->vertices - 1);
    return turned_if(graph->family == DAG && shuffled(graph, from) > shuffled(graph, to),
                     (int32_t)from, (int32_t)to);
}

/* A vertex has a slot for its edge to the right, and one for that downwards. */
ON_HOST_AND_DEVICE static inline arc_ends grid_arc(const graph_recipe *graph, uint64_t slot)
{
    int32_t vertex = (int32_t)(slot / 2);
    int32_t step = slot % 2 == 0 ? 1 : graph->size;
    bool is_inside = vertex / step % graph->size < graph->size - 1;
    return turned_if(random_word(graph->arc_key, slot) >> 63, vertex,
                     is_inside ? vertex + step : vertex);
}

/* Buses count from 0, which is the slack and has no parent. */
ON_HOST_AND_DEVICE static inline int32_t feeder_parent(const graph_recipe *graph, int32_t bus)
{
    return (int32_t)(random_word(graph->arc_key, (uint64_t)bus) % (uint64_t)bus);
}

ON_HOST_AND_DEVICE static inline const int32_t *
clique_holding(const graph_recipe *graph, clique_finder *cliques, int32_t vertex)
{
    const int32_t *starts = cliques->starts;
    if (vertex < starts[cliques->latest] || vertex >= starts[cliques->latest + 1]) {
        cliques->latest = range_holding(starts, 32, graph->clique_count, vertex);
    }
    return starts + cliques->latest;
}

/* A vertex has a slot for each member of the largest clique, then one for each distance 2^k. */
ON_HOST_AND_DEVICE static inline arc_ends ssca2_arc(const graph_recipe *graph,
                                                    clique_finder *cliques, uint64_t slot)
{
    uint64_t row = (uint64_t)graph->largest_clique + (uint64_t)graph->size;
    int32_t from = (int32_t)(slot / row);
    int32_t place = (int32_t)(slot % row);
    const int32_t *clique = clique_holding(graph, cliques, from);
    int32_t to = clique[0] + place;
    bool is_kept = false;
    if (place >= graph->largest_clique) {
        int k = place - graph->largest_clique;
        to = (from + (1 << k)) & (graph->vertices - 1);
        /* The arc over 2^k vertices is kept in one case of 2^(k + 1), if it leaves the clique. */
        is_kept = (to < clique[0] || to >= clique[1]) &&
                  random_word(graph->arc_key, slot) >> (63 - k) == 0;
    } else if (to < clique[1]) {
        /* Both ends draw for the slot of the lower: in one case of ten each loses its arc. */
        uint64_t pair = from < to ? slot : (uint64_t)to * row + (uint64_t)(from - clique[0]);
        is_kept = random_word(graph->arc_key, pair) % 10 != (from < to ? 0U : 1U);
    }
    return is_kept
               ? turned_if(false, shuffled(graph, (uint32_t)from), shuffled(graph, (uint32_t)to))
               : turned_if(false, 0, 0);
}

/* A loop stands for no arc. */
ON_HOST_AND_DEVICE static inline arc_ends draw_arc(const graph_recipe *graph,
                                                   clique_finder *cliques, int64_t slot)
{
    switch (graph->family) {
    case RMAT:
        return rmat_arc(graph, (uint64_t)slot);
    case SSCA2:
        return ssca2_arc(graph, cliques, (uint64_t)slot);
    case GRID:
        return grid_arc(graph, (uint64_t)slot);
    case FEEDER:
        return turned_if(false, feeder_parent(graph, (int32_t)slot + 1), (int32_t)slot + 1);
    default:
        return uniform_arc(graph, (uint64_t)slot);
    }
}

ON_HOST_AND_DEVICE static inline uint8_t draw_weight(const graph_recipe *graph, int64_t slot)
{
    uint64_t word = graph->family == RMAT
                        ? random_word(graph->arc_key, (uint64_t)slot * WORDS_PER_RMAT_ARC)
                        : random_word(graph->weight_key, (uint64_t)slot);
    return (uint8_t)(1 + word % LARGEST_WEIGHT);
}

#endif
