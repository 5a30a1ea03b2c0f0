/* The tasks that coarsen a large part, as a team on cores or on a GPU. They make the levels that
 * `coarsen` makes on one core. */
#ifndef CODELETS_DISSECTION_COARSEN_H
#define CODELETS_DISSECTION_COARSEN_H

#include "codelets/dissection/level.h"

typedef struct level_block {
    coppice_block *words;
    level_shape shape;
} level_block;

/* What all levels of a part use in turn. The tally finds the clusters, and works their arcs. */
typedef struct coarsening_room {
    coppice_block *counts;
    coppice_block *picks;   /* a word for each vertex */
    coppice_block *leaders; /* and one more */
    coppice_block *work;    /* coarsening_work_bytes */
} coarsening_room;

/* Enough for a level of that shape and for all coarser ones, on a team of `members` or on a GPU. */
int64_t coarsening_work_bytes(level_shape finest, int members, bool may_use_gpu);

/* `clusters` gets each vertex's. */
void submit_clustering(coppice_context *context, coppice_block *clusters, level_block fine,
                       uint32_t seed, coarsening_room room);

/* `coarse` has a vertex for each cluster, and room for the arcs that `fine` has. */
void submit_contraction(coppice_context *context, level_block coarse, level_block fine,
                        coppice_block *clusters, coarsening_room room);

typedef struct coarsening_step {
    level_shape fine;
    level_shape coarse;
    uint32_t seed;
    index_range range; /* of a rule */
    team_member member;
} coarsening_step;

typedef struct coarsening_view {
    coarsening_step given;
    int32_t *at[3];
} coarsening_view;

static inline coarsening_view view_coarsening(const void *arguments, void *const *data)
{
    coarsening_view view = {*(const coarsening_step *)arguments,
                            {(int32_t *)data[0], (int32_t *)data[1], (int32_t *)data[2]}};
    return view;
}

/* The rules for one vertex, with their blocks. */

/* The picks; the level. */
SHARED_RULE void pick_for(const coarsening_view *view, int32_t vertex)
{
    level graph = level_in(view->at[1], view->given.fine);
    view->at[0][vertex] = pick_neighbour(&graph, vertex, view->given.seed);
}

/* The marks; the picks. */
SHARED_RULE void mark_leader(const coarsening_view *view, int32_t vertex)
{
    view->at[0][vertex] = leads_cluster(view->at[1], vertex);
}

/* The clusters; the picks; the scanned marks. */
SHARED_RULE void join_leader(const coarsening_view *view, int32_t vertex)
{
    view->at[0][vertex] = view->at[2][leader_of(view->at[1], vertex)];
}

/* On a GPU the work block has a sort's workspace, a word for each vertex and each cluster, four for
 * each arc, and a scan's scratch. Each array has one word more, and starts on a multiple of 64. */
static inline int64_t padded_words(int64_t count)
{
    return (count + 64) / 64 * 64;
}

coppice_task_function pick_for_cuda, mark_leader_cuda, join_leader_cuda, contract_cuda;

#endif
