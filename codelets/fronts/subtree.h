/* fronts/ has what the tasks of every direct solver share: how subtrees and tiles lie in their
 * blocks, and the assembly of a tile. Eliminating and solving belong to a family such as
 * factor/.
 *
 * This is a subtree of the assembly tree, packed so that one task factors it or solves with it. A
 * supernode's front has its pivots' rows first and then the rows that it updates. Its columns of
 * the factor form a panel, stored by columns. Its update matrix is a packed lower triangle.
 *
 * All sizes are those of one *plane*. LU has a second for U^T, which follows the first in every
 * block: of the factor, the update, the scratch, the turns and the scales. */
#ifndef CODELETS_FRONTS_SUBTREE_H
#define CODELETS_FRONTS_SUBTREE_H

#include "codelets/array/array.h"
#include "codelets/fronts/scalar.h"

enum { NO_NODE = -1, LISTED_VALUES = -1 };

typedef enum sweep { FORWARD, BACKWARD } sweep;

/* Offsets into the subtree's indices count int32 elements; the others count values. */
typedef struct supernode {
    int32_t pivots; /* 0 for a node that only sums its children's updates */
    int32_t updates;
    int32_t first_column; /* within the subtree */
    int32_t parent;
    int32_t first_child;
    int32_t next_sibling;
    int32_t panel; /* in the factor */
    /* Per updated row, its place in the subtree's vector: the subtree's own columns, then the rows
     * that its root updates. Then, per updated row, its place in the parent's front. */
    int32_t rows;
    int32_t first_entry; /* of the matrix's entries in its panel */
    int32_t entries;

    /* For the GPU alone. */
    int32_t inverse_map; /* per row of the parent's front, the updated row that it is, or -1 */
    int32_t update;      /* in the scratch of the factorisation */
} supernode;

/* The GPU works on squares of this order, and solves for this many rows per thread block. */
enum { PANEL_WIDTH = 64, SOLVED_ROWS = 128 };

/* The kernels of the GPU's queue. The first three take a whole front of up to 32, 64 or 128 rows
 * in registers, or of up to 64 if it is complex; larger fronts pass through the others. */
typedef enum front_kernel {
    WHOLE_FRONT_32,
    WHOLE_FRONT_64,
    WHOLE_FRONT_128,
    ASSEMBLE_PANEL,
    FACTOR_DIAGONAL,
    SOLVE_BELOW_DIAGONAL,
    UPDATE_PANEL,
    FORM_UPDATE
} front_kernel;

/* One thread block's part of a batch: a supernode, and a square or a run of rows in it. */
typedef struct work_item {
    int32_t node;
    uint16_t row;
    uint16_t column;
} work_item;

/* The ready supernodes of one level that need the same kernel. */
typedef struct batch {
    front_kernel kernel;
    int32_t step; /* which PANEL_WIDTH columns of the panels */
    int32_t items;
    int32_t count;
} batch;

/* The matrix's entries in a subtree or a tile. No two have the same place. */
typedef struct entry_map {
    int32_t count;
    int32_t places; /* in the indices: per entry, its offset in the subtree's factor or the tile */
    int32_t diagonal; /* in the indices: per column, which entry is on the diagonal */
    /* Their values are consecutive from here on in a block; or this is LISTED_VALUES, and the
     * places are followed by each one's offset in that block, which is -1 for a missing diagonal.
     */
    int32_t first_value;
} entry_map;

/* What a factor keeps for each element of a front. */
typedef struct value_layout {
    arithmetic kind;
    int planes;
} value_layout;

/* Of an element in all planes. */
static inline int bytes_of_element(value_layout layout)
{
    size_t of_real = layout.kind == FLOAT_ARITHMETIC ? sizeof(float) : sizeof(double);
    return layout.planes * width_of(layout.kind) * (int)of_real;
}

/* For each flop of one real plane. */
static inline int work_in(value_layout layout)
{
    return layout.planes * width_of(layout.kind) * width_of(layout.kind);
}

/* The values of a second plane follow those of the first, and are never listed. */
ON_HOST_AND_DEVICE static inline entry_map entries_of_plane(entry_map entries, int plane)
{
    entries.first_value += plane * entries.count;
    return entries;
}

/* It describes a shape, so any number of factors can share it. */
typedef struct subtree {
    coppice_block *indices; /* the supernodes in postorder, then what their offsets point at */
    int64_t first_column;
    int32_t columns;
    int32_t boundary; /* rows that the root updates */
    int32_t node_count;
    int32_t widest_update;
    int64_t factor_size;
    entry_map entries;

    /* The queue, in host memory; empty without a GPU. */
    const batch *batches;
    int32_t batch_count;

    int64_t scratch_size;
    double flops;
} subtree;

/* Element (i, j) of a packed lower triangle is at packed_column(order, j) + i. */
ON_HOST_AND_DEVICE static inline int64_t packed_column(int64_t order, int64_t j)
{
    return j * order - j * (j + 1) / 2;
}

ON_HOST_AND_DEVICE static inline int64_t packed_size(int64_t order)
{
    return order * (order + 1) / 2;
}

/* Panels are factored by recursive halving, written as a loop: once `step` is done, the last
 * halving_width(step) columns update as many after them. */
ON_HOST_AND_DEVICE static inline int halving_width(int step)
{
    return ((step + 1) & -(step + 1)) * PANEL_WIDTH;
}

/* Assembly and small fronts cost about as much as passing over the factor a dozen times. */
static inline coppice_cost elimination_cost(double flops, int64_t factor_bytes, int32_t batches)
{
    coppice_cost cost = {flops, 12.0 * (double)factor_bytes, (double)batches};
    return cost;
}

#endif
