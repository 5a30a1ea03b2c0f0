#include "codelets/factor/signed.h"

#include "codelets/factor/blas.h"
#include "codelets/factor/dense.h"
#include "codelets/vectorised.h"

/* Up to this many rows times pivots squared, loops are quicker than BLAS. */
enum { SMALL_PANEL_WORK = 40000 };

/* Earlier columns update a window so many at a time, through a copy on the stack. */
enum { COPIED_COLUMNS = 128 };

static scalar *column_of(window a, int j)
{
    return a.values + (int64_t)j * a.stride;
}

VECTORISED static void scale_column(scalar *column, int rows, double factor)
{
    for (int i = 0; i < rows; i++) {
        column[i] *= factor;
    }
}

int count_negative(const column_turn *turns, int count)
{
    int negative = 0;
    for (int k = 0; k < count; k++) {
        negative += sign_of(&turns[k]) < 0;
    }
    return negative;
}

void apply_signs(window rows, const column_turn *turns)
{
    for (int k = 0; k < rows.width; k++) {
        if (sign_of(&turns[k]) < 0) {
            scale_column(column_of(rows, k), rows.rows, -1);
        }
    }
}

void turn_columns(window rows, const column_turn *turns)
{
    for (int first = 0, end; first < rows.width; first = end) {
        end = first + turns[first].width;
        bool is_plain = true;
        for (int k = first; k < end; k++) {
            is_plain = is_plain && stays_in_place(&turns[k]);
        }
        for (int k = first; k < end && is_plain; k++) {
            scale_column(column_of(rows, k), rows.rows, turns[k].weights[FORWARD][0]);
        }
        for (int i = 0; i < rows.rows && !is_plain; i++) {
            turn_window(turns + first, FORWARD, ALONG_ROW, column_of(rows, first) + i, rows.stride);
        }
    }
}

/* Brings the positive columns before the negative ones; and back, if it is done again. */
static void exchange_by_sign(window a, const column_turn *turns, int positive)
{
    for (int low = 0, high = positive; low < positive; low++) {
        if (sign_of(&turns[low]) < 0) {
            while (sign_of(&turns[high]) < 0) {
                high++;
            }
            scalar *first = column_of(a, low);
            scalar *second = column_of(a, high++);
            for (int i = 0; i < a.rows; i++) {
                exchange_values(&first[i], &second[i], false);
            }
        }
    }
}

void signed_subtract_square(scalar *c, int c_stride, double beta, window a,
                            const column_turn *turns)
{
    int negative = count_negative(turns, a.width);
    int positive = a.width - negative;
    exchange_by_sign(a, turns, positive);
    dense_add_square(c, c_stride, beta, -1,
                     (dense_matrix){a.values, a.stride, a.rows, positive, false});
    dense_add_square(c, c_stride, 1, 1,
                     (dense_matrix){column_of(a, positive), a.stride, a.rows, negative, false});
    exchange_by_sign(a, turns, positive);
}

/* The window that starts at column `first` loses the products of the columns before it. So does the
 * triangle above its diagonal, which nothing reads. */
static void update_window(window panel, const column_turn *turns, int first, window next)
{
    scalar copy[COPIED_COLUMNS][PANEL_WIDTH];
    for (int done = 0; done < first; done += COPIED_COLUMNS) {
        int depth = (int)smaller(first - done, COPIED_COLUMNS);
        for (int p = 0; p < depth; p++) {
            const scalar *column = column_of(panel, done + p) + first;
            for (int i = 0; i < next.width; i++) {
                copy[p][i] = sign_of(&turns[done + p]) * column[i];
            }
        }
        blas_subtract_outer(next.rows, next.width, depth, column_of(panel, done) + first,
                            panel.stride, copy[0], PANEL_WIDTH, 1, next.values, next.stride);
    }
}

VECTORISED static void pivot_on_core(window a, pivoting how)
{
    pivot_window(a, how);
}

static void factor_window(window next, pivoting how)
{
    window below = {next.values + next.width, next.stride, next.rows - next.width, next.width};
    if (below.rows == 0 || (int64_t)next.rows * next.width * next.width <= SMALL_PANEL_WORK) {
        pivot_on_core(next, how);
        return;
    }
    next.rows = next.width;
    pivot_on_core(next, how);
    turn_columns(below, how.turns);
    blas_solve_rows(below.rows, below.width, next.values, next.stride, below.values, below.stride);
    apply_signs(below, how.turns);
}

int signed_factor_panel(window panel, pivoting how)
{
    for (int first = 0; first < panel.width; first += PANEL_WIDTH) {
        window next = {column_of(panel, first) + first, panel.stride, panel.rows - first,
                       (int)smaller(panel.width - first, PANEL_WIDTH)};
        update_window(panel, how.turns, first, next);
        factor_window(next, pivoting_from(how, first));
        turn_on_core((turn_arguments){TURN_FORWARD, next.width, first, panel.stride},
                     how.turns + first, panel.values + first);
    }
    for (int k = 0; k < panel.width; k++) {
        if (is_too_low(how, k)) {
            return k;
        }
    }
    return -1;
}
