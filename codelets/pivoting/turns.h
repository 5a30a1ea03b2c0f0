/* pivoting/ has what makes A = G S G^T of a Cholesky factorisation, where S is a diagonal of signs.
 *
 * A front's pivots are taken in *windows* of consecutive columns. Each window is *turned*: scaled,
 * permuted, and rotated so that its 2 x 2 pivots become diagonal. In the turned rows G is a plain
 * lower triangle L. So all of Cholesky's steps serve, with a turn before and after a front's
 * substitution, and with signs in the products.
 *
 * LU is A = G H^T in the same way, with a plane of turns for each; see exchanges.h. */
#ifndef CODELETS_PIVOTING_TURNS_H
#define CODELETS_PIVOTING_TURNS_H

#include "codelets/fronts/subtree.h"
#include "codelets/integers.h"

#include <math.h>

/* A window has PANEL_WIDTH columns, or all the pivots of a front of up to this many rows. */
enum { WIDEST_WINDOW = 128 };

/* The record of one column. Turning a vector makes its element here the weighted sum of two in the
 * window, which are `offsets` away. The backward turn is the transpose of the forward one. */
typedef struct column_turn {
    double pivot;         /* its signed_size in the scaled matrix; that sign is S */
    double angle;         /* of a complex pivot */
    double added;         /* to the scaled diagonal of the row that was here before the turn */
    double weights[2][2]; /* by sweep, then by term */
    int8_t offsets[2][2];
    uint8_t imaginary[2]; /* by sweep, a bit for each term: its weight is times i */
    uint8_t place;        /* in the window */
    uint8_t width;        /* of the window */
    bool flips;           /* the sign of the determinant; only in the first plane of LU */
} column_turn;

/* In the scaled matrix. */
typedef struct pivot_rule {
    double threshold; /* a pivot is taken in order if it is this much of its column in the window */
    double tiny;      /* a smaller one is perturbed */
    double boost;     /* by this, away from zero */
    double lowest;    /* a lower one fails its task */
} pivot_rule;

/* For the columns of a subtree or a tile; the blocks are NULL for Cholesky. A row is multiplied by
 * the magnitude of its scale. If that is negative the row is *grounded*: it gets the boost anyway.
 * A scale is the real part of a scalar. */
typedef struct pivot_blocks {
    coppice_block *turns;
    coppice_block *scales;
    pivot_rule rule;
    value_layout layout;
} pivot_blocks;

/* The same within a task. */
typedef struct pivoting {
    column_turn *turns;
    const full_scalar *scales;
    pivot_rule rule;
} pivoting;

SHARED_RULE pivoting pivoting_from(pivoting all, int64_t column)
{
    all.turns += column;
    all.scales += column;
    return all;
}

SHARED_RULE double sign_of(const column_turn *column)
{
    return copysign(1.0, column->pivot);
}

SHARED_RULE double scale_of(pivoting how, int column)
{
    return REAL_PART(how.scales[column]);
}

SHARED_RULE scalar weight_of(const column_turn *column, sweep direction, int term)
{
    double weight = column->weights[direction][term];
    bool is_imaginary = IS_COMPLEX && (column->imaginary[direction] >> term & 1) != 0;
    return is_imaginary ? SCALAR(0, weight) : SCALAR(weight, 0);
}

/* Which line of a front is turned. A row takes the mirror image of the turn. */
typedef enum turned_line { ALONG_COLUMN, ALONG_ROW } turned_line;

/* `x` points at the column's own element, and its neighbours are `step` apart. */
SHARED_RULE scalar turned(const column_turn *column, sweep direction, turned_line line,
                          const scalar *x, int64_t step)
{
    scalar first = weight_of(column, direction, 0);
    scalar second = weight_of(column, direction, 1);
    return (line == ALONG_ROW ? mirrored(first) : first) * x[column->offsets[direction][0] * step] +
           (line == ALONG_ROW ? mirrored(second) : second) *
               x[column->offsets[direction][1] * step];
}

/* In place, for the window that starts at `turns`. */
ON_HOST_AND_DEVICE static inline void turn_window(const column_turn *turns, sweep direction,
                                                  turned_line line, scalar *x, int64_t step)
{
    scalar result[WIDEST_WINDOW];
    int width = turns->width;
    for (int k = 0; k < width; k++) {
        result[k] = turned(&turns[k], direction, line, x + k * step, step);
    }
    for (int k = 0; k < width; k++) {
        x[k * step] = result[k];
    }
}

/* Whether the column is only scaled. */
SHARED_RULE bool stays_in_place(const column_turn *column)
{
    return column->offsets[FORWARD][0] == 0 && column->offsets[FORWARD][1] == 0;
}

/* The steps of a solve, beside those with L: turn, substitute, apply S, substitute, turn back. */
typedef enum turn_step { TURN_FORWARD = FORWARD, TURN_BACKWARD = BACKWARD, APPLY_SIGNS } turn_step;

/* `columns` vectors of `rows` elements, `stride` apart. */
typedef struct turn_arguments {
    turn_step step;
    int32_t rows;
    int32_t columns;
    int32_t stride;
} turn_arguments;

typedef struct turn_task {
    turn_arguments vectors;
    int32_t first_turn;
} turn_task;

/* The same within a task. */
void turn_on_core(turn_arguments given, const column_turn *turns, scalar *x);
void turn_on_gpu(const coppice_worker *self, turn_arguments given, const column_turn *turns,
                 scalar *x);

CODELETS_BY_WIDTH(turn_codelet);
coppice_task_function turn_cuda;

#endif
