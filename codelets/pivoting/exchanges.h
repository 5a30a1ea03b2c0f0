/* Threshold pivoting in one window of LU, written once for a core and for a whole thread block.
 *
 * The first plane becomes L, and its turns exchange the rows. The second becomes U^T, and its turns
 * exchange the columns. Both get the root of each pivot. The row of a negative pivot is negated by
 * its turn, so S is the identity and the products are Cholesky's.
 *
 * Pivots are taken in order while they pass the rule in their column. One that does not gives way
 * to the largest element that is left. If that is tiny, the pivot is perturbed. */
#ifndef CODELETS_PIVOTING_EXCHANGES_H
#define CODELETS_PIVOTING_EXCHANGES_H

#include "codelets/pivoting/window.h"

/* A window or a panel, in both planes. Only the first's diagonal is read. */
typedef struct window_pair {
    window lower;
    scalar *upper;
    pivoting rows;
    pivoting columns;
} window_pair;

SHARED_RULE window plane_of(window_pair a, int plane)
{
    window one = {plane == 0 ? a.lower.values : a.upper, a.lower.stride, a.lower.rows,
                  a.lower.width};
    return one;
}

SHARED_RULE pivoting pivoting_of(window_pair a, int plane)
{
    return plane == 0 ? a.rows : a.columns;
}

/* Of element (i, j) of the front; or of its transpose, for the second plane. */
SHARED_RULE bool is_upper(int plane, int i, int j)
{
    return plane == 0 ? i < j : j < i;
}

SHARED_RULE scalar *element_in(window_pair a, int plane, int i, int j)
{
    return element_of(plane_of(a, is_upper(plane, i, j)), i, j);
}

/* Element (i, j) of a plane, once the window's rows and columns are scaled. */
SHARED_RULE scalar scaled_in_plane(window_pair a, int plane, scalar value, int i, int j)
{
    value *= scale_of(pivoting_of(a, 1 - plane), j);
    return value * (i < a.lower.width ? scale_of(pivoting_of(a, plane), i) : 1);
}

SHARED_RULE void scale_plane(window_pair a, int plane)
{
    window own = plane_of(a, plane);
    pivoting how = pivoting_of(a, plane);
    FOR_OWN (k, 0, own.width) {
        how.turns[k] = plain_turn(how, k, own.width);
    }
    FOR_OWN_COLUMNS (j, 0, own.width) {
        scalar *column = &own.values[(int64_t)j * own.stride];
        FOR_OWN_ROWS (i, j, own.rows) {
            column[i] = scaled_in_plane(a, plane, column[i], i, j);
        }
    }
}

/* The record of a pivot that is taken in order, in a window where all are. */
SHARED_RULE column_turn turn_in_order(window_pair a, int plane, int k, scalar pivot)
{
    column_turn made = plain_turn(pivoting_of(a, plane), k, a.lower.width);
    note_pivot(&made, pivot, 2);
    made.flips = plane == 0 && made.pivot < 0;
    made.pivot = fabs(made.pivot);
    made.weights[FORWARD][0] *= made.flips ? -1 : 1;
    made.weights[BACKWARD][0] = made.weights[FORWARD][0];
    return made;
}

/* From row and column k on. */
SHARED_RULE pivot_choice largest_element(window_pair a, int k)
{
    unsigned long long best = 0;
    FOR_OWN_COLUMNS (j, k, a.lower.width) {
        FOR_OWN_ROWS (i, k, a.lower.width) {
            best = better_key(best, *element_in(a, 0, i, j), i, j);
        }
    }
    return choice_of(largest_key(best, &a.rows.turns[k]));
}

/* Rows k and p; or columns, for the second plane. */
SHARED_RULE void exchange_lines(window_pair a, int plane, int k, int p)
{
    if (k == p) {
        return;
    }
    FOR_OWN (j, 0, a.lower.rows) {
        exchange_values(element_in(a, plane, k, j), element_in(a, plane, p, j),
                        is_upper(plane, k, j) != is_upper(plane, p, j));
    }
    exchange_turns(pivoting_of(a, plane).turns, k, p);
    MEET();
}

/* Makes column k that of L and of U^T, with `added` on its diagonal first. */
SHARED_RULE void eliminate_cross(window_pair a, int k, double added, bool is_exchanged)
{
    scalar *column = &a.lower.values[(int64_t)k * a.lower.stride];
    scalar *row = &a.upper[(int64_t)k * a.lower.stride];
    scalar pivot = column[k] + added;
    scalar root = root_of(pivot, 2);
    scalar inverse = reciprocal_of(pivot);
    bool is_negative = signed_size(pivot, 2) < 0;
    FOR_OWN_COLUMNS (j, k + 1, a.lower.width) {
        scalar *__restrict__ later_column = &a.lower.values[(int64_t)j * a.lower.stride];
        scalar *__restrict__ later_row = &a.upper[(int64_t)j * a.lower.stride];
        scalar of_column = mirrored(row[j]) * inverse;
        scalar of_row = mirrored(column[j] * inverse);
        FOR_OWN_ROWS (i, j, a.lower.rows) {
            later_column[i] -= column[i] * of_column;
            later_row[i] -= row[i] * of_row;
        }
    }
    MEET();
    /* The next column's steps read nothing of this one before they meet. */
    FOR_OWN (i, k + 1, a.lower.rows) {
        column[i] *= root * (is_negative ? -inverse : inverse);
        row[i] *= mirrored(root * inverse);
    }
    FOR_OWN (j, 0, is_negative ? k : 0) {
        *element_of(a.lower, k, j) *= -1.0;
    }
    if (OWN_THREAD == ALL_THREADS - 1) {
        column_turn *own = &a.rows.turns[k];
        column[k] = root;
        row[k] = mirrored(root);
        note_pivot(own, is_negative ? -pivot : pivot, 2);
        a.columns.turns[k].pivot = own->pivot;
        own->weights[FORWARD][0] *= is_negative ? -1 : 1;
        own->flips = is_exchanged != is_negative;
        own[own->offsets[FORWARD][0]].added = added;
    }
}

SHARED_RULE void eliminate_largest(window_pair a, int k)
{
    pivot_rule rule = a.rows.rule;
    pivot_choice best = largest_element(a, k);
    bool is_tiny = !(size_of(*element_in(a, 0, best.row, best.column)) >= rule.tiny);
    double added = is_tiny ? copysign(rule.boost, real_part(*element_of(a.lower, k, k))) : 0;
    int row = is_tiny ? k : best.row;
    int column = is_tiny ? k : best.column;
    MEET();
    exchange_lines(a, 0, k, row);
    exchange_lines(a, 1, k, column);
    eliminate_cross(a, k, added, (row != k) != (column != k));
}

/* The window's columns and rows, as assembled, become those of L and U. The threads meet before and
 * after. */
SHARED_RULE void pivot_window_pair(window_pair a)
{
    MEET();
    scale_plane(a, 0);
    scale_plane(a, 1);
    MEET();
    for (int k = 0; k < a.lower.width; k++) {
        if (passes_in_order(a.lower, a.rows.rule, k)) {
            eliminate_cross(a, k, 0, false);
        } else {
            eliminate_largest(a, k);
        }
    }
    MEET();
    transpose_turns(a.rows.turns, a.lower.width);
    transpose_turns(a.columns.turns, a.lower.width);
    MEET();
}

#endif
