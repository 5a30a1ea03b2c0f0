#include "codelets/factor/unsymmetric.h"

#include "codelets/factor/blas.h"
#include "codelets/factor/signed.h"
#include "codelets/vectorised.h"

/* Up to this many multiplications, loops are quicker than BLAS. */
enum { SMALL_PANEL_WORK = 40000, SMALL_PRODUCT_WORK = 6000 };

/* Columns that are transposed together, so that each line of the cache is used whole. */
enum { MIRRORED_COLUMNS = 16 };

/* The part from element (row, column) on. */
static window part_of(window a, int row, int column, int width)
{
    return (window){a.values + (int64_t)column * a.stride + row, a.stride, a.rows - row, width};
}

/* C becomes beta C - A B^T. */
VECTORISED static void subtract_outer_product(window c, double beta, window a, window b)
{
    if ((int64_t)c.rows * c.width * a.width > SMALL_PRODUCT_WORK) {
        blas_subtract_outer(c.rows, c.width, a.width, a.values, a.stride, b.values, b.stride, beta,
                            c.values, c.stride);
        return;
    }
    for (int64_t j = 0; j < c.width; j++) {
        scalar *restrict column = c.values + j * c.stride;
        if (beta == 0) {
            memset(column, 0, (size_t)c.rows * sizeof *column);
        }
        for (int64_t p = 0; p < a.width; p++) {
            scalar multiple = mirrored(b.values[p * b.stride + j]);
            for (int i = 0; i < c.rows; i++) {
                column[i] -= a.values[p * a.stride + i] * multiple;
            }
        }
    }
}

/* Between the second plane and the first's upper triangle. The diagonal is the first's. */
static void mirror(window_pair c, bool is_inward)
{
    int64_t stride = c.lower.stride;
    for (int first = 0; first < c.lower.rows; first += MIRRORED_COLUMNS) {
        for (int i = first; i < c.lower.rows; i++) {
            for (int j = first; j < smaller(first + MIRRORED_COLUMNS, i + !is_inward); j++) {
                scalar *above = &c.lower.values[i * stride + j];
                scalar *apart = &c.upper[j * stride + i];
                *(is_inward ? above : apart) = mirrored(*(is_inward ? apart : above));
            }
        }
    }
}

/* One whole product takes half the flops of one for each plane, since BLAS has none for a triangle.
 */
void subtract_square_pair(window_pair c, double beta, window_pair a)
{
    if (beta != 0) {
        mirror(c, true);
    }
    subtract_outer_product(c.lower, beta, plane_of(a, 0), plane_of(a, 1));
    mirror(c, false);
}

VECTORISED static void pivot_on_core(window_pair a)
{
    pivot_window_pair(a);
}

static void factor_window(window_pair next)
{
    int width = next.lower.width;
    if (next.lower.rows == width || (int64_t)next.lower.rows * width * width <= SMALL_PANEL_WORK) {
        pivot_on_core(next);
        return;
    }
    window_pair square = next;
    square.lower.rows = width;
    pivot_on_core(square);
    for (int plane = 0; plane < 2; plane++) {
        window below = part_of(plane_of(next, plane), width, 0, width);
        turn_columns(below, pivoting_of(next, 1 - plane).turns);
        blas_solve_rows(below.rows, width, plane_of(next, 1 - plane).values, below.stride,
                        below.values, below.stride);
    }
}

void factor_panel_pair(window_pair panel)
{
    for (int first = 0; first < panel.lower.width; first += PANEL_WIDTH) {
        int width = (int)smaller(panel.lower.width - first, PANEL_WIDTH);
        window_pair next = {part_of(panel.lower, first, first, width),
                            part_of(plane_of(panel, 1), first, first, width).values,
                            pivoting_from(panel.rows, first), pivoting_from(panel.columns, first)};
        for (int plane = 0; plane < 2 && first > 0; plane++) {
            subtract_outer_product(plane_of(next, plane), 1,
                                   part_of(plane_of(panel, plane), first, 0, first),
                                   part_of(plane_of(panel, 1 - plane), first, 0, first));
        }
        factor_window(next);
        for (int plane = 0; plane < 2; plane++) {
            turn_on_core((turn_arguments){TURN_FORWARD, width, first, panel.lower.stride},
                         pivoting_of(next, plane).turns, plane_of(panel, plane).values + first);
        }
    }
}
