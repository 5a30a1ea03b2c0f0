/* Edges between components, and their order: by weight, then by entry. No two are equal in it, so
 * a graph has one minimum forest, whatever finds it. */
#ifndef CODELETS_FOREST_EDGE_H
#define CODELETS_FOREST_EDGE_H

#include "codelets/team.h"

#include <string.h>

typedef struct edge_key {
    double weight;
    int64_t entry; /* the caller's, from 0 */
} edge_key;

/* One sector of a GPU's cache. */
typedef struct __attribute__((aligned(16))) forest_edge {
    edge_key key;
    int32_t ends[2];       /* as the entry has them */
    int32_t components[2]; /* in either order */
} forest_edge;

enum { NO_ENTRY = -1 };

SHARED_RULE bool is_lighter(edge_key a, edge_key b)
{
    return a.weight < b.weight || (a.weight == b.weight && a.entry < b.entry);
}

SHARED_RULE uint64_t bits_of_weight(double weight)
{
    uint64_t bits;
    memcpy(&bits, &weight, sizeof bits);
    return bits;
}

/* How a graph's keys shrink to 32 bits: the leading bits of the weight's height above the least,
 * and in the room that they leave, those of the entry. */
typedef struct key_scale {
    bool is_integral;
    double least;
    int height_bits;
    int entry_bits;
} key_scale;

/* Both zeros give the same. */
SHARED_RULE uint64_t ordered_bits(double weight)
{
    uint64_t bits = bits_of_weight(weight);
    return bits >> 63 ? -bits : bits | 1ULL << 63;
}

SHARED_RULE uint64_t height_of(const key_scale *scale, double weight)
{
    return scale->is_integral ? (uint64_t)(int64_t)(weight - scale->least)
                              : ordered_bits(weight) - ordered_bits(scale->least);
}

/* A lower result means a lighter edge; equal ones say nothing. */
SHARED_RULE uint32_t coarse_key(const key_scale *scale, edge_key key)
{
    uint64_t height = height_of(scale, key.weight);
    int room = 32 - scale->height_bits;
    if (room <= 0) {
        return (uint32_t)(height >> -room);
    }
    int dropped = scale->entry_bits > room ? scale->entry_bits - room : 0;
    return (uint32_t)(height << room | (uint64_t)key.entry >> dropped);
}

#endif
