/* dissection/ has the steps that find a separator of a graph and order its smallest parts. They
 * have no CUDA form. Most are chains of dependent moves, and the cores coarsen a graph in less time
 * than it takes to send it to a GPU and fetch its levels.
 *
 * A level is a graph to be separated, or one of its coarser images. */
#ifndef CODELETS_DISSECTION_LEVEL_H
#define CODELETS_DISSECTION_LEVEL_H

#include "codelets/ranges.h"
#include "runtime/memory.h"

#include <string.h>

/* The arcs of v are firsts[v] to ends[v] - 1. There may be gaps between the lists. */
typedef struct level {
    int32_t count;
    int32_t arcs; /* at most, without the gaps */
    int32_t *firsts;
    int32_t *ends;
    int32_t *weights; /* the rows that a vertex stands for */
    int32_t *heads;
    int32_t *strengths; /* the finest arcs that an arc stands for; NULL on the finest level */
} level;

/* Check `memory` afterwards. */
static inline level level_for(int32_t count, int32_t arcs, bool is_finest, arena *memory)
{
    int32_t *words = NEW_UNSET(memory, int32_t, 3L * count + (is_finest ? 1L : 2L) * arcs);
    if (words == NULL) {
        return (level){0};
    }
    int32_t *heads = words + 3L * count;
    return (level){count,
                   arcs,
                   words,
                   words + count,
                   words + 2L * count,
                   heads,
                   is_finest ? NULL : heads + arcs};
}

static inline int32_t degree_of(const level *graph, int32_t vertex)
{
    return graph->ends[vertex] - graph->firsts[vertex];
}

enum { MOST_LEVELS = 32 };

/* A vertex of a coarser level is a cluster of the level before. Wherever an edge joins two
 * clusters, the coarser level has an edge too; so its separators are separators of the finer. */
typedef struct hierarchy {
    int depth; /* the number of the coarsest level */
    level levels[MOST_LEVELS];
    int32_t *clusters[MOST_LEVELS]; /* of a level's vertices, in the next */
} hierarchy;

static inline uint32_t scramble(uint32_t bits)
{
    bits *= 0x9e3779b1U;
    bits ^= bits >> 15;
    return bits * 0x85ebca6bU;
}

#endif
