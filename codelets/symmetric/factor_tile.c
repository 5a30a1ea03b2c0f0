#include "codelets/symmetric/factor_tile.h"

#include "codelets/symmetric/dense.h"
#include "codelets/symmetric/signed.h"

#include <cblas.h>

static window whole_tile(double *values, int rows, int columns)
{
    return (window){values, tile_stride(rows), rows, columns};
}

static void potrf_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    const tile_shape *a = arguments;
    int bad = data[1] == NULL ? dense_factor_panel(data[0], tile_stride(a->rows), a->rows, a->rows)
                              : signed_factor_panel(whole_tile(data[0], a->rows, a->rows),
                                                    (pivoting){data[1], data[2], a->rule});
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
    const column_turn *turns = data[2];
    if (turns != NULL) {
        turn_columns(whole_tile(b, shape->rows, shape->columns), turns);
    }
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
    if (turns != NULL) {
        apply_signs(whole_tile(b, shape->rows, shape->columns), turns);
    }
}

/* Other tasks read the tile too, so it is changed only in the scratch. */
static window copy_of_tile(window a, double *scratch)
{
    a.values = memcpy(scratch, a.values, (size_t)array_bytes(a.stride, a.width));
    return a;
}

static void syrk_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const tile_shape *c = arguments;
    window a = whole_tile(data[1], c->rows, c->depth);
    if (data[2] != NULL && count_negative(data[2], c->depth) > 0) {
        signed_subtract_square(data[0], a.stride, 1, copy_of_tile(a, data[3]), data[2]);
    } else {
        cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, c->rows, c->depth, -1, a.values,
                    a.stride, 1, data[0], a.stride);
    }
}

static void gemm_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const tile_shape *c = arguments;
    window b = whole_tile(data[2], c->columns, c->depth);
    if (data[3] != NULL && count_negative(data[3], c->depth) > 0) {
        b = copy_of_tile(b, data[4]);
        apply_signs(b, data[3]);
    }
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, c->rows, c->columns, c->depth, -1, data[1],
                tile_stride(c->rows), b.values, b.stride, 1, data[0], tile_stride(c->rows));
}

static const coppice_codelet potrf_codelet = {"potrf", potrf_cpu, IF_CUDA(potrf_cuda),
                                              .urgent = true};
static const coppice_codelet trsm_codelet = {"trsm", trsm_cpu, IF_CUDA(trsm_cuda), .urgent = true};
static const coppice_codelet syrk_codelet = {
    .name = "syrk", .cpu = syrk_cpu, .cuda = IF_CUDA(syrk_cuda)};
static const coppice_codelet gemm_codelet = {
    .name = "gemm", .cpu = gemm_cpu, .cuda = IF_CUDA(gemm_cuda)};

/* `work` comes with its codelet and operands. It takes `weight` flops per element of the output and
 * per unit of depth. */
static void submit_step(tile_step step, coppice_task work, double weight, tile output, int depth)
{
    tile_shape shape = {output.rows, output.columns, depth, step.order.position, step.column.rule};
    double size = (double)output.rows * output.columns;
    work.operands[0] = (coppice_operand){output.data, COPPICE_READ_WRITE};
    work.arguments = &shape;
    work.argument_bytes = sizeof shape;
    work.cost = (coppice_cost){weight * size * depth, 16 * size,
                               work.codelet->urgent ? 3.0 * output.columns / PANEL_WIDTH : 0};
    work.order = step.order;
    submit_task(step.context, &work);
}

void submit_potrf(tile_step step, tile a)
{
    coppice_task work = {&potrf_codelet, .operands = {[1] = {step.column.turns, COPPICE_WRITE},
                                                      {step.column.scales, COPPICE_READ}}};
    submit_step(step, work, 1.0 / 3, a, a.columns);
}

void submit_trsm(tile_step step, tile b, tile l)
{
    coppice_task work = {&trsm_codelet, .operands = {[1] = {l.data, COPPICE_READ},
                                                     {step.column.turns, COPPICE_READ}}};
    submit_step(step, work, 1, b, l.columns);
}

void submit_syrk(tile_step step, tile c, tile a)
{
    coppice_task work = {&syrk_codelet, .operands = {[1] = {a.data, COPPICE_READ},
                                                     {step.column.turns, COPPICE_READ},
                                                     {step.scratch, COPPICE_SCRATCH}}};
    submit_step(step, work, 1, c, a.columns);
}

void submit_gemm(tile_step step, tile c, tile a, tile b)
{
    coppice_task work = {&gemm_codelet, .operands = {[1] = {a.data, COPPICE_READ},
                                                     {b.data, COPPICE_READ},
                                                     {step.column.turns, COPPICE_READ},
                                                     {step.scratch, COPPICE_SCRATCH}}};
    submit_step(step, work, 2, c, a.columns);
}
