/* A caller's query, checked and known to all ranks. Row r of its result is for source r, and
 * column c for target c. Rank 0's query counts, and its functions are called there only. Each
 * rank may ask for a range of rows in a matrix of its own. */
#ifndef ALGORITHMS_PATHS_QUERY_H
#define ALGORITHMS_PATHS_QUERY_H

#include "algorithms/paths/paths.h"

/* Check a query on a graph of that many vertices. The view has both counts, and an infinite cutoff
 * for none. */
coppice_status view_query(const coppice_paths_query *theirs, int64_t vertices, int base,
                          coppice_paths_query *view);

/* From 0. */
static inline int32_t source_at(const coppice_paths_query *view, int64_t row, int base)
{
    return (int32_t)(view->sources != NULL ? view->sources[row] - base : row);
}

static inline int32_t target_at(const coppice_paths_query *view, int64_t column, int base)
{
    return (int32_t)(view->targets != NULL ? view->targets[column] - base : column);
}

typedef struct row_range {
    int64_t first;
    int64_t end;
} row_range;

typedef struct path_query {
    store work;
    coppice_paths *paths;
    coppice_paths_query given; /* rank 0's view; elsewhere its pointers only tell what it has */
    coppice_block *listed;     /* the sources, then the targets, if they are lists */
    vertex_run sources;
    vertex_run targets;
    label_table table; /* but for its rows */

    coppice_path_rows matrix; /* this rank's */
    row_range *wanted;        /* by the matrix of each rank */

    double started_at;
    int64_t pairs; /* these three on rank 0, of the rows so far */
    double greatest;
    double *row_sums;
} path_query;

/* Collective. Start the query with `work` and `paths`. */
coppice_status accept_query(path_query *query, const coppice_paths_query *theirs,
                            const coppice_path_rows *matrix);

/* Collective. Tell rank 0's progress function; `status` is this rank's so far. */
coppice_status report_progress(const path_query *query, coppice_status status, double fraction);

#endif
