#include "codelets/sparse/sizes.h"

#include "codelets/vectorised.h"

VECTORISED static size_bits measure_column(measured_arrays with, int32_t column)
{
    size_bits found = {{0}};
    for (int32_t row = 0; row < with.rows; row++) {
        measure_row(&with, row, column, &found);
    }
    for (int32_t row = 0; row < with.rows && with.correction != NULL; row++) {
        measure_correction(&with, row, column, &found);
    }
    return found;
}

static void sizes_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const sizes_arguments *given = arguments;
    for (int32_t column = 0; column < given->columns; column++) {
        size_bits found = measure_column(measured_arrays_of(given, data), column);
        memcpy((solution_sizes *)data[0] + column, &found, sizeof found);
    }
}

static const coppice_codelet sizes_codelet = {
    .name = "measure solution", .cpu = sizes_cpu, .cuda = IF_CUDA(sizes_cuda)};

void submit_sizes(coppice_context *context, coppice_block *result, const measured_blocks *blocks)
{
    sizes_arguments given = {blocks->x.rows, blocks->x.columns};
    submit_task(context, &(coppice_task){&sizes_codelet,
                                         {{result, COPPICE_WRITE},
                                          {blocks->row_sums, COPPICE_READ},
                                          {blocks->b, COPPICE_READ},
                                          {blocks->x.data, COPPICE_READ},
                                          {blocks->residual, COPPICE_READ},
                                          {blocks->correction, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(given),
                                         .cost = {.bytes = 32.0 * given.rows * given.columns},
                                         .order = {.in_sequence = true}});
}
