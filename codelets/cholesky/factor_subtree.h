/* cholesky/ has the tasks that make L and solve with it, for whole subtrees and for tiles. They
 * add in a fixed order and use no floating-point atomics, so a worker of one kind always gives
 * the same bits.
 *
 * This is the multifrontal factorisation of a whole subtree. */
#ifndef CODELETS_CHOLESKY_FACTOR_SUBTREE_H
#define CODELETS_CHOLESKY_FACTOR_SUBTREE_H

#include "codelets/fronts/assemble_tile.h"

typedef struct subtree_blocks {
    coppice_block *factor;
    coppice_block *values; /* of the matrix */
    coppice_block *update; /* gets the root's update matrix */
    coppice_operand scratch;
} subtree_blocks;

/* A pivot that is not positive fails at its column. */
void submit_factor_subtree(coppice_context *context, const subtree *tree, subtree_blocks blocks,
                           int priority);

/* The task's argument is the subtree. */
enum { SUBTREE_FACTOR, SUBTREE_INDICES, SUBTREE_VALUES, SUBTREE_UPDATE, SUBTREE_SCRATCH };

coppice_task_function factor_subtree_cuda;

#endif
