/* The steps from an assembly tree to a plan, in the order in which they are taken. */
#ifndef ALGORITHMS_FRONTS_PLANNER_H
#define ALGORITHMS_FRONTS_PLANNER_H

#include "algorithms/fronts/index_list.h"
#include "algorithms/fronts/plan.h"
#include "algorithms/matching/pairs.h"
#include "algorithms/symbolic/permute.h"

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
    front_plan *plan;
    coppice_context *context;
    arena memory; /* ends with the analysis */

    /* On a lead; for other ranks, see sharing.h. */
    whole_pattern pattern;
    row_pairs pairs;
    assembly_tree tree;
    permuted_matrix lower;

    bool is_hopeless; /* the factor is too large to be worth planning */
    int64_t lower_entries;
    /* A rank that is no lead cannot look a place up. Its places are indices into these sources. */
    int64_t *resolved;
    front_draft *drafts; /* by front */
    int64_t index_count; /* of all subtrees, which share one array */
    void *pinned;        /* that array, if it is */
    int map_shares;      /* the ranges of nodes whose maps are written together */
    struct scheduler *schedulers;
    int schedule_count;

    bool reads_in_place;     /* the matrix's values; else: */
    int *open_group;         /* by owner, plus 1 */
    int64_t **group_sources; /* per value of a group, its entry's number */
} planner;

/* What one core takes for it. Tasks shorter than the constant spend too long being scheduled. */
double weight_microseconds(subtree_weight weight);
#define SHORTEST_TASK_US 1e3

/* The most for one subtree task. */
typedef struct subtree_limits {
    double core_microseconds;
    double elements;
    double columns;
} subtree_limits;

/* What suits the context's hardware, for a tree of that weight. */
subtree_limits choose_subtree_limits(const front_plan *plan, subtree_weight whole);
int32_t choose_tile_size(const front_plan *plan, const front *of);

/* Mark the nodes above the cut. Small siblings get a joining node of their own, so that neither a
 * tiled front nor a supernode has very many children. */
coppice_status cut_tree(assembly_tree *tree, subtree_limits limits);

/* Make the fronts, and give each subtree and tile an owner. */
coppice_status map_fronts(planner *p);
bool has_tiles_on(const planner *p, const front *of, int rank);
void set_priorities(front_plan *plan);

/* Once they are mapped: the branches, and the partitions of a vector. */
coppice_status find_branches(planner *p);

/* Once they are laid out, tasks write the branches' schedules. The last call takes their status,
 * and leaves tasks that read the planner's memory. */
coppice_status open_schedules(planner *p);
coppice_status write_schedule(const planner *p, int number);
coppice_status close_schedules(planner *p, coppice_status status);

/* The index maps of all fronts. It leaves tasks that read the planner's memory. */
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

/* Of the list at an entry_map's `places`. */
static inline int64_t entry_list_length(const planner *p, int32_t entries)
{
    return (p->reads_in_place ? 2L : 1L) * entries;
}

/* Give a tile's values their place in a group; and after the last, room for the groups' sources. */
coppice_status reserve_values(planner *p, front_tile *of);
coppice_status allocate_sources(planner *p);

/* Write where a tile's entries [first, end) find their values, given their sources in `lower`. */
void write_sources(const planner *p, const front_tile *of, int32_t *indices, int64_t first,
                   int64_t end, const int64_t *numbers);

/* Its last step, in tasks. The nodes are numbered as in the tree, and `scratch` has two elements
 * for each row. */
void write_subtree_maps(const planner *p, const front *of, int32_t first_node, int32_t end_node,
                        int32_t *scratch);
void write_tile_sources(const planner *p, const front *of);

/* Collective; `status` is this rank's so far. The routes of the values and of the vectors. */
coppice_status plan_routes(planner *p, coppice_status status);
coppice_status route_vectors(front_plan *plan);

#endif
