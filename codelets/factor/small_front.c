#include "codelets/factor/small_front.h"

#include "codelets/factor/lanes.h"

#include <math.h>
#include <stddef.h>

/* Up to LANES columns of C from their diagonal down, and the same rows of A. */
typedef struct column_update {
    double *c;
    int64_t c_stride;
    const double *a;
    int64_t a_stride;
    int64_t rows;
    int depth;
    int width;
    bool replaces;
    double alpha;
} column_update;

/* The factor of their triangle, by column and row, with the inverses of its diagonal. */
typedef struct triangle {
    double of[LANES][LANES];
    double inverse[LANES];
} triangle;

INLINED double updated_element(column_update at, int64_t i, int j)
{
    double sum = 0;
    for (int64_t p = 0; p < at.depth; p++) {
        sum += at.a[p * at.a_stride + i] * at.a[p * at.a_stride + j];
    }
    return (at.replaces ? 0 : at.c[j * at.c_stride + i]) + at.alpha * sum;
}

/* Of the rows from `i` on. With a triangle they are also solved against it. */
INLINED void updated_vectors(column_update at, int64_t i, const triangle *l, lanes *made)
{
    lanes sums[LANES] = {{0}};
    for (int64_t p = 0; p < at.depth; p++) {
        const double *a = at.a + p * at.a_stride;
        for (int j = 0; j < at.width; j++) {
            sums[j] += AT(a + i) * a[j];
        }
    }
    for (int j = 0; j < at.width; j++) {
        made[j] =
            at.replaces ? at.alpha * sums[j] : AT(at.c + j * at.c_stride + i) + at.alpha * sums[j];
        for (int k = 0; k < j && l != NULL; k++) {
            made[j] -= made[k] * l->of[k][j];
        }
        made[j] *= l != NULL ? l->inverse[j] : 1;
    }
}

INLINED void update_few_rows(column_update at, const triangle *l)
{
    for (int64_t i = at.width; i < at.rows; i++) {
        for (int j = 0; j < at.width; j++) {
            double value = updated_element(at, i, j);
            for (int k = 0; k < j && l != NULL; k++) {
                value -= at.c[k * at.c_stride + i] * l->of[k][j];
            }
            at.c[j * at.c_stride + i] = l != NULL ? value * l->inverse[j] : value;
        }
    }
}

/* The last vector may overlap the one before, so it is worked out first and stored last. */
INLINED void update_below_triangle(column_update at, const triangle *l)
{
    if (at.rows - at.width < LANES) {
        update_few_rows(at, l);
        return;
    }
    lanes last[LANES];
    lanes made[LANES];
    updated_vectors(at, at.rows - LANES, l, last);
    for (int64_t i = at.width; i < at.rows - LANES; i += LANES) {
        updated_vectors(at, i, l, made);
        for (int j = 0; j < at.width; j++) {
            AT(at.c + j * at.c_stride + i) = made[j];
        }
    }
    for (int j = 0; j < at.width; j++) {
        AT(at.c + j * at.c_stride + at.rows - LANES) = last[j];
    }
}

INLINED triangle updated_triangle(column_update at)
{
    triangle made;
    lanes columns[LANES] = {{0}};
    if (at.rows >= LANES) {
        column_update products = at;
        products.replaces = true;
        updated_vectors(products, 0, NULL, columns);
    }
    for (int j = 0; j < at.width; j++) {
        for (int i = j; i < at.width; i++) {
            made.of[j][i] = at.rows < LANES
                                ? updated_element(at, i, j)
                                : (at.replaces ? 0 : at.c[j * at.c_stride + i]) + columns[j][i];
        }
    }
    return made;
}

INLINED void store_triangle(column_update at, const triangle *made)
{
    for (int j = 0; j < at.width; j++) {
        for (int i = j; i < at.width; i++) {
            at.c[j * at.c_stride + i] = made->of[j][i];
        }
    }
}

/* Left-looking. Returns a bad pivot's column, or -1. */
INLINED int factor_columns(double *panel, int64_t stride, int rows, int first, int width)
{
    column_update at = {panel + first * (stride + 1),
                        stride,
                        panel + first,
                        stride,
                        rows - first,
                        first,
                        width,
                        false,
                        -1};
    triangle l = updated_triangle(at);
    for (int j = 0; j < width; j++) {
        for (int k = 0; k < j; k++) {
            for (int i = j; i < width; i++) {
                l.of[j][i] -= l.of[k][i] * l.of[k][j];
            }
        }
        if (!(l.of[j][j] > 0 && isfinite(l.of[j][j]))) {
            return first + j;
        }
        l.of[j][j] = sqrt(l.of[j][j]);
        l.inverse[j] = 1 / l.of[j][j];
        for (int i = j + 1; i < width; i++) {
            l.of[j][i] *= l.inverse[j];
        }
    }
    store_triangle(at, &l);
    update_below_triangle(at, &l);
    return -1;
}

VECTORISED int factor_small_real_panel(double *panel, int64_t stride, int rows, int pivots)
{
    int first = 0;
    for (; first + LANES <= pivots; first += LANES) {
        int bad = factor_columns(panel, stride, rows, first, LANES);
        if (bad >= 0) {
            return bad;
        }
    }
    switch (pivots - first) {
    case 1:
        return factor_columns(panel, stride, rows, first, 1);
    case 2:
        return factor_columns(panel, stride, rows, first, 2);
    case 3:
        return factor_columns(panel, stride, rows, first, 3);
    default:
        return -1;
    }
}

INLINED void update_columns(column_update whole, int64_t first, int width)
{
    column_update at = whole;
    at.c += first * (at.c_stride + 1);
    at.a += first;
    at.rows -= first;
    at.width = width;
    triangle top = updated_triangle(at);
    store_triangle(at, &top);
    update_below_triangle(at, NULL);
}

/* The narrow columns come first, where they are longest, so that all vectors are whole. */
VECTORISED void add_small_real_square(double *c, int64_t c_stride, bool replaces, double alpha,
                                      const double *a, int64_t a_stride, int rows, int depth)
{
    column_update whole = {c, c_stride, a, a_stride, rows, depth, 0, replaces, alpha};
    if (rows % LANES == 1) {
        update_columns(whole, 0, 1);
    } else if (rows % LANES == 2) {
        update_columns(whole, 0, 2);
    } else if (rows % LANES == 3) {
        update_columns(whole, 0, 3);
    }
    for (int first = rows % LANES; first < rows; first += LANES) {
        update_columns(whole, first, LANES);
    }
}
