/* Dealing out the arcs that rank 0 reads. Their number may be unknown until the end, so each batch
 * is cut among all ranks, and one last exchange gives every rank a consecutive share. */
#ifndef FORMATS_GRAPH_SHARES_H
#define FORMATS_GRAPH_SHARES_H

#include "formats/matrix/arrays.h"

#include <coppice/context.h>

/* Start it with `context`, the `name` and `is_pattern` of `held`, and zeros. */
typedef struct dealer {
    coppice_context *context;
    triplets held;
    int64_t total;
    int64_t batches, capacity;
    int64_t *batch_end;
} dealer;

/* Collective. Deal rank 0's `batch`, of `count` arcs. */
coppice_status deal_batch(dealer *cards, const triplets *batch, int64_t count);

/* Collective. Make what is `held` consecutive, rank after rank. */
coppice_status collect_shares(dealer *cards);

void dealer_release(dealer *cards);

#endif
