#include "codelets/factor/solve/solve_branch.h"

#include "codelets/factor/dense.h"
#include "codelets/factor/solve/sweep_panel.h"

#include <string.h>

typedef struct sweep_state {
    const subtree *tree;
    const factor_scalar *factor;
    const int32_t *indices;
    scalar *x;
    scalar *boundary;
    scalar *updated; /* one supernode's rows below its pivots */
    int32_t columns;
    const column_turn *turns;
} sweep_state;

/* A supernode numbers its rows through the subtree's own columns, and then the boundary. */
static inline scalar *row_of(const sweep_state *at, int32_t row, int64_t column)
{
    const subtree *tree = at->tree;
    return row < tree->columns ? &at->x[column * tree->columns + row]
                               : &at->boundary[column * tree->boundary + row - tree->columns];
}

static void turn_node(const sweep_state *at, const supernode *node, turn_step step)
{
    if (at->turns != NULL) {
        turn_on_core((turn_arguments){step, node->pivots, at->columns, at->tree->columns},
                     at->turns + node->first_column, at->x + node->first_column);
    }
}

static void sweep_by_blas(const sweep_state *at, const supernode *node, sweep direction)
{
    int32_t order = node->pivots + node->updates;
    const factor_scalar *panel = at->factor + node->panel;
    bool transposed = direction == BACKWARD;
    dense_matrix diagonal = {panel, order, node->pivots, node->pivots, transposed};
    dense_matrix below = {panel + node->pivots, order, node->updates, node->pivots, transposed};
    scalar *x = at->x + node->first_column;
    int32_t stride = at->tree->columns;
    const int32_t *rows = at->indices + node->rows;

    if (direction == FORWARD) {
        dense_solve(diagonal, x, stride, at->columns);
        dense_subtract_product(below, x, stride, 0, at->updated, node->updates, at->columns);
    }
    scalar *updated = at->updated;
    for (int32_t c = 0; c < at->columns; c++) {
        for (int32_t i = 0; i < node->updates; i++, updated++) {
            if (direction == FORWARD) {
                *row_of(at, rows[i], c) += *updated;
            } else {
                *updated = *row_of(at, rows[i], c);
            }
        }
    }
    if (direction == BACKWARD) {
        dense_subtract_product(below, at->updated, node->updates, 1, x, stride, at->columns);
        dense_solve(diagonal, x, stride, at->columns);
    }
}

static void sweep_each_side(const sweep_state *at, const supernode *node, sweep direction)
{
    const subtree *tree = at->tree;
    for (int64_t c = 0; c < at->columns; c++) {
        swept_side side = {(const swept_real *)at->factor, at->indices, tree->columns,
                           (double *)at->x + c * tree->columns,
                           (double *)at->boundary + c * tree->boundary};
        (direction == FORWARD ? sweep_panel_forward : sweep_panel_backward)(&side, node);
    }
}

static void solve_node(const sweep_state *at, const supernode *node, sweep direction)
{
    /* The BLAS gains only from many sides, and a panel that repays its calls. */
    enum { FEW_SIDES = 4, SMALL_PANEL = 256 };
    int64_t order = node->pivots + node->updates;
    bool is_small = at->columns <= FEW_SIDES || order * node->pivots <= SMALL_PANEL;
    turn_node(at, node, direction == FORWARD ? TURN_FORWARD : APPLY_SIGNS);
    if (!IS_COMPLEX && is_small && order <= TALLEST_SWEPT_PANEL) {
        sweep_each_side(at, node, direction);
    } else {
        sweep_by_blas(at, node, direction);
    }
    if (direction == BACKWARD) {
        turn_node(at, node, TURN_BACKWARD);
    }
}

static void sweep_subtree(const solve_branch_arguments *given, void *const *data, sweep direction,
                          scalar *x, scalar *scratch)
{
    enum { INDICES, FACTOR, TURNS };
    const subtree *tree = given->shape->only;
    const supernode *nodes = block_to_sweep(given, data, direction, INDICES);
    sweep_state at = {tree,
                      block_to_sweep(given, data, direction, FACTOR),
                      (const int32_t *)nodes,
                      x,
                      data[SOLVE_OTHER],
                      scratch,
                      given->columns,
                      given->has_turns ? block_to_sweep(given, data, direction, TURNS) : NULL};
    if (direction == FORWARD) {
        memset(at.boundary, 0, (size_t)array_bytes(tree->boundary, at.columns) * SCALAR_WIDTH);
    }
    for (int32_t n = 0; n < tree->node_count; n++) {
        const supernode *node = &nodes[direction == FORWARD ? n : tree->node_count - 1 - n];
        if (node->pivots > 0) {
            solve_node(&at, node, direction);
        }
    }
}

static const int32_t *positions_for(const solve_branch_arguments *given, void *const *data,
                                    sweep direction)
{
    return (const int32_t *)data[SOLVE_SCHEDULE] +
           given->shape->positions[given->planes[direction]];
}

static void solve_whole(const solve_branch_arguments *given, void *const *data)
{
    int32_t rows = given->shape->columns;
    int64_t size = (int64_t)rows * given->columns;
    const scalar *b = data[SOLVE_OTHER];
    scalar *x = data[SOLVE_X];
    scalar *permuted = data[SOLVE_SCRATCH];
    const int32_t *positions = positions_for(given, data, FORWARD);
    for (int64_t first = 0; first < size; first += rows) {
        for (int32_t i = 0; i < rows; i++) {
            permuted[first + positions[i]] = b[first + i];
        }
    }
    sweep_subtree(given, data, FORWARD, permuted, permuted + size);
    for (int64_t i = 0; i < size && given->conjugates; i++) {
        permuted[i] = conjugate(permuted[i]);
    }
    sweep_subtree(given, data, BACKWARD, permuted, permuted + size);
    positions = positions_for(given, data, BACKWARD);
    for (int64_t first = 0; first < size; first += rows) {
        for (int32_t i = 0; i < rows; i++) {
            x[first + i] = permuted[first + positions[i]];
        }
    }
}

static void solve_subtree_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const solve_branch_arguments *given = arguments;
    if (given->shape->is_whole) {
        solve_whole(given, data);
    } else {
        sweep_subtree(given, data, given->direction, data[SOLVE_X], data[SOLVE_SCRATCH]);
    }
}

const coppice_codelet solve_subtree_codelet = {
    .name = "solve subtree", .cpu = solve_subtree_cpu, .cuda = IF_CUDA(solve_branch_cuda)};

const coppice_codelet solve_branch_codelet = {.name = "solve branch",
                                              .cuda = IF_CUDA(solve_branch_cuda)};
