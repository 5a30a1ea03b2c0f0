/* Follow the splits of a span down through one tile. It is a chain of dependent reads, so a GPU
 * does it on one thread, which still beats moving the tile. */
#ifndef CODELETS_CHAIN_UNFOLD_H
#define CODELETS_CHAIN_UNFOLD_H

#include "codelets/chain/tile.h"

/* What is known of an order at one vertex. */
typedef struct vertex_state {
    int32_t open_end; /* of the span from here that is still to be split; 0 for none */
    int32_t end;      /* of the span that splits here */
} vertex_state;

/* Tiles take their turns by rows, and in a row from the right. `states` starts at vertex `first`
 * and has `count` elements. */
void submit_unfold(coppice_context *context, coppice_block *states, int32_t first, int32_t count,
                   table_shape shape, chain_tile tile);

typedef struct unfold_arguments {
    table_shape shape;
    int32_t row;
    int32_t column;
    int32_t first;
    int32_t count;
} unfold_arguments;

ON_HOST_AND_DEVICE static inline void unfold_tile(const unfold_arguments *at, vertex_state *states,
                                                  const char *tile)
{
    int32_t run = at->shape.side * SQUARE;
    int32_t i = at->row * run > at->first ? at->row * run : at->first;
    for (; i < (at->row + 1) * run && i < at->first + at->count; i++) {
        int32_t j = states[i - at->first].open_end;
        /* It follows the left parts while they lie in this tile. Each right part is left open at
         * its first vertex, whose turn comes later. */
        while (j > i + 1 && j >= at->column * run) {
            const char *square = tile + square_start(at->shape, i / SQUARE, j / SQUARE);
            int32_t k =
                ((const int32_t *)(square + (int64_t)SQUARE_CELLS *
                                                cost_bytes(at->shape.kind)))[cell_in_square(i, j)];
            states[k - at->first].open_end = states[k - at->first].end = j;
            states[i - at->first].open_end = j = k;
        }
    }
}

coppice_task_function unfold_cuda;

#endif
