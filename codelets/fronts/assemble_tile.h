/* Extend-add: a tile of a front becomes the sum of its children's updates and the matrix's
 * entries, always in the same order. */
#ifndef CODELETS_FRONTS_ASSEMBLE_TILE_H
#define CODELETS_FRONTS_ASSEMBLE_TILE_H

#include "codelets/fronts/tile.h"

/* The part of one block of a child's update matrix that lands in the tile. */
typedef struct update_piece {
    coppice_block *source;
    piece_range rows;
    piece_range columns;
    int32_t stride;      /* of a tile; 0 for a packed triangle */
    int32_t order;       /* of a packed triangle */
    int32_t map;         /* in the indices: per row of the update, its row in the front */
    int32_t inverse_map; /* and per row of the front, its row in the update or -1 */
    int32_t plane_size;  /* of the source */
} update_piece;

typedef struct tile_assembly {
    tile target;
    int32_t first_row; /* in the front */
    int32_t first_column;
    coppice_block *indices;
    coppice_block *values; /* NULL without entries */
    entry_map entries;
    value_layout layout;
} tile_assembly;

void submit_assemble_tile(coppice_context *context, const tile_assembly *assembly,
                          const update_piece *pieces, int piece_count, coppice_order order);

enum { PIECES_PER_TASK = COPPICE_MAX_OPERANDS - 3 };

/* The operands are the tile, the indices, each piece's source, then the values if it adds any. */
typedef struct assemble_tile_arguments {
    tile_assembly assembly;
    bool clears;
    int piece_count;
    update_piece pieces[PIECES_PER_TASK];
} assemble_tile_arguments;

/* Element (i, j) of the update matrix is at this offset plus i in the piece's block. */
ON_HOST_AND_DEVICE static inline int64_t piece_column(const update_piece *piece, int32_t j)
{
    int64_t column = j - piece->columns.origin;
    return (piece->stride == 0 ? packed_column(piece->order, column) : column * piece->stride) -
           piece->rows.origin;
}

/* Its place among the values, or -1. */
SHARED_RULE int32_t entry_source(entry_map entries, const int32_t *indices, int32_t e)
{
    return entries.first_value == LISTED_VALUES ? indices[entries.places + entries.count + e]
                                                : entries.first_value + e;
}

SHARED_RULE scalar entry_value(entry_map entries, const int32_t *indices, const full_scalar *values,
                               int32_t e)
{
    int32_t source = entry_source(entries, indices, e);
    return source >= 0 ? (scalar)values[source] : 0;
}

/* Within a task. Their places in `target`, whose planes have `size` elements each, hold zeros or
 * children's updates. */
void add_entries_on_gpu(const coppice_worker *self, scalar *target, int planes, int64_t size,
                        entry_map entries, const int32_t *indices, const full_scalar *values);

CODELETS_BY_TYPE(assemble_tile_codelet);
coppice_task_function assemble_tile_cuda;

#endif
