/* dissection/ has the steps that find a separator of a graph and order its smallest parts.
 *
 * A level is a graph to be separated, or one of its coarser images; and the rules that cluster its
 * vertices. The rules depend on nothing but the graph and a seed, so one core, a team and a GPU all
 * make the same coarser level. */
#ifndef CODELETS_DISSECTION_LEVEL_H
#define CODELETS_DISSECTION_LEVEL_H

#include "codelets/team.h"

#include <string.h>

/* The arcs of v are firsts[v] to ends[v] - 1. There may be gaps between the lists. */
typedef struct level {
    int32_t count;
    int32_t arcs; /* without the gaps */
    int32_t *firsts;
    int32_t *ends;
    int32_t *weights; /* the rows that a vertex stands for */
    int32_t *heads;
    int32_t *strengths; /* the finest arcs that an arc stands for; NULL on the finest level */
} level;

/* A level lies in one array of words, with `room` for its arcs. */
typedef struct level_shape {
    int32_t count;
    int32_t room;
    bool is_finest;
} level_shape;

SHARED_RULE int64_t level_words(level_shape shape)
{
    return shape.is_finest ? 2 * (int64_t)shape.count + 1 + shape.room
                           : 3 * (int64_t)shape.count + 2 * (int64_t)shape.room;
}

/* The finest level has no gaps, so each list ends where the next begins. */
SHARED_RULE level level_in(void *memory, level_shape shape)
{
    level graph;
    graph.count = shape.count;
    graph.arcs = shape.room;
    graph.weights = (int32_t *)memory;
    graph.firsts = graph.weights + shape.count;
    graph.ends = graph.firsts + (shape.is_finest ? 1 : shape.count);
    graph.heads = graph.ends + shape.count;
    graph.strengths = shape.is_finest ? NULL : graph.heads + shape.room;
    return graph;
}

SHARED_RULE uint32_t scramble(uint32_t bits)
{
    bits *= 0x9e3779b1U;
    bits ^= bits >> 15;
    return bits * 0x85ebca6bU;
}

/* The neighbour most worth joining, or the vertex itself if it has none. Both ends rate an edge
 * alike, and ties go to the lower neighbour, so picks lead to a pair that pick each other. Ratings
 * are rounded to a few bits and then random, which keeps the way to that pair short. */
SHARED_RULE int32_t pick_neighbour(const level *graph, int32_t vertex, uint32_t seed)
{
    enum { RANDOM_BITS = 21 };
    uint64_t best = (uint32_t)~vertex;
    uint32_t own = (uint32_t)vertex * 0x2c1b3c6dU + seed;
    float own_weight = (float)graph->weights[vertex];
    for (int32_t arc = graph->firsts[vertex]; arc < graph->ends[vertex]; arc++) {
        int32_t head = graph->heads[arc];
        uint32_t key = 1U << 31;
        if (graph->strengths != NULL) {
            float rating =
                (float)graph->strengths[arc] / (own_weight * (float)graph->weights[head]);
            /* The bits of positive floats order as the floats do. */
            memcpy(&key, &rating, sizeof key);
            key = key >> RANDOM_BITS << RANDOM_BITS;
        }
        key |= scramble(own * ((uint32_t)head * 0x2c1b3c6dU + seed)) >> (32 - RANDOM_BITS);
        uint64_t candidate = (uint64_t)key << 32 | (uint32_t)~head;
        best = candidate > best ? candidate : best;
    }
    return (int32_t) ~(uint32_t)best;
}

/* A cluster goes by the lower of its pair. */
SHARED_RULE bool leads_cluster(const int32_t *picks, int32_t vertex)
{
    return (picks[picks[vertex]] == vertex) & (vertex <= picks[vertex]);
}

SHARED_RULE int32_t leader_of(const int32_t *picks, int32_t vertex)
{
    int32_t next = picks[vertex];
    while (picks[next] != vertex) {
        vertex = next;
        next = picks[next];
    }
    return vertex < next ? vertex : next;
}

#endif
