/* This room spreads host-side arrays over the owners and brings small results back, for any
 * algorithm: partitions here, routes between them in route.h, fill.h on the way in and
 * readback.h on the way out.
 *
 * A partition is a range of indices cut into consecutive parts, each with an owner. All ranks
 * know all of it, so any rank can tell where an index lies without a message. */
#ifndef ALGORITHMS_DISTRIBUTION_PARTITION_H
#define ALGORITHMS_DISTRIBUTION_PARTITION_H

#include "runtime/data/block.h"

/* Vectors are stored and processed in slabs of at most this many columns. */
enum { SLAB_WIDTH = 32 };

/* A power of two. It is less for long vectors, so that a GPU can have all its rows in one part. */
int32_t slab_width(int64_t rows);

typedef struct partition {
    int count;
    int64_t *starts; /* count + 1 */
    int *owners;
} partition;

static inline int32_t part_size(const partition *parts, int part)
{
    return (int32_t)(parts->starts[part + 1] - parts->starts[part]);
}

/* The part that holds `index`; `guess` is tried first. */
int part_holding(const partition *parts, int64_t index, int guess);

/* The first that this rank owns, or parts->count if it owns none. */
int first_local_part(const coppice_context *context, const partition *parts);

/* The most doubles for a block of plain data, such that a task can take several. */
int64_t block_size_limit(const coppice_context *context);

/* Into how many parts an owner cuts `size` elements: enough to occupy its cores and to stay
 * within `limit` each. */
int64_t parts_for(const coppice_context *context, int owner, int64_t size, int64_t limit);

/* The one layout of all vectors and matrices with that many rows, in rank order. No part
 * divides a value of `width` rows. These two allocate in `from`, whose status tells of a failure.
 */
partition partition_rows(store *from, int64_t rows, int width);

/* With `factor` indices for each. */
partition widen_partition(store *from, partition parts, int factor);

typedef struct local_part {
    int64_t size;
    int owner;
} local_part;

/* Collective. The parts of all ranks in rank order; `first` gets the number of this rank's first.
 * `status` is this rank's so far. */
coppice_status partition_of_parts(store *from, coppice_status status, local_part *mine, int count,
                                  partition *parts, int *first);

/* A block for each part that this rank owns, and NULL for the others. */
coppice_block **blocks_of_parts(store *from, const partition *parts, int32_t columns);

#endif
