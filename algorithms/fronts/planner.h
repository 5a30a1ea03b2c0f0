/* The steps from an assembly tree to a plan, in the order in which they are taken. */
#ifndef ALGORITHMS_FRONTS_PLANNER_H
#define ALGORITHMS_FRONTS_PLANNER_H

#include "algorithms/fronts/index_list.h"
#include "algorithms/fronts/plan.h"
#include "algorithms/symbolic/permute.h"
#include "algorithms/symbolic/tree.h"

/* Local subtrees and tiles take their values from a few large blocks. */
typedef struct value_group {
    int owner;
    int32_t count;
    int64_t *sources;
} value_group;

/* A front's indices on their way to its block. */
typedef struct front_draft {
    index_list list; /* all of a tiled front's, or the queue at the end of a subtree's */
    arena memory;    /* ends with the draft */
    arena lasting;   /* goes to the plan */

    /* Of a local subtree. */
    supernode *supernodes;
    int64_t map_count; /* its indices before the queue */
    int32_t *indices;
} front_draft;

typedef struct planner {
    coppice_cholesky *plan;
    coppice_context *context;
    arena memory; /* ends with the analysis */
    assembly_tree tree;
    permuted_matrix lower;
    front_draft *drafts; /* by front */

    int group_count;
    value_group *groups;
    int *open_group; /* by owner, plus 1 */
} planner;

/* What suits the context's hardware, for a tree of that weight. */
subtree_limits choose_subtree_limits(const coppice_cholesky *plan, subtree_weight whole);
int32_t choose_tile_size(const coppice_cholesky *plan, const front *of);

/* Make the fronts, and give each subtree and tile an owner. */
coppice_status map_fronts(planner *p);

/* The blocks and index maps of all fronts. It leaves tasks that read the planner's memory. */
coppice_status index_fronts(planner *p);

static inline front_draft *draft_of(const planner *p, const front *of)
{
    return &p->drafts[of - p->plan->fronts];
}

/* Its first step, in tasks: all that a front's sizes depend on. */
coppice_status lay_out_subtree(const planner *p, front *of);
coppice_status index_tiled_front(const planner *p, front *of, portion part);

/* Whether this rank has tiles of the front or of a child. */
bool concerns_this_rank(const front *of);

/* Give `entries->count` values their place in a group; and after the last, room for the sources. */
coppice_status reserve_values(planner *p, int owner, entry_list *entries);
coppice_status allocate_sources(planner *p);

static inline int64_t *sources_of(const planner *p, const entry_list *entries)
{
    return p->groups[entries->group].sources + entries->first;
}

/* Its last step, in tasks. The nodes are numbered as in the tree, and `scratch` has two elements
 * for each row. */
void write_subtree_maps(const planner *p, const front *of, int32_t first_node, int32_t end_node,
                        int32_t *scratch);
void write_tile_sources(const planner *p, const front *of);

/* Collective; `status` is this rank's so far. The routes of the values and of the vectors. */
coppice_status plan_routes(planner *p, coppice_status status, const coppice_matrix *matrix,
                           const int32_t *position);

/* Give the subtrees their scratch, and estimate each owner's memory. */
coppice_status plan_memory(planner *p);

/* Collective. In bytes, with their GPUs. */
int64_t memory_of_all_hosts(coppice_context *context);

#endif
