/* What all ranks know of the arcs once they are counted. A bucket is a range of consecutive
 * vertices, whose length is a power of two and at least PART_ALIGNMENT; a part is made of whole
 * buckets. Every rank has the counts of every batch for every bucket. So each can work out where
 * any arc will lie, and the tasks that write them need no atomics. */
#ifndef ALGORITHMS_GRAPH_PLAN_H
#define ALGORITHMS_GRAPH_PLAN_H

#include "algorithms/graph/room.h"
#include "codelets/graph/deal.h"
#include "codelets/graph/survey.h"

/* One batch of any rank. */
typedef struct counted_batch {
    int owner;
    int64_t first_entry;
    const survey *found;
} counted_batch;

typedef struct build_plan {
    coppice_graph *graph;
    store *home; /* of all that ends with the build */
    bucketing buckets;
    const arc_batch *local;
    int local_count;
    coppice_block **surveys; /* of the local batches */
    const int64_t *firsts;   /* the first batch of each rank, and the number of all */
    counted_batch *batches;  /* of all ranks */
    int64_t *totals[2];      /* of the outgoing and the incoming lists, by bucket */
} build_plan;

/* Collective; waits for the batches. Fills the plan, and the graph's counts and weight facts. */
coppice_status count_arcs(build_plan *plan);

/* What a batch gives to the lists of a bucket. */
static inline int32_t records_for(const counted_batch *batch, bucketing buckets, direction way,
                                  int bucket)
{
    const int32_t *tails = (const int32_t *)(batch->found + 1);
    return (way != INCOMING ? tails[bucket] : 0) +
           (way != OUTGOING ? tails[buckets.count + bucket] : 0);
}

#endif
