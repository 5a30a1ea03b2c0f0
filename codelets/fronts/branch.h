/* A *branch* is a part of the assembly tree that one task sweeps: a subtree, or a tiled front with
 * all that is below it, if that lies on one GPU. Its columns are consecutive.
 *
 * Its *schedule* is a block of indices that tells a GPU how to do so in one launch. It starts with
 * a swept_front for each supernode, and has the lists that those and the branch point at. */
#ifndef CODELETS_FRONTS_BRANCH_H
#define CODELETS_FRONTS_BRANCH_H

#include "codelets/fronts/subtree.h"

/* Their addresses must fit the 4 KiB of a kernel's parameters. */
enum { MOST_BRANCH_BLOCKS = 480 };

typedef struct branch {
    const subtree *only;     /* if it is that and no more */
    coppice_block *schedule; /* NULL on cores, unless it is whole */
    int32_t columns;
    int32_t boundary; /* rows that its root updates */
    /* It has all columns, and its owner all of a vector. One task then permutes and sweeps twice.
     */
    bool is_whole;
    int32_t positions[2]; /* of a whole one, by plane: for each row of the matrix, its column */

    /* It reads these blocks: each front's indices, the factor's by columns, and any turns. */
    int index_blocks;
    int factor_blocks;
    int turn_blocks;
    int64_t factor_size;

    /* On a GPU. */
    int32_t vector_size; /* of all supernodes' updates, of which the root's comes last */
    int32_t items[2];    /* by sweep; SOLVE_WARPS for each ticket */
    int32_t tickets[2];
    int32_t depth; /* items that wait for each other in turn */
} branch;

static inline int blocks_of_branch(const branch *of, bool has_turns)
{
    return of->index_blocks + of->factor_blocks + (has_turns ? of->turn_blocks : 0);
}

/* A supernode; or a column of tiles, whose only child is the column before it unless it is the
 * first. */
typedef struct swept_front {
    int32_t pivots;
    int32_t updates;
    int32_t first_column; /* within the branch */
    int32_t vector;       /* where it leaves the update of its rows */
    int32_t panel;        /* in its block; or, complemented, its tile_runs in the schedule */
    int32_t children;     /* in the schedule: swept_child */
    int32_t child_count;

    /* A supernode lists the rows that it updates in its subtree's indices. Those below `columns`
     * count from `origin`. The rest, and all of a column of tiles, are looked up at `outer_rows` in
     * the schedule, which goes on from the branch's columns to its boundary. */
    union {
        int32_t rows;
        int32_t run_count; /* of a column of tiles */
    };
    int32_t columns;
    int32_t origin;
    int32_t outer_rows;

    /* Among the branch's blocks. */
    unsigned indices : 10;
    unsigned factor : 10;
    unsigned turns : 10;
} swept_front;

enum { SAME_ROWS = -1 };

typedef struct swept_child {
    int32_t inverse_map; /* in its parent's indices; or SAME_ROWS */
    int32_t vector;
} swept_child;

/* A front's pivots are cut into *runs* of PANEL_WIDTH rows, and then its other rows; or else each
 * of its tiles is. */
typedef struct tile_run {
    int32_t first_row;
    int32_t offset; /* within its tile */
    int32_t stride;
    int16_t rows;
    int16_t block;
} tile_run;

SHARED_RULE int32_t runs_in(int32_t rows)
{
    return (rows + PANEL_WIDTH - 1) / PANEL_WIDTH;
}

/* A thread block takes a *ticket* for so many work items, one for each warp. Their `row` is a run.
 * A large front has the same item for all warps. Spare items have NO_NODE. */
enum { SOLVE_WARPS = 8 };

/* Such a front's runs count from its first row to its last, with no break after the pivots. The
 * backward sweep takes all of them as one item. */
SHARED_RULE bool is_swept_by_warps(const swept_front *of)
{
    return of->panel >= 0 && of->pivots <= 32 && of->pivots + of->updates <= 4 * PANEL_WIDTH;
}

#endif
