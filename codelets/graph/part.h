/* graph/ has the codelets that build a graph: they fill batches of arcs (load.h, draw.h), count
 * them (survey.h) and sort them into lists (deal.h, sort.h).
 *
 * This header is the result, which the graph algorithms read. A *part* is a range of vertices with
 * the arcs that leave and enter them. */
#ifndef CODELETS_GRAPH_PART_H
#define CODELETS_GRAPH_PART_H

#include "codelets/ranges.h"
#include "runtime/tasks/task.h"

/* Parts start at multiples of this, so that bitmaps split on words. */
enum { PART_ALIGNMENT = 64 };

/* The narrowest type that holds every weight of a graph exactly. */
typedef enum weight_type {
    WEIGHTS_ONE, /* not stored */
    WEIGHTS_UINT8,
    WEIGHTS_INT32,
    WEIGHTS_DOUBLE
} weight_type;

/* Plain numbers, for a task's arguments. */
typedef struct part_shape {
    int32_t first; /* vertex */
    int32_t vertices;
    int32_t out_arcs;
    int32_t in_arcs;
} part_shape;

SHARED_RULE index_range vertices_of(part_shape shape)
{
    index_range range = {shape.first, shape.first + shape.vertices};
    return range;
}

/* Every rank describes the blocks of every part; only the owner's have content. */
typedef struct graph_part {
    part_shape shape;
    int owner;
    coppice_block *out; /* see lists_in: the heads of the arcs that leave each vertex */
    coppice_block *in;  /* the tails of those that enter it; the same block in a symmetric graph */
    coppice_block *weights; /* of the arcs of `out`; NULL for WEIGHTS_ONE */
    coppice_block *numbers; /* of the arcs of `out`; see number_at */
} graph_part;

/* The neighbours of vertex first + v are neighbours[offsets[v]] to neighbours[offsets[v + 1] - 1].
 * They count from 0 through the whole graph, and stand in the order of their arcs' numbers, so a
 * list is the same on every layout. */
typedef struct arc_lists {
    const int32_t *offsets;
    const int32_t *neighbours;
} arc_lists;

/* In elements. The neighbours start on a cache line of the GPU. */
ON_HOST_AND_DEVICE static inline int64_t neighbours_start(int32_t vertices)
{
    return ((int64_t)vertices + 32) / 32 * 32;
}

/* `data` is the address of a part's `out` or `in`. */
ON_HOST_AND_DEVICE static inline arc_lists lists_in(const void *data, int32_t vertices)
{
    arc_lists lists = {(const int32_t *)data, (const int32_t *)data + neighbours_start(vertices)};
    return lists;
}

ON_HOST_AND_DEVICE static inline int weight_bytes(weight_type type)
{
    return type == WEIGHTS_DOUBLE ? 8 : type == WEIGHTS_INT32 ? 4 : type == WEIGHTS_UINT8 ? 1 : 0;
}

ON_HOST_AND_DEVICE static inline double weight_at(const void *weights, weight_type type,
                                                  int64_t arc)
{
    switch (type) {
    case WEIGHTS_UINT8:
        return ((const uint8_t *)weights)[arc];
    case WEIGHTS_INT32:
        return ((const int32_t *)weights)[arc];
    case WEIGHTS_DOUBLE:
        return ((const double *)weights)[arc];
    default:
        return 1;
    }
}

/* The caller's entry k, counted from 0 through all ranks, is arc k; in a symmetric graph it is arc
 * 2k, and its reverse 2k + 1. Numbers take 4 `bytes` where all fit, else 8. */
ON_HOST_AND_DEVICE static inline int64_t number_at(const void *numbers, int bytes, int64_t arc)
{
    return bytes == 8 ? ((const int64_t *)numbers)[arc] : ((const uint32_t *)numbers)[arc];
}

#endif
