/* A tile of a large front: a block seen as a dense matrix, stored by columns. Of a tile on the
 * diagonal only the lower triangle is defined. */
#ifndef CODELETS_FRONTS_TILE_H
#define CODELETS_FRONTS_TILE_H

#include "codelets/fronts/subtree.h"

typedef struct tile {
    coppice_block *data;
    int32_t rows;
    int32_t columns;
} tile;

/* Columns start on cache lines, and not all in the same cache set. */
ON_HOST_AND_DEVICE static inline int32_t tile_stride(int32_t rows)
{
    int32_t aligned = (rows + 7) / 8 * 8;
    return aligned == 256 || aligned == 512 ? aligned + 8 : aligned;
}

/* In elements. */
ON_HOST_AND_DEVICE static inline int64_t plane_size(int32_t rows, int32_t columns)
{
    return (int64_t)tile_stride(rows) * columns;
}

/* Rows [begin, end) of a child's update matrix, in a block whose own rows start at `origin`. */
typedef struct piece_range {
    int32_t origin;
    int32_t begin;
    int32_t end;
} piece_range;

#endif
