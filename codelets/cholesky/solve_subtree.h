/* The forward and the backward solve with the columns of L in a subtree. */
#ifndef CODELETS_CHOLESKY_SOLVE_SUBTREE_H
#define CODELETS_CHOLESKY_SOLVE_SUBTREE_H

#include "codelets/cholesky/subtree.h"

typedef enum sweep { FORWARD, BACKWARD } sweep;

/* `x` has the rows of the subtree's columns, and is solved in place. `boundary` has the rows that
 * its root updates: the forward sweep writes their update, and the backward sweep reads their x. */
void submit_solve_subtree(coppice_context *context, sweep direction, const subtree *tree, array x,
                          coppice_block *boundary, coppice_block *scratch, coppice_order order);

int64_t solve_subtree_scratch_bytes(const subtree *tree, int32_t columns);

typedef struct solve_subtree_arguments {
    subtree tree;
    sweep direction;
    int32_t columns;
} solve_subtree_arguments;

enum { SOLVE_X, SOLVE_FACTOR, SOLVE_INDICES, SOLVE_BOUNDARY, SOLVE_SCRATCH };

/* A ticket counter, then two counters per supernode and right-hand side. */
static inline int64_t solve_counter_bytes(const subtree *tree, int32_t columns)
{
    return 8 + 8 * (int64_t)tree->node_count * columns;
}

/* A GPU keeps a vector for every supernode, so it takes only as many right-hand sides at once as
 * keep those under a quarter of the factor. */
static inline int32_t columns_per_pass(const subtree *tree, int32_t columns)
{
    int64_t fitting = tree->factor_size / 4 / ((int64_t)tree->vector_size + tree->node_count);
    return fitting < 1 ? 1 : fitting < columns ? (int32_t)fitting : columns;
}

coppice_task_function solve_subtree_cuda;

#endif
