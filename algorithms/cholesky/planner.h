/* The steps from an assembly tree to a plan, in the order in which they are taken. */
#ifndef ALGORITHMS_CHOLESKY_PLANNER_H
#define ALGORITHMS_CHOLESKY_PLANNER_H

#include "algorithms/cholesky/plan.h"
#include "algorithms/cholesky/tree.h"

/* Local subtrees and tiles take their values from a few large blocks. */
typedef struct value_group {
    int owner;
    int32_t count;
    int64_t capacity;
    int64_t *sources;
} value_group;

typedef struct planner {
    coppice_cholesky *plan;
    coppice_context *context;
    arena memory; /* ends with the analysis */
    assembly_tree tree;
    permuted_matrix lower;
    int32_t *place_in_front; /* by row; for mark_front */

    int group_count;
    value_group *groups;
    int *open_group; /* by owner, plus 1 */
} planner;

/* What suits the context's hardware, for a tree of that weight. */
subtree_limits choose_subtree_limits(const coppice_cholesky *plan, subtree_weight whole);
int32_t choose_tile_size(const coppice_cholesky *plan, const front *of);

/* Make the fronts, and give each subtree and tile an owner. */
coppice_status map_fronts(planner *p);

/* The blocks and index maps of one front. */
coppice_status pack_subtree(planner *p, front *of);
coppice_status index_tiled_front(planner *p, front *of);

/* Room for the sources of `entries->count` values, valid until the next call; NULL on failure. */
int64_t *reserve_values(planner *p, int owner, entry_list *entries);

/* Collective; `status` is this rank's so far. The routes of the values and of the vectors. */
coppice_status plan_routes(planner *p, coppice_status status, const coppice_matrix *matrix,
                           const int32_t *position);

/* Give the subtrees their scratch, and estimate each owner's memory. */
coppice_status plan_memory(planner *p);

/* Collective. In bytes, with their GPUs. */
int64_t memory_of_all_hosts(coppice_context *context);

#endif
