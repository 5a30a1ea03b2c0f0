#include "codelets/sparse/energy.h"

static void add_band(const energy_view *with, int32_t column, energy_sums *sums)
{
    for (int32_t p = 0; p < piece_count(&with->shape); p++) {
        int32_t strip = with->pattern.pieces[p].strip;
        int32_t rows = starts_strip(with, p) ? rows_of_strip(&with->shape, strip) : 0;
        for (int32_t row = 0; row < rows; row++) {
            add_row(with, column, (strip << with->shape.row_bits) + row,
                    terms_of_row(with, column, p, row, 0, 1), sums);
        }
    }
}

static void energy_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const energy_arguments *given = arguments;
    const energy_view with = energy_view_of(given, data);
    if (is_first_of_part(&with.shape)) {
        memset(data[0], 0, (size_t)energy_bytes(given->columns));
    }
    for (int32_t column = 0; column < given->columns; column++) {
        if (has_grown(&with.sizes[column])) {
            add_band(&with, column, (energy_sums *)data[0] + (int64_t)column * ENERGY_SLOTS);
        }
    }
}

static const coppice_codelet energy_codelet = {
    .name = "energy", .cpu = energy_cpu, .cuda = IF_CUDA(energy_cuda)};

void submit_energy(coppice_context *context, coppice_block *result, const cmrs *band,
                   const energy_blocks *blocks)
{
    energy_arguments given = {band->shape, blocks->x.columns};
    coppice_mode mode = is_first_of_part(&band->shape) ? COPPICE_WRITE : COPPICE_READ_WRITE;
    submit_task(context,
                &(coppice_task){&energy_codelet,
                                {{result, mode},
                                 {band->pattern, COPPICE_READ},
                                 {band->values, COPPICE_READ},
                                 {band->halo_columns, COPPICE_READ},
                                 {blocks->sizes, COPPICE_READ},
                                 {blocks->x.data, COPPICE_READ},
                                 {blocks->b, COPPICE_READ},
                                 {blocks->halo, COPPICE_READ}},
                                COPPICE_ARGUMENTS(given),
                                .cost = {.bytes = 24.0 * band->shape.entries * given.columns},
                                .order = {.in_sequence = true}});
}
