/* solve/ has the tasks of the forward and the backward sweep.
 *
 * These take the columns of L in a subtree. */
#ifndef CODELETS_FACTOR_SOLVE_SOLVE_SUBTREE_H
#define CODELETS_FACTOR_SOLVE_SOLVE_SUBTREE_H

#include "codelets/pivoting/turns.h"

/* A step of a sweep. Its arrays count scalars of that width. */
typedef struct solve_step {
    coppice_context *context;
    sweep direction;
    int plane;
    int width;
    coppice_order order;
} solve_step;

/* `x` has the rows of the subtree's columns, and is solved in place. `boundary` has the rows that
 * its root updates: the forward sweep writes their update, and the backward sweep reads their x.
 * `turns` is NULL for Cholesky; else the backward sweep starts with S. */
void submit_solve_subtree(solve_step step, const subtree *tree, coppice_block *factor,
                          coppice_block *turns, array x, coppice_block *boundary,
                          coppice_block *scratch);

/* A GPU keeps a vector for every supernode and right-hand side. If those would take more than both
 * `room` and a quarter of the factor, it solves in several passes. */
int64_t solve_subtree_scratch_bytes(const subtree *tree, int32_t columns, int width, int64_t room);

/* From FEWEST_WIDE right-hand sides on, a GPU takes them WIDE_SIDES at a time, on its tensor cores.
 */
enum { FEWEST_WIDE = 3, WIDE_SIDES = 16 };

static inline int32_t sides_per_ticket(int32_t columns)
{
    return columns < FEWEST_WIDE ? 1 : WIDE_SIDES;
}

typedef struct solve_subtree_arguments {
    subtree tree;
    sweep direction;
    int32_t columns;
    int32_t columns_per_pass;
    int64_t plane;
} solve_subtree_arguments;

enum { SOLVE_X, SOLVE_FACTOR, SOLVE_INDICES, SOLVE_BOUNDARY, SOLVE_SCRATCH, SOLVE_TURNS };

static inline const scalar *factor_to_sweep(const solve_subtree_arguments *given, void *const *data)
{
    return (const scalar *)data[SOLVE_FACTOR] + given->plane * given->tree.factor_size;
}

static inline const column_turn *turns_to_sweep(const solve_subtree_arguments *given,
                                                void *const *data)
{
    const column_turn *turns = (const column_turn *)data[SOLVE_TURNS];
    return given->plane == 0 ? turns : turns + given->tree.columns;
}

/* A ticket counter, then two counters per supernode and right-hand side; rounded up to align any
 * scalar. */
static inline int64_t solve_counter_bytes(const subtree *tree, int32_t columns)
{
    return 16 * divide_up(1 + (int64_t)tree->node_count * columns, 2);
}

/* With one side to a ticket, each value is also posted for the thread blocks that wait for it. */
static inline int64_t solve_posted_bytes(int32_t rows, int32_t columns, int width)
{
    return width * array_bytes(rows, columns < FEWEST_WIDE ? columns : FEWEST_WIDE - 1);
}

CODELETS_BY_WIDTH(solve_subtree_codelet);
coppice_task_function solve_subtree_cuda;

#endif
