#include "codelets/cg/scales.h"

#include <string.h>

static void sizes_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const scale_arguments *given = arguments;
    const double *b = data[1];
    const double *diagonal = data[2];
    double sizes[CG_SIZES] = {0};
    for (int32_t i = 0; i < given->rows; i++) {
        cg_note_sizes(sizes, b[i], diagonal[i]);
    }
    memcpy(data[0], sizes, sizeof sizes);
}

static void shift_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const scale_arguments *given = arguments;
    double *v = data[0];
    for (int32_t i = 0; i < given->rows; i++) {
        v[i] = ldexp(v[i], given->exponent);
    }
}

static void diagonal_product_cpu(const coppice_worker *self, void *const *data,
                                 const void *arguments)
{
    (void)self;
    const scale_arguments *given = arguments;
    double *product = data[0];
    for (int32_t i = 0; i < given->rows; i++) {
        product[i] = cg_diagonal_product(given->exponent, data[1], data[3], data[2], i);
    }
}

static const coppice_codelet sizes_codelet = {
    .name = "cg sizes", .cpu = sizes_cpu, .cuda = IF_CUDA(cg_sizes_cuda)};
static const coppice_codelet shift_codelet = {
    .name = "cg shift", .cpu = shift_cpu, .cuda = IF_CUDA(cg_shift_cuda)};
static const coppice_codelet diagonal_product_codelet = {
    .name = "cg diagonal", .cpu = diagonal_product_cpu, .cuda = IF_CUDA(cg_diagonal_product_cuda)};

void submit_cg_sizes(coppice_context *context, coppice_block *sizes, int32_t rows, coppice_block *b,
                     coppice_block *diagonal)
{
    scale_arguments given = {.rows = rows};
    submit_task(context, &(coppice_task){
                             &sizes_codelet,
                             {{sizes, COPPICE_WRITE}, {b, COPPICE_READ}, {diagonal, COPPICE_READ}},
                             COPPICE_ARGUMENTS(given),
                             .cost = {.bytes = (double)array_bytes(rows, 2)}});
}

void submit_cg_shift(coppice_context *context, int32_t rows, coppice_block *v, int exponent)
{
    scale_arguments given = {rows, exponent};
    submit_task(context, &(coppice_task){&shift_codelet,
                                         {{v, COPPICE_READ_WRITE}},
                                         COPPICE_ARGUMENTS(given),
                                         .cost = {.bytes = (double)array_bytes(rows, 2)}});
}

void submit_cg_diagonal_product(coppice_context *context, int32_t rows, coppice_block *product,
                                coppice_block *diagonal, coppice_block *imaginary, int exponent,
                                coppice_block *v)
{
    scale_arguments given = {rows, exponent};
    submit_task(context, &(coppice_task){&diagonal_product_codelet,
                                         {{product, COPPICE_WRITE},
                                          {diagonal, COPPICE_READ},
                                          {v, COPPICE_READ},
                                          {imaginary, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(given),
                                         .cost = {.bytes = (double)array_bytes(rows, 3)},
                                         .order = {.in_sequence = true}});
}
