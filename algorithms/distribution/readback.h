/* Bringing the small results of tasks to the host. Each read waits for the tasks on its block.
 *
 * A round of reports goes: take_report for every owner, settle, share_reports. After that
 * report_of gives the same on all ranks, so they take the same branch and submit the same tasks.
 * A report that was not taken again keeps its earlier content. */
#ifndef ALGORITHMS_DISTRIBUTION_READBACK_H
#define ALGORITHMS_DISTRIBUTION_READBACK_H

#include "algorithms/distribution/partition.h"
#include "runtime/data/block.h"

/* The counters by which all ranks steer a round: `kinds` small blocks of each owner. */
typedef struct reports {
    coppice_context *context;
    size_t bytes; /* of one */
    int kinds;
    int per_rank;
    char *all; /* zeros at first. This rank's new ones come after those of all ranks. */
} reports;

/* The store's status tells of a failure. */
reports new_reports(store *from, size_t bytes, int kinds);

/* Read a block, if it is local, as its owner's next report of that kind. */
void take_report(const reports *round, coppice_block *data, int kind);

/* Collective. Every rank learns what the others have taken. */
void share_reports(const reports *round);
const void *report_of(const reports *round, int owner, int kind);

/* Collective. `largest` becomes the greatest magnitude of each double over the parts' blocks. */
void read_largest(coppice_context *context, const partition *parts, coppice_block *const *blocks,
                  void *largest, int64_t bytes);

#endif
