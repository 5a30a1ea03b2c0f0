/* The plan of a factorisation: the tree above the cut, with its blocks, owners and index maps. */
#ifndef ALGORITHMS_FRONTS_PLAN_H
#define ALGORITHMS_FRONTS_PLAN_H

#include "algorithms/direct/components.h"
#include "algorithms/matrix/pattern.h"
#include "codelets/array/gather.h"
#include "codelets/fronts/assemble_tile.h"

#include <coppice/cholesky.h>

/* The matrix's entries in one subtree or tile. */
typedef struct entry_list {
    int group;     /* of the plan's values */
    int32_t first; /* in that group */
    int32_t count;
    int32_t places; /* for a tile: in its front's indices */
    int32_t diagonal;
} entry_list;

typedef struct front_tile {
    int owner;
    coppice_block *data;
    bool retires;       /* to the host once it is finished, because its GPU is too small */
    entry_list entries; /* on the owner's rank */
} front_tile;

/* The rows of a front's update that lie in one of its segments and one of its parent's. */
typedef struct overlap {
    int segment;
    int parent_segment;
    piece_range rows;
} overlap;

/* A tiled front; or a whole subtree, seen as one front whose pivots are all its columns.
 *
 * Its rows are cut into segments, the pivots' first; a subtree has one of each kind. Tile (i, j)
 * is where segment i crosses segment j, for i >= j. Tiles in the pivots' columns hold L, and the
 * rest the update; for a subtree that is the single packed tile (1, 1). */
typedef struct front {
    struct front *parent;
    struct front *first_child;
    struct front *next_sibling;
    int32_t node;    /* of the assembly tree */
    subtree *packed; /* NULL for a tiled front */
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
    int priority; /* of its last tasks; earlier ones are higher */

    coppice_block *indices;   /* a tiled front's, on the ranks that need them */
    int32_t map;              /* in the parent's indices: per updated row, its row in the parent */
    int32_t inverse_map;      /* and the reverse */
    overlap *overlaps;        /* in order */
    int *first_overlap;       /* by the parent's segment, and one more */
    coppice_block **cuttings; /* see pieces.h */
    coppice_operand scratch;  /* a subtree's */
} front;

static inline front_tile *tile_entry(const front *of, int row, int column)
{
    return &of->tiles[(int64_t)row * (row + 1) / 2 + column];
}

static inline int32_t segment_size(const front *of, int segment)
{
    return of->starts[segment + 1] - of->starts[segment];
}

static inline tile tile_at(const front *of, int row, int column)
{
    return (tile){tile_entry(of, row, column)->data, segment_size(of, row),
                  segment_size(of, column)};
}

/* The rows of tiles that hold L. A subtree has all of it in tile (0, 0). */
static inline int factor_rows(const front *of)
{
    return of->packed != NULL ? 1 : of->segments;
}

/* A segment of a vector has the owner of the diagonal tile. */
static inline int segment_owner(const front *of, int segment)
{
    return tile_entry(of, segment, segment)->owner;
}

/* Priorities that one front's tasks spread over. */
static inline int priority_span(const front *of)
{
    return 3 * of->pivot_segments + 2;
}

typedef struct solve_workspace solve_workspace;

struct coppice_cholesky {
    store home;
    coppice_cholesky_options options;
    coppice_cholesky_info info;
    int base;
    fixed_pattern pattern;
    int32_t *permutation;
    int32_t *asked_order;      /* the order that the caller sees, where it differs; else NULL */
    int32_t *first_descendant; /* by column */

    /* In postorder. There are none if the factor is too large to be worth planning. */
    int front_count;
    front *fronts;
    int64_t host_bytes;     /* that this rank will need, by estimate */
    int64_t *spilled_bytes; /* by local GPU: the part of that for what it cannot hold */
    update_piece *pieces;   /* room for those of any tile */
    gather_link *links;     /* and of any segment */

    /* The matrix's values in the order of the local subtrees and tiles. */
    route *to_values;
    coppice_block **values; /* by group */

    /* The pivots' segments, in order, are the parts of a permuted vector. */
    partition vector_parts;
    partition pivot_parts;
    route *to_pivots;
    route *from_pivots;
    solve_workspace *workspaces[SLAB_WIDTH + 1];

    matrix_values *factored;      /* which solves refine against */
    matrix_components components; /* of those; none if singular systems are allowed */
    bool is_factored;
    bool has_memory;
    bool has_pivots;
    coppice_pivots pivots;

    /* For solves in a task graph: a pivot_summary of each owner, and then their least. */
    coppice_block **summaries;
    int64_t summaries_end; /* they serve until times_settled reaches this */
};

static inline value_range values_of(const coppice_cholesky *plan, const entry_list *entries)
{
    return (value_range){entries->count > 0 ? plan->values[entries->group] : NULL, entries->first};
}

/* Collective. Everything of the analysis after the matrix has been inspected. */
coppice_status analyse_pattern(coppice_cholesky *plan, const coppice_matrix *matrix);

/* Collective. Before the first factorisation: make sure that the hosts and GPUs can hold it. */
coppice_status claim_memory(coppice_cholesky *plan);

void submit_factorisation(coppice_cholesky *plan, const coppice_matrix *matrix);

/* Collective; waits. Sets `pivots`, once for each factorisation. */
coppice_status summarise_pivots(coppice_cholesky *plan);

/* Collective. The same by tasks alone, of which only `min_ratio` is kept. */
coppice_status submit_least_pivot(coppice_cholesky *plan, coppice_block **least);

/* Refuses a plan without a factor. */
coppice_status require_factor(const coppice_cholesky *plan);

#endif
