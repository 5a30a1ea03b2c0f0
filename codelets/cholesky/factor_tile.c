#include "codelets/cholesky/factor_tile.h"

#include "codelets/cholesky/dense.h"

#include <cblas.h>

static void potrf_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    const tile_shape *a = arguments;
    int bad = dense_factor_panel(data[0], tile_stride(a->rows), a->rows, a->rows);
    if (bad >= 0) {
        worker_fail(self, a->position + bad);
    }
}

/* By halves, because GEMM runs at twice the speed of TRSM in common BLAS libraries. */
static void trsm_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const tile_shape *shape = arguments;
    double *b = data[0];
    const double *l = data[1];
    int64_t b_stride = tile_stride(shape->rows);
    int64_t l_stride = tile_stride(shape->columns);
    for (int step = 0, first = 0; first < shape->columns; step++, first += PANEL_WIDTH) {
        int next = first + PANEL_WIDTH;
        int left = shape->columns - next;
        cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, shape->rows,
                    left < 0 ? PANEL_WIDTH + left : PANEL_WIDTH, 1, l + first * l_stride + first,
                    (int)l_stride, b + first * b_stride, (int)b_stride);
        int depth = halving_width(step);
        if (left > 0) {
            cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, shape->rows,
                        left < depth ? left : depth, depth, -1, b + (next - depth) * b_stride,
                        (int)b_stride, l + (next - depth) * l_stride + next, (int)l_stride, 1,
                        b + next * b_stride, (int)b_stride);
        }
    }
}

static void syrk_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const tile_shape *c = arguments;
    cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, c->rows, c->depth, -1, data[1],
                tile_stride(c->rows), 1, data[0], tile_stride(c->rows));
}

static void gemm_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const tile_shape *c = arguments;
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, c->rows, c->columns, c->depth, -1, data[1],
                tile_stride(c->rows), data[2], tile_stride(c->columns), 1, data[0],
                tile_stride(c->rows));
}

static const coppice_codelet potrf_codelet = {"potrf", potrf_cpu, IF_CUDA(potrf_cuda),
                                              .urgent = true};
static const coppice_codelet trsm_codelet = {"trsm", trsm_cpu, IF_CUDA(trsm_cuda), .urgent = true};
static const coppice_codelet syrk_codelet = {
    .name = "syrk", .cpu = syrk_cpu, .cuda = IF_CUDA(syrk_cuda)};
static const coppice_codelet gemm_codelet = {
    .name = "gemm", .cpu = gemm_cpu, .cuda = IF_CUDA(gemm_cuda)};

/* The step takes `weight` flops per element of the output and per unit of depth. */
static void submit_step(coppice_context *context, const coppice_codelet *step, double weight,
                        tile output, tile first, coppice_block *second, coppice_order order)
{
    tile_shape shape = {output.rows, output.columns, first.columns, order.position};
    double size = (double)output.rows * output.columns;
    coppice_cost work = {weight * size * shape.depth, 16 * size,
                         step->urgent ? 3.0 * output.columns / PANEL_WIDTH : 0};
    submit_task(context, &(coppice_task){step,
                                         {{output.data, COPPICE_READ_WRITE},
                                          {first.data, COPPICE_READ},
                                          {second, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(shape),
                                         .cost = work,
                                         .order = order});
}

void submit_potrf(coppice_context *context, tile a, coppice_order order)
{
    /* It has no second tile, but its cost needs a depth. */
    submit_step(context, &potrf_codelet, 1.0 / 3, a, (tile){.columns = a.columns}, NULL, order);
}

void submit_trsm(coppice_context *context, tile b, tile l, coppice_order order)
{
    submit_step(context, &trsm_codelet, 1, b, l, NULL, order);
}

void submit_syrk(coppice_context *context, tile c, tile a, coppice_order order)
{
    submit_step(context, &syrk_codelet, 1, c, a, NULL, order);
}

void submit_gemm(coppice_context *context, tile c, tile a, tile b, coppice_order order)
{
    submit_step(context, &gemm_codelet, 2, c, a, b.data, order);
}
