/* A small result of each part of some rows, and that of them all. Every rank describes them. */
#ifndef ALGORITHMS_DISTRIBUTION_RESULTS_H
#define ALGORITHMS_DISTRIBUTION_RESULTS_H

#include "algorithms/distribution/partition.h"

typedef struct part_results {
    int count;
    coppice_block **parts;
    coppice_block *total;
} part_results;

/* The store's status tells of a failure. */
part_results describe_results(store *home, const partition *parts, int64_t bytes);

/* Collective, once the tasks of the local parts are submitted. Returns the total. */
coppice_block *submit_results_total(const part_results *results, coppice_reduction reduction);

/* Collective. For tasks that only the ranks that run them submit. */
void share_with_all(coppice_block *data);

#endif
