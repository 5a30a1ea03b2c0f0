#include "codelets/factor/factor_tile.h"

#include "codelets/factor/blas.h"
#include "codelets/factor/dense.h"
#include "codelets/factor/signed.h"
#include "codelets/factor/subnormals.h"
#include "codelets/factor/unsymmetric.h"

static window whole_tile(scalar *values, int plane, int rows, int columns)
{
    return (window){values + plane * plane_size(rows, columns), tile_stride(rows), rows, columns};
}

static window_pair both_planes(scalar *values, int rows, int columns)
{
    return (window_pair){whole_tile(values, 0, rows, columns),
                         .upper = whole_tile(values, 1, rows, columns).values};
}

static void potrf_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    FLUSH_SUBNORMAL_FLOATS;
    const tile_shape *a = arguments;
    pivoting how = {data[1], data[2], a->rule};
    if (a->planes == 2) {
        window_pair both = both_planes(data[0], a->rows, a->rows);
        factor_panel_pair((window_pair){both.lower, both.upper, how, pivoting_from(how, a->rows)});
        return;
    }
    int bad = data[1] == NULL ? dense_factor_panel(data[0], tile_stride(a->rows), a->rows, a->rows)
                              : signed_factor_panel(whole_tile(data[0], 0, a->rows, a->rows), how);
    if (bad >= 0) {
        worker_fail(self, a->position + bad);
    }
}

/* By halves, because GEMM runs at twice the speed of TRSM in common BLAS libraries. */
static void solve_by_halves(window b, window l)
{
    for (int step = 0, first = 0; first < b.width; step++, first += PANEL_WIDTH) {
        int64_t next = first + PANEL_WIDTH;
        int left = (int)(b.width - next);
        blas_solve_rows(b.rows, left < 0 ? PANEL_WIDTH + left : PANEL_WIDTH,
                        element_of(l, first, first), l.stride, b.values + (int64_t)first * b.stride,
                        b.stride);
        int depth = halving_width(step);
        if (left > 0) {
            blas_subtract_outer(b.rows, left < depth ? left : depth, depth,
                                b.values + (next - depth) * b.stride, b.stride,
                                l.values + (next - depth) * l.stride + next, l.stride, 1,
                                b.values + next * b.stride, b.stride);
        }
    }
}

static void trsm_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    FLUSH_SUBNORMAL_FLOATS;
    const tile_shape *shape = arguments;
    const column_turn *turns = data[2 + IS_FLOAT];
    for (int plane = 0; plane < shape->planes; plane++) {
        int across = plane_across(shape, plane);
        window b = whole_tile(data[0], plane, shape->rows, shape->columns);
        if (turns != NULL) {
            turn_columns(b, turns + (int64_t)across * b.width);
        }
        solve_by_halves(b, whole_tile(data[1], across, b.width, b.width));
        if (turns != NULL) {
            apply_signs(b, turns);
        }
    }
}

/* Other tasks read the tile too, so it is changed only in the scratch. */
static window copy_of_tile(window a, scalar *scratch)
{
    a.values = memcpy(scratch, a.values, sizeof(scalar) * a.stride * a.width);
    return a;
}

static void syrk_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    FLUSH_SUBNORMAL_FLOATS;
    const tile_shape *c = arguments;
    window a = whole_tile(data[1], 0, c->rows, c->depth);
    if (c->planes == 2) {
        subtract_square_pair(both_planes(data[0], c->rows, c->rows), 1,
                             both_planes(data[1], c->rows, c->depth));
    } else if (data[3] != NULL && count_negative(data[3], c->depth) > 0) {
        signed_subtract_square(data[0], a.stride, 1, copy_of_tile(a, data[2]), data[3]);
    } else {
        blas_add_square(c->rows, c->depth, -1, a.values, a.stride, 1, data[0], a.stride);
    }
}

static void gemm_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    FLUSH_SUBNORMAL_FLOATS;
    const tile_shape *c = arguments;
    for (int plane = 0; plane < c->planes; plane++) {
        window a = whole_tile(data[1], plane, c->rows, c->depth);
        window b = whole_tile(data[2], plane_across(c, plane), c->columns, c->depth);
        if (data[4] != NULL && count_negative(data[4], c->depth) > 0) {
            b = copy_of_tile(b, data[3]);
            apply_signs(b, data[4]);
        }
        blas_subtract_outer(c->rows, c->columns, c->depth, a.values, a.stride, b.values, b.stride,
                            1, whole_tile(data[0], plane, c->rows, c->columns).values, a.stride);
    }
}

const coppice_codelet potrf_codelet = {"potrf", potrf_cpu, IF_CUDA(potrf_cuda), .urgent = true};
/* A rank that knows of no failure still takes the turns, and finds its way in a tile by them. */
const coppice_codelet pivoted_potrf_codelet = {"potrf", potrf_cpu, IF_CUDA(potrf_cuda),
                                               .never_skipped = true, .urgent = true};
const coppice_codelet trsm_codelet = {"trsm", trsm_cpu, IF_CUDA(trsm_cuda), .urgent = true};
const coppice_codelet syrk_codelet = {.name = "syrk", .cpu = syrk_cpu, .cuda = IF_CUDA(syrk_cuda)};
const coppice_codelet gemm_codelet = {.name = "gemm", .cpu = gemm_cpu, .cuda = IF_CUDA(gemm_cuda)};
