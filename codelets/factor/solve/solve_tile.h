/* The steps of a triangular solve with tiles. The backward sweep uses the tile's transpose. */
#ifndef CODELETS_FACTOR_SOLVE_SOLVE_TILE_H
#define CODELETS_FACTOR_SOLVE_SOLVE_TILE_H

#include "codelets/factor/solve/solve_branch.h"
#include "codelets/fronts/tile.h"

/* x becomes L^-1 x. The scratch has at least solve_tile_scratch_bytes. */
void submit_solve_diagonal(solve_step step, tile l, array x, coppice_block *scratch);

/* y -= L x; with mode WRITE, y starts from zero. y has the tile's owner. */
void submit_solve_update(solve_step step, tile l, coppice_block *x, array y, coppice_mode mode);

/* x has the rows of whole windows. Nothing is submitted if `turns` is NULL. */
void submit_turn(solve_step step, turn_step turn, coppice_block *turns, array x);

/* A GPU sweeps it as a branch of one front. */
int64_t solve_tile_scratch_bytes(int32_t rows, int32_t columns, int width);

typedef struct solve_tile_arguments {
    tile l;
    sweep direction;
    int32_t columns;
    bool keeps_y;
    int plane;
} solve_tile_arguments;

static inline const factor_scalar *tile_to_sweep(const solve_tile_arguments *given,
                                                 void *const *data)
{
    return (const factor_scalar *)data[1] +
           given->plane * plane_size(given->l.rows, given->l.columns);
}

CODELETS_BY_SWEEP(solve_diagonal_codelet);
CODELETS_BY_SWEEP(solve_update_codelet);
coppice_task_function solve_diagonal_cuda, solve_update_cuda;

#endif
