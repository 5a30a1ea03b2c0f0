/* Multifrontal factorisation of a whole subtree. */
#ifndef CODELETS_CHOLESKY_FACTOR_SUBTREE_H
#define CODELETS_CHOLESKY_FACTOR_SUBTREE_H

#include "codelets/fronts/subtree.h"

/* `update` gets the root's update matrix. A pivot that is not positive fails at its column. */
void submit_factor_subtree(coppice_context *context, const subtree *tree, value_range values,
                           coppice_block *update, coppice_operand scratch, int priority);

coppice_cost factor_subtree_cost(const subtree *tree);

typedef struct factor_subtree_arguments {
    subtree tree;
    int32_t first_value;
} factor_subtree_arguments;

enum { SUBTREE_FACTOR, SUBTREE_INDICES, SUBTREE_VALUES, SUBTREE_UPDATE, SUBTREE_SCRATCH };

coppice_task_function factor_subtree_cuda;

#endif
