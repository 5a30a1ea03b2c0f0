#include "codelets/factor/solve/sweep_panel.h"

#include "codelets/factor/lanes.h"

enum { PREFETCHED_AHEAD = 512 };

typedef int64_t lane_bits __attribute__((vector_size(8 * LANES), aligned(8), may_alias));

typedef swept_real factor_lanes __attribute__((vector_size(sizeof(swept_real) * LANES),
                                               aligned(sizeof(swept_real)), may_alias));
#define FACTOR_AT(address) __builtin_convertvector(*(const factor_lanes *)(address), lanes)

/* Up to LANES columns of a panel, from their diagonal down.
 *
 * The rows below their triangle are taken in whole vectors that end with the last row, so the first
 * vector may reach up into the triangle. What it finds there is not used. */
typedef struct column_group {
    const swept_real *top;
    int64_t stride;
    int64_t rows;
    int width;
} column_group;

INLINED double *row_in_side(const swept_side *side, int32_t row)
{
    return row < side->columns ? side->x + row : side->boundary + (row - side->columns);
}

/* The inverses do not wait for x, as divisions would. */
INLINED void solve_triangle(column_group l, const double *b, double *x)
{
    for (int j = 0; j < l.width; j++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): vector stores filled it. */
        double left = b[j];
        for (int k = 0; k < j; k++) {
            left -= l.top[k * l.stride + j] * x[k];
        }
        x[j] = left * (1.0 / l.top[j * l.stride + j]);
    }
}

INLINED void solve_transposed_triangle(column_group l, double *x)
{
    for (int j = l.width - 1; j >= 0; j--) {
        for (int k = l.width - 1; k > j; k--) {
            x[j] -= l.top[j * l.stride + k] * x[k];
        }
        x[j] *= 1.0 / l.top[j * l.stride + j];
    }
}

INLINED int64_t first_vector_row(column_group l)
{
    return l.width - ((l.width - l.rows) & (LANES - 1));
}

/* A processor does not foresee short columns that are read side by side. */
INLINED void prefetch(column_group l, const swept_real *element, int direction)
{
    int64_t ahead = direction * larger(LANES * l.stride, PREFETCHED_AHEAD);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie outside the factor. */
    __builtin_prefetch((const void *)((uintptr_t)element + (uintptr_t)ahead * sizeof *element));
}

/* `work` has the front's rows from the group's first on. */
INLINED void forward_group(column_group l, double *work, double *solved)
{
    double x[LANES];
    solve_triangle(l, work, x);
    for (int j = 0; j < l.width; j++) {
        solved[j] = x[j];
    }
    for (int64_t i = first_vector_row(l); i < l.rows; i += LANES) {
        lanes sum = FACTOR_AT(l.top + i) * x[0];
        prefetch(l, l.top + i, 1);
        for (int j = 1; j < l.width; j++) {
            sum += FACTOR_AT(l.top + j * l.stride + i) * x[j];
            prefetch(l, l.top + j * l.stride + i, 1);
        }
        AT(work + i) -= sum;
    }
}

INLINED void backward_group(column_group l, double *work, double *solved)
{
    static const int64_t last_lanes[2 * LANES] = {0, 0, 0, 0, -1, -1, -1, -1};
    lanes sums[LANES] = {{0}};
    int64_t i = l.rows - LANES;
    for (; i >= l.width; i -= LANES) {
        for (int j = 0; j < l.width; j++) {
            sums[j] += FACTOR_AT(l.top + j * l.stride + i) * AT(work + i);
            prefetch(l, l.top + j * l.stride + i, -1);
        }
    }
    if (i + LANES > l.width) {
        lane_bits is_below = *(const lane_bits *)(last_lanes + i + LANES - l.width);
        lanes known = (lanes)((lane_bits)AT(work + i) & is_below);
        for (int j = 0; j < l.width; j++) {
            sums[j] += (lanes)((lane_bits)FACTOR_AT(l.top + j * l.stride + i) & is_below) * known;
        }
    }
    double x[LANES];
    for (int j = 0; j < l.width; j++) {
        x[j] = solved[j] - ((sums[j][0] + sums[j][2]) + (sums[j][1] + sums[j][3]));
    }
    solve_transposed_triangle(l, x);
    for (int j = 0; j < l.width; j++) {
        solved[j] = work[j] = x[j];
    }
}

/* For a whole panel that is narrower than a vector, whose updates go straight to their rows. */
INLINED void forward_narrow(const swept_side *side, column_group l, const int32_t *rows,
                            double *solved)
{
    double x[LANES];
    solve_triangle(l, solved, x);
    for (int j = 0; j < l.width; j++) {
        solved[j] = x[j];
    }
    for (int64_t i = l.width; i < l.rows; i++) {
        double sum = l.top[i] * x[0];
        for (int j = 1; j < l.width; j++) {
            sum += l.top[j * l.stride + i] * x[j];
        }
        *row_in_side(side, rows[i - l.width]) -= sum;
    }
}

INLINED void backward_narrow(const swept_side *side, column_group l, const int32_t *rows,
                             double *solved)
{
    double x[LANES];
    for (int j = 0; j < l.width; j++) {
        x[j] = solved[j];
    }
    for (int64_t i = l.rows - 1; i >= l.width; i--) {
        double known = *row_in_side(side, rows[i - l.width]);
        for (int j = 0; j < l.width; j++) {
            x[j] -= l.top[j * l.stride + i] * known;
        }
    }
    solve_transposed_triangle(l, x);
    for (int j = 0; j < l.width; j++) {
        solved[j] = x[j];
    }
}

INLINED column_group group_at(const swept_side *side, const supernode *node, int64_t first,
                              int width)
{
    int64_t order = node->pivots + node->updates;
    return (column_group){side->factor + node->panel + first * (order + 1), order, order - first,
                          width};
}

/* The columns that fill no group. Each width has its own code. */
INLINED void sweep_last_columns(const swept_side *side, const supernode *node, sweep direction,
                                int width, double *work)
{
    int32_t first = node->pivots - width;
    column_group l = group_at(side, node, first, width);
    double *solved = side->x + node->first_column + first;
    if (first == 0 && direction == FORWARD) {
        forward_narrow(side, l, side->indices + node->rows, solved);
    } else if (first == 0) {
        backward_narrow(side, l, side->indices + node->rows, solved);
    } else if (direction == FORWARD) {
        forward_group(l, work + first, solved);
    } else {
        backward_group(l, work + first, solved);
    }
}

INLINED void sweep_remainder(const swept_side *side, const supernode *node, sweep direction,
                             double *work)
{
    if (node->pivots % LANES == 1) {
        sweep_last_columns(side, node, direction, 1, work);
    } else if (node->pivots % LANES == 2) {
        sweep_last_columns(side, node, direction, 2, work);
    } else if (node->pivots % LANES == 3) {
        sweep_last_columns(side, node, direction, 3, work);
    }
}

/* Whole vectors, laid as the loops will load them, since those could not take a value from a
 * narrower store without a delay. */
INLINED void start_work(const double *x, int32_t pivots, int32_t order, double *work)
{
    int32_t i = order - LANES;
    for (; i >= pivots; i -= LANES) {
        AT(work + i) = (lanes){0};
    }
    for (i += LANES - 1; i >= 0; i--) {
        work[i] = i < pivots ? x[i] : 0;
    }
}

VECTORISED void sweep_panel_forward(const swept_side *side, const supernode *node)
{
    double work[TALLEST_SWEPT_PANEL];
    double *x = side->x + node->first_column;
    const int32_t *rows = side->indices + node->rows;
    int32_t pivots = node->pivots;
    if (pivots >= LANES) {
        start_work(x, pivots, pivots + node->updates, work);
    }
    for (int32_t first = 0; first + LANES <= pivots; first += LANES) {
        forward_group(group_at(side, node, first, LANES), work + first, x + first);
    }
    sweep_remainder(side, node, FORWARD, work);
    for (int32_t i = 0; i < node->updates && pivots >= LANES; i++) {
        *row_in_side(side, rows[i]) += work[pivots + i];
    }
}

VECTORISED void sweep_panel_backward(const swept_side *side, const supernode *node)
{
    double work[TALLEST_SWEPT_PANEL];
    double *x = side->x + node->first_column;
    const int32_t *rows = side->indices + node->rows;
    int32_t pivots = node->pivots;
    for (int32_t i = node->updates - 1; i >= 0 && pivots >= LANES; i--) {
        work[pivots + i] = *row_in_side(side, rows[i]);
    }
    sweep_remainder(side, node, BACKWARD, work);
    for (int32_t first = pivots / LANES * LANES - LANES; first >= 0; first -= LANES) {
        backward_group(group_at(side, node, first, LANES), work + first, x + first);
    }
}
