/* Which fronts are swept together, as one branch, and the parts of a vector that follow from it. */
#include "algorithms/fronts/planner.h"

#include "codelets/pivoting/turns.h"
#include "runtime/machine/owners.h"

#include <math.h>

/* Of task_memory_limit, for a branch's factor and indices. Its vectors need the rest. The root's is
 * the only task of its solve, and may take the room of two. */
static const double SHARE_OF_TASK = 0.6;
static const double SHARE_OF_LONE_TASK = 1.6;

/* A branch has fewer rows in its updates than indices, so a sweep's scratch then fits a block. */
static const double MOST_INDICES = 1 << 26;

/* A front with all that is below it. */
typedef struct stock {
    branch shape;
    int first;      /* front */
    double indices; /* in elements */
    int owner;      /* of all that; -1 unless it is one GPU, whose kernels can take their tiles */
} stock;

static bool has_whole_runs(const front *of)
{
    bool is_aligned = true;
    for (int s = 0; s < of->segments; s++) {
        is_aligned &=
            (of->starts[s] - (s < of->pivot_segments ? 0 : of->pivots)) % PANEL_WIDTH == 0;
    }
    return is_aligned;
}

static stock own_stock(const planner *p, const front *of)
{
    const owner_info *owner = owner_at(p->context, of->owners[0]);
    bool may_join =
        of->owner_count == 1 && owner->gpu >= 0 && !is_helped(owner) && has_whole_runs(of);
    subtree_weight weight = p->tree.nodes[of->node].weight;
    stock own = {{of->packed, .columns = of->pivots, .boundary = of->updates, .index_blocks = 1,
                  .factor_blocks = factor_tiles(of), .turn_blocks = of->pivot_segments},
                 (int)(of - p->plan->fronts),
                 of->packed != NULL ? weight.indices : 2.0 * (of->pivots + of->updates),
                 may_join ? of->owners[0] : -1};
    for (int j = 0; j < of->pivot_segments; j++) {
        for (int i = j; i < factor_rows(of); i++) {
            own.shape.factor_size +=
                of->packed != NULL ? (int64_t)weight.factor : tile_size(of, i, j);
        }
    }
    return own;
}

static void add_stock(stock *sum, const stock *child)
{
    sum->shape.columns += child->shape.columns;
    sum->shape.index_blocks += child->shape.index_blocks;
    sum->shape.factor_blocks += child->shape.factor_blocks;
    sum->shape.turn_blocks += child->shape.turn_blocks;
    sum->shape.factor_size += child->shape.factor_size;
    sum->first = (int)smaller(sum->first, child->first);
    sum->indices += child->indices;
    sum->owner = sum->owner == child->owner ? sum->owner : -1;
}

static bool fits_a_task(const planner *p, const stock *all, bool is_root, subtree_limits limits)
{
    double element = p->plan->asked.element_bytes;
    double turns = (double)planes_of(p->plan) * sizeof(column_turn) * all->shape.columns;
    double share = is_root ? SHARE_OF_LONE_TASK : SHARE_OF_TASK;
    return all->owner >= 0 && blocks_of_branch(&all->shape, true) <= MOST_BRANCH_BLOCKS &&
           all->shape.columns <= limits.columns && all->indices <= MOST_INDICES &&
           ((double)all->shape.factor_size + all->indices) * element + turns <=
               share * (double)task_memory_limit(p->context);
}

static coppice_status gather_branches(planner *p)
{
    front_plan *plan = p->plan;
    stock *stocks = NEW_UNSET(&p->memory, stock, plan->front_count);
    if (stocks == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int f = 0; f < plan->front_count; f++) {
        stocks[f] = own_stock(p, &plan->fronts[f]);
        for (const front *c = plan->fronts[f].first_child; c != NULL; c = c->next_sibling) {
            add_stock(&stocks[f], &stocks[c - plan->fronts]);
        }
    }
    subtree_limits limits = choose_subtree_limits(plan, p->tree.nodes[p->tree.root].weight);
    for (int f = plan->front_count - 1; f >= 0; f--) {
        front *of = &plan->fronts[f];
        if (of->packed == NULL && !fits_a_task(p, &stocks[f], of->parent == NULL, limits)) {
            continue;
        }
        of->branch = NEW(&plan->home.memory, branch, 1);
        TRY(store_status(&plan->home));
        *of->branch = stocks[f].shape;
        of->branch->is_whole = of->parent == NULL && plan->vector_parts.count == 1 &&
                               plan->vector_parts.owners[0] == of->owners[0];
        for (int first = stocks[f].first; f > first;) {
            plan->fronts[--f].is_within_branch = true;
        }
    }
    return COPPICE_OK;
}

static partition list_parts(front_plan *plan, bool joins_branches)
{
    int most = 0;
    for (int f = 0; f < plan->front_count; f++) {
        most += plan->fronts[f].pivot_segments;
    }
    partition parts = {0, NEW(&plan->home.memory, int64_t, most + 1),
                       NEW(&plan->home.memory, int, most)};
    for (const front *of = plan->fronts;
         of < plan->fronts + plan->front_count && parts.owners != NULL; of++) {
        bool is_joined = joins_branches && of->branch != NULL;
        int count = joins_branches ? swept_parts(of) : of->pivot_segments;
        for (int s = 0; s < count; s++) {
            parts.owners[parts.count++] = is_joined ? of->owners[0] : segment_owner(of, s);
            parts.starts[parts.count] =
                of->first_column + (is_joined ? of->pivots : of->starts[s + 1]);
        }
    }
    return parts;
}

coppice_status find_branches(planner *p)
{
    front_plan *plan = p->plan;
    plan->vector_parts = partition_rows(&plan->home, vector_rows(plan), plan->width);
    TRY(store_status(&plan->home));
    TRY(gather_branches(p));
    plan->pivot_parts = list_parts(plan, false);
    plan->sweep_parts = list_parts(plan, true);
    return store_status(&plan->home);
}
