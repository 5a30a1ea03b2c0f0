/* fronts/ turns the tree of supernodes into a plan for this machine: who does what, and where every
 * entry goes. It does not know how a front is eliminated, and of its values only their width.
 *
 * The *cut* divides the tree. Below it lie subtrees, each of which is one task; above it lie fronts
 * that are cut into tiles. A plan has their shapes, owners and index maps, with sizes in elements.
 * It keeps no values, so it can serve many factorisations; they share only the buffers of its
 * routes, which a solve may add to. Every rank has all fronts and owners, but only the maps that
 * concern it. */
#ifndef ALGORITHMS_FRONTS_PLAN_H
#define ALGORITHMS_FRONTS_PLAN_H

#include "algorithms/matching/magnitudes.h"
#include "algorithms/matching/transversal.h"
#include "algorithms/matrix/pattern.h"
#include "algorithms/symbolic/ordering.h"
#include "codelets/fronts/branch.h"
#include "codelets/fronts/tile.h"

typedef struct front_tile {
    int owner;
    /* The rest is known on the owner's rank. */
    entry_map entries;
    int group; /* that has their values, if the plan has groups; else 0 */
} front_tile;

/* The rows of a front's update that lie in one of its segments and one of its parent's. */
typedef struct overlap {
    int segment;
    int parent_segment;
    piece_range rows;
} overlap;

/* Of the tasks that write a column of tiles. Its solves and its factoring take the two priorities
 * above that of its updates. */
typedef struct column_priority {
    int update;
    int assembly;
} column_priority;

/* A tiled front; or a whole subtree, seen as one front whose pivots are all its columns.
 *
 * Its rows are cut into segments, the pivots' first; a subtree has one of each kind. Tile (i, j)
 * is where segment i crosses segment j, for i >= j. Tiles in the pivots' columns hold the factor,
 * and the rest the update; for a subtree that is the single packed tile (1, 1). */
typedef struct front {
    struct front *parent;
    struct front *first_child;
    struct front *next_sibling;
    int32_t node;          /* of the assembly tree */
    subtree *packed;       /* NULL for a tiled front */
    branch *branch;        /* of which it is the root; else NULL */
    bool is_within_branch; /* below its root */
    int32_t first_column;
    int32_t pivots;
    int32_t updates;
    int32_t *rows; /* that it updates; on the ranks that have tiles of it */

    int segments;
    int pivot_segments;
    int32_t *starts;
    front_tile *tiles;
    int owner_count;
    int *owners;
    bool has_local_tiles;
    int priority;                /* of a subtree, or below those of the pivots' columns */
    column_priority *priorities; /* by segment */

    coppice_block *indices; /* a tiled front's, on the ranks that need them */
    int32_t map;            /* in the parent's indices: per updated row, its row in the parent */
    int32_t inverse_map;    /* and the reverse */
    overlap *overlaps;      /* in order */
    int *first_overlap;     /* by the parent's segment, and one more */
} front;

static inline front_tile *tile_entry(const front *of, int row, int column)
{
    return &of->tiles[(int64_t)row * (row + 1) / 2 + column];
}

static inline int32_t segment_size(const front *of, int segment)
{
    return of->starts[segment + 1] - of->starts[segment];
}

/* In elements. */
static inline int64_t tile_size(const front *of, int row, int column)
{
    return of->packed == NULL
               ? (int64_t)tile_stride(segment_size(of, row)) * segment_size(of, column)
           : row == 0 ? of->packed->factor_size
                      : packed_size(of->updates);
}

/* The rows of tiles that hold the factor. A subtree has all of it in tile (0, 0). */
static inline int factor_rows(const front *of)
{
    return of->packed != NULL ? 1 : of->segments;
}

static inline int factor_tiles(const front *of)
{
    return (int)packed_size(of->pivot_segments) +
           (factor_rows(of) - of->pivot_segments) * of->pivot_segments;
}

/* Among the plan's sweep_parts. */
static inline int swept_parts(const front *of)
{
    return of->branch != NULL ? 1 : of->is_within_branch ? 0 : of->pivot_segments;
}

/* The fronts of a branch are consecutive. */
static inline const front *first_in_branch(const front *root)
{
    return root + 1 - root->branch->index_blocks;
}

/* A segment of a vector has the owner of the diagonal tile. */
static inline int segment_owner(const front *of, int segment)
{
    return tile_entry(of, segment, segment)->owner;
}

typedef struct plan_request {
    ordering_request ordering;
    int element_bytes; /* of the factor, so that a task fits its memory */
    int tile_size;     /* 0 leaves these two to the hardware */
    int64_t subtree_bytes;
    bool is_unsymmetric; /* for LU: rows are matched to columns, and the fronts have two planes */
    diagonal_rule matching;
    bool expects_float; /* only so that those kernels are loaded in time */
} plan_request;

/* A block of the matrix's values, from which some local subtrees and tiles take theirs. */
typedef struct value_group {
    int owner;
    int32_t count;
} value_group;

typedef struct front_plan {
    store home;
    plan_request asked;
    const fixed_pattern *pattern; /* outlives the plan */
    int32_t n;
    int width; /* of a value, in doubles; vectors and `scales` have that many rows for each of n */
    coppice_ordering ordering; /* that was used */
    int32_t *permutation;      /* by column of the factor, its row of the matrix */
    int32_t *asked_order;      /* the order that the caller sees, where it differs; else NULL */
    int32_t *first_descendant; /* by column */
    double *scales;            /* of the matching, by row of the matrix; NULL without one */
    scale_measures of_scales;

    /* In an unsymmetric plan `permutation` and its routes are those of the matrix's columns, and
     * `scales` go on with those of the columns. Otherwise these repeat the others. */
    int32_t *row_permutation;
    route *rows_to_pivots;
    route *rows_from_pivots;
    bool is_odd;        /* the two permutations differ by an odd number of exchanges */
    bool is_triangular; /* the values that were matched lie on just one side of the diagonal */

    /* Of the factor without padding. */
    int64_t entries;
    double flops;
    int64_t supernodes;

    /* In postorder. There are none, and nothing below is set, if the factor is too large to be
     * worth planning. */
    int front_count;
    front *fronts;
    int subtrees;
    int busy_owners;
    double imbalance; /* flops of the busiest owner over its fair share */

    /* Where a lone owner has all the matrix's values in one block, the fronts read that in place,
     * and there are no groups and no route. */
    int group_count;
    value_group *groups;
    route *to_groups;

    partition vector_parts;
    partition pivot_parts; /* the pivots' segments, in order */
    /* The same, but with one part for each branch: those of a permuted vector. A whole branch needs
     * no routes. */
    partition sweep_parts;
    route *to_pivots;
    route *from_pivots;
} front_plan;

/* LU keeps U^T beside L, in a second *plane* of the same shape. In each block of a front, and in
 * each tile's run of values, the second plane follows the first. Both have the diagonal. */
static inline int planes_of(const front_plan *plan)
{
    return 1 + plan->asked.is_unsymmetric;
}

/* NULL unless one task does all of a solve. */
static inline const branch *whole_branch(const front_plan *plan)
{
    const branch *top = plan->fronts[plan->front_count - 1].branch;
    return top != NULL && top->is_whole ? top : NULL;
}

static inline int64_t vector_rows(const front_plan *plan)
{
    return (int64_t)plan->n * plan->width;
}

/* As the caller numbers it. */
static inline int64_t row_of_column(const front_plan *plan, int64_t column)
{
    return plan->permutation[column] + plan->asked.ordering.base;
}

/* Collective; waits. For a square pattern. `values` has a block for each part of its entries, of
 * which the local ones are read to scale and pair the rows; NULL leaves that out. An unsymmetric
 * plan fails with COPPICE_SINGULAR if no order of the rows fills the diagonal. Start the plan
 * with its context and its request, and release it even after a failure. It must not be moved,
 * because its routes point to its store. */
coppice_status make_plan(front_plan *plan, const fixed_pattern *pattern,
                         coppice_block *const *values);
void release_plan(front_plan *plan);

/* Collective; waits. Gives the plan the scales of other values, and changes nothing else. */
coppice_status match_again(front_plan *plan, coppice_block *const *values);

/* Collective. In bytes, with their GPUs. */
int64_t memory_of_all_hosts(coppice_context *context);

#endif
