#include "codelets/sparse/diagonal.h"

static void pick_diagonal_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const cmrs_shape *shape = arguments;
    for (int32_t row = 0; row < shape->rows; row++) {
        pick_diagonal(shape, row, data[1], data[2], data[3], data[0]);
    }
}

static const coppice_codelet diagonal_codelet = {
    "diagonal", pick_diagonal_cpu, IF_CUDA(pick_diagonal_cuda), .never_skipped = true};

void submit_pick_diagonal(coppice_context *context, coppice_block *diagonal, const cmrs *band,
                          const csr *pattern)
{
    submit_task(context, &(coppice_task){&diagonal_codelet,
                                         {{diagonal, COPPICE_CONCURRENT},
                                          {pattern->offsets, COPPICE_READ},
                                          {pattern->columns, COPPICE_READ},
                                          {band->values, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(band->shape),
                                         .cost = {.bytes = 128.0 * band->shape.rows}});
}
