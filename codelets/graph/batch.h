/* Arcs on their way into a graph: a list in the order given, that one task can take. */
#ifndef CODELETS_GRAPH_BATCH_H
#define CODELETS_GRAPH_BATCH_H

#include "codelets/graph/part.h"

/* Vertices count from 0. */
typedef struct arc_ends {
    int32_t from;
    int32_t to;
} arc_ends;

typedef struct arc_batch {
    int32_t capacity;
    weight_type type;
    coppice_block *ends;    /* see arcs_in */
    coppice_block *weights; /* NULL for WEIGHTS_ONE */
} arc_batch;

/* A batch's `ends` start with the number of its arcs, as an int32_t, and they follow from here. */
enum { BATCH_HEADER_BYTES = 128 };

ON_HOST_AND_DEVICE static inline arc_ends *arcs_in(void *ends)
{
    return (arc_ends *)((char *)ends + BATCH_HEADER_BYTES);
}

/* Arcs are counted and dealt by buckets of 2^shift consecutive vertices. */
typedef struct bucketing {
    int shift;
    int count;
} bucketing;

/* A GPU's survey keeps two counts for each in shared memory, 32 KiB in all. */
enum { MOST_BUCKETS = 4096 };

/* The lists that leave the vertices, those that enter them, or those of a symmetric graph. */
typedef enum direction { OUTGOING, INCOMING, BOTH_WAYS } direction;

ON_HOST_AND_DEVICE static inline void put_weight(void *weights, weight_type type, int64_t arc,
                                                 double weight)
{
    if (type == WEIGHTS_UINT8) {
        ((uint8_t *)weights)[arc] = (uint8_t)weight;
    } else if (type == WEIGHTS_INT32) {
        ((int32_t *)weights)[arc] = (int32_t)weight;
    } else if (type == WEIGHTS_DOUBLE) {
        ((double *)weights)[arc] = weight;
    }
}

#endif
