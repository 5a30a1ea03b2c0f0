/* Copy a piece of an update matrix into a block of its own, so that only the piece travels. */
#ifndef CODELETS_FRONTS_CUT_PIECE_H
#define CODELETS_FRONTS_CUT_PIECE_H

#include "codelets/fronts/assemble_tile.h"

int64_t cutting_bytes(const update_piece *piece, value_layout layout);

/* `cutting` has that many bytes and the source's owner. Returns the piece as it lies there. */
update_piece submit_cut_piece(coppice_context *context, const update_piece *piece,
                              value_layout layout, coppice_block *cutting, coppice_order order);

typedef struct cut_piece_arguments {
    update_piece from;
    update_piece to;
    int planes;
} cut_piece_arguments;

CODELETS_BY_TYPE(cut_piece_codelet);
coppice_task_function cut_piece_cuda;

#endif
