#include "codelets/sparse/imaginary.h"

static void imaginary_diagonal_cpu(const coppice_worker *self, void *const *data,
                                   const void *arguments)
{
    (void)self;
    const imaginary_arguments *given = arguments;
    const decoder band = decoder_of(&given->band, data);
    for (int32_t p = 0; p < piece_count(&band.shape); p++) {
        pick_imaginary(&band, data[1], data[0], given->first_row_of_part, p, 0, 1);
    }
}

static const coppice_codelet imaginary_diagonal_codelet = {.name = "imaginary diagonal",
                                                           .cpu = imaginary_diagonal_cpu,
                                                           .cuda =
                                                               IF_CUDA(imaginary_diagonal_cuda)};

void submit_imaginary_diagonal(coppice_context *context, coppice_block *imaginary,
                               int64_t first_row_of_part, const cmrs *band)
{
    imaginary_arguments given = {{.shape = band->shape}, first_row_of_part};
    submit_task(context, &(coppice_task){&imaginary_diagonal_codelet,
                                         {{imaginary, COPPICE_CONCURRENT},
                                          {band->values, COPPICE_READ},
                                          {band->pattern, COPPICE_READ},
                                          {band->halo_columns, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(given),
                                         .cost = {.bytes = 12.0 * band->shape.entries}});
}
