/* The table of spans, in tiles of squares. A square has the least costs of 32 x 32 spans by rows,
 * and then their splits. A tile stores its squares by diagonals, which are what can be computed
 * together. Of equally cheap splits the lowest is kept, in whatever order they are met. */
#ifndef CODELETS_CHAIN_TILE_H
#define CODELETS_CHAIN_TILE_H

#include "codelets/chain/span.h"

enum { SQUARE = 32, SQUARE_CELLS = SQUARE * SQUARE };

/* From the fastest on. */
typedef enum arithmetic { IN_32_BITS, IN_DOUBLES, IN_64_BITS, IN_128_BITS } arithmetic;

/* A cost made of this byte is higher than any that its arithmetic is used for. So one memset starts
 * a tile in every arithmetic. */
enum { UNKNOWN_BYTE = 0x7f };

typedef struct table_shape {
    arithmetic kind;
    int32_t side; /* of a tile, in squares */
} table_shape;

/* The spans from the vertices of one run of `side` squares to those of the same or a later one. */
typedef struct chain_tile {
    coppice_block *data;
    int32_t row;
    int32_t column;
} chain_tile;

ON_HOST_AND_DEVICE static inline int cost_bytes(arithmetic kind)
{
    return kind == IN_32_BITS ? 4 : kind == IN_128_BITS ? 16 : 8;
}

ON_HOST_AND_DEVICE static inline int64_t square_bytes(arithmetic kind)
{
    return (int64_t)SQUARE_CELLS * (cost_bytes(kind) + 4);
}

static inline int64_t tile_bytes(table_shape shape)
{
    return square_bytes(shape.kind) * shape.side * shape.side;
}

/* Within its tile, of the square (a, b) of the whole table. */
ON_HOST_AND_DEVICE static inline int64_t square_start(table_shape shape, int32_t a, int32_t b)
{
    return square_bytes(shape.kind) * ((b - a) % shape.side * shape.side + a % shape.side);
}

ON_HOST_AND_DEVICE static inline int32_t cell_in_square(int32_t i, int32_t j)
{
    return i % SQUARE * SQUARE + j % SQUARE;
}

/* A task on one tile, and the two that it reads. */
typedef struct tile_task {
    table_shape shape;
    int32_t row;
    int32_t column;
    int32_t middle; /* of an update */
    bool is_first;  /* the tile has no content yet */
} tile_task;

typedef struct tile_view {
    tile_task at;
    char *target;
    const uint32_t *dimensions;
    char *left;
    char *right;
} tile_view;

static inline tile_view view_of_tiles(const tile_task *at, void *const *data)
{
    bool is_alone = at->row == at->column;
    tile_view view = {*at, (char *)data[0], (const uint32_t *)data[1],
                      (char *)data[is_alone ? 0 : 2], (char *)data[is_alone ? 0 : 3]};
    return view;
}

/* Any square (a, b) of the three tiles. */
ON_HOST_AND_DEVICE static inline char *square_in(const tile_view *view, int32_t a, int32_t b)
{
    int32_t side = view->at.shape.side;
    char *tile = a / side != view->at.row      ? view->right
                 : b / side != view->at.column ? view->left
                                               : view->target;
    return tile + square_start(view->at.shape, a, b);
}

/* Try the splits in the tiles' common run: `left` is (row, middle) and `right` (middle, column).
 * `dimensions` are uint32, with ones up to the end of the last tile. */
void submit_update_tile(coppice_context *context, table_shape shape, chain_tile target,
                        coppice_block *dimensions, chain_tile left, chain_tile right, bool is_first,
                        int priority);

/* After its updates, try the splits in its own two runs. `left` and `right` are the diagonal tiles
 * of its row and its column, and are not used if it is one. */
void submit_finish_tile(coppice_context *context, table_shape shape, chain_tile target,
                        coppice_block *dimensions, chain_tile left, chain_tile right, int priority);

/* A GPU finishes a tile in waves, one for each diagonal of squares from the shortest spans on. */
ON_HOST_AND_DEVICE static inline int32_t wave_of(const tile_task *at, int32_t a, int32_t b)
{
    return at->row == at->column ? b - a
                                 : b - a - ((at->column - at->row - 1) * at->shape.side + 1);
}

/* The squares between a and b whose splits the square (a, b) can try once `wave` is complete, and
 * could not before; `count` of them, the lower first. */
typedef struct middles {
    int count;
    int32_t lower;
    int32_t higher;
} middles;

ON_HOST_AND_DEVICE static inline middles middles_after(const tile_task *at, int32_t a, int32_t b,
                                                       int32_t wave)
{
    int32_t behind = wave_of(at, a, b) - wave;
    int32_t near_a = a + behind;
    int32_t near_b = b - behind;
    bool has_near_a = behind <= wave;
    bool has_near_b = behind < wave;
    if (at->row != at->column) {
        has_near_a = wave >= 0 && near_a < (at->row + 1) * at->shape.side;
        has_near_b = wave >= 0 && near_b >= at->column * at->shape.side;
    }
    middles found = {has_near_a + has_near_b, has_near_a ? near_a : near_b, near_b};
    return found;
}

coppice_task_function update_tile_cuda, finish_tile_cuda;

#endif
