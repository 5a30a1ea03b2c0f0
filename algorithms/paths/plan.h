/* Who computes which rows of a query, and when. Every rank works out the same plan.
 *
 * A station is an owner, or the cores beside a GPU. The rows are cut into batches, and these into
 * waves in which every station has a few. Two waves are under way at a time, each in blocks of its
 * own, so the memory does not grow with the sources. */
#ifndef ALGORITHMS_PATHS_PLAN_H
#define ALGORITHMS_PATHS_PLAN_H

#include "algorithms/paths/method.h"

enum {
    WAVES_UNDER_WAY = 2,
    /* A core beside a GPU has that long for a group, since it may take several times what a thread
     * block does, and the GPU must not wait for it. */
    WAVES_FOR_A_HELPER = 8
};

/* Where one batch at a time is worked on. Blocks that the query does not need are NULL. */
typedef struct workbench {
    coppice_block *cells;
    coppice_block *tree;
    coppice_block *search_work;
    coppice_block *totals;
    coppice_block *report_work;
    coppice_block *distances; /* on their way to the caller, like the next */
    coppice_block *predecessors;
} workbench;

typedef struct row_batch {
    int32_t first;
    int32_t rows;
    int owner;
    bool on_cores;       /* even if the owner is a GPU */
    int32_t padded_rows; /* Floyd-Warshall has whole tiles */
    int64_t wave;        /* at whose end it is due */
    int waves_under_way;
    const workbench *bench;
    coppice_block *strip; /* for Floyd-Warshall, which keeps the cells of all batches */
} row_batch;

typedef struct path_plan {
    path_method method;
    int64_t waves;
    int64_t batch_count;
    row_batch *batches; /* wave after wave; with a receiver, in the order of their rows */
    coppice_block *work_after_rounds;
} path_plan;

/* Collective. The query has a source. This completes its table, and fills a plan that has no batch
 * yet. */
coppice_status plan_query(path_query *query, path_plan *plan);

/* The labels of one batch. */
label_table table_of(const path_query *query, const row_batch *batch);

#endif
