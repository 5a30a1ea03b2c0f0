#include "codelets/sparse/decode.h"

static void decode_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const decoder with = decoder_of(arguments, data);
    for (int32_t p = 0; p < piece_count(&with.shape); p++) {
        decode_piece(&with, p, 0, 1);
    }
}

static const coppice_codelet decode_codelet = {"decode strips", decode_cpu, IF_CUDA(decode_cuda),
                                               .never_skipped = true};

void submit_decode(coppice_context *context, const csr *wanted, const cmrs *band)
{
    csr_arguments arguments = {band->shape, wanted->arrays};
    submit_task(context, &(coppice_task){&decode_codelet,
                                         {{wanted->offsets, COPPICE_WRITE},
                                          {wanted->columns, COPPICE_WRITE},
                                          {band->pattern, COPPICE_READ},
                                          {band->halo_columns, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(arguments),
                                         .cost = {.bytes = 8.0 * band->shape.entries +
                                                           4.0 * band->shape.rows}});
}

void locate_entry(const cmrs *band, int32_t entry, int64_t *row, int64_t *column)
{
    decoder with = {band->shape,
                    .pattern = pattern_in(&band->shape, block_open(band->pattern, COPPICE_READ)),
                    .halo_columns = block_open(band->halo_columns, COPPICE_READ)};
    const strip_piece *of = with.pattern.pieces;
    while (entry < of->first_entry || entry >= of->first_entry + of->entries) {
        of++;
    }
    *row = band->shape.first_row + (of->strip << band->shape.row_bits) +
           row_within_strip(&with, *of, entry - of->first_entry);
    *column = whole_column(&with, *of, entry - of->first_entry);
    block_close(band->halo_columns);
    block_close(band->pattern);
}
