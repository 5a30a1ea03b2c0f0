/* Dealing the batches to the parts, for the lists of one direction. It goes in rounds of a few
 * batches of each rank, so that the records under way stay a small share of the arcs. A batch's
 * blocks are discarded after their last use, so the outgoing lists must be built before the
 * incoming ones. */
#ifndef ALGORITHMS_GRAPH_DEALING_H
#define ALGORITHMS_GRAPH_DEALING_H

#include "algorithms/graph/plan.h"

typedef struct list_build {
    const build_plan *plan;
    store *home;
    list_form form;
    open_lists *parts; /* only the local ones are set */
} list_build;

typedef struct bucket_range {
    int first;
    int count;
} bucket_range;

static inline bucket_range buckets_of(const list_build *build, const graph_part *part)
{
    int shift = build->form.buckets.shift;
    return (bucket_range){part->shape.first >> shift, ((part->shape.vertices - 1) >> shift) + 1};
}

static inline int32_t arcs_of(const list_build *build, const graph_part *part)
{
    return build->form.way == INCOMING ? part->shape.in_arcs : part->shape.out_arcs;
}

/* Where a batch's row starts in the table of a part's open_lists. */
static inline int64_t row_of_batch(bucket_range buckets, int64_t batch)
{
    return 1 + (batch + 1) * buckets.count;
}

/* Collective; waits. Brings every arc to its bucket in the lists of its part. */
coppice_status deal_to_parts(const list_build *build);

#endif
