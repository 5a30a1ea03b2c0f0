#include "codelets/verdict/energy.h"

static void add_band(const energy_view *with, int32_t column, energy_sums *results)
{
    for (int32_t p = 0; p < piece_count(&with->shape); p++) {
        int32_t strip = with->pattern.pieces[p].strip;
        int32_t rows = starts_strip(&with->pattern, p) ? rows_of_strip(&with->shape, strip) : 0;
        for (int32_t r = 0; r < rows; r++) {
            int32_t row = (strip << with->shape.row_bits) + r;
            int32_t result = result_of_row(with, column, row);
            if (result != OUTSIDE_WINDOW && is_suspect(&with->sizes[result])) {
                add_row(with, column, row, terms_of_row(with, column, p, r, 0, 1),
                        &results[result]);
            }
        }
    }
}

static void energy_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const energy_arguments *given = arguments;
    const energy_view with = energy_view_of(given, data);
    if (is_first_of_part(&with.shape)) {
        memset(data[0], 0, sizeof(energy_sums) * given->columns * given->window.count);
    }
    for (int32_t column = 0; column < given->columns; column++) {
        if (has_suspect(&with, column, 0, 1)) {
            add_band(&with, column, data[0]);
        }
    }
}

static const coppice_codelet energy_codelet = {
    .name = "energy", .cpu = energy_cpu, .cuda = IF_CUDA(energy_cuda)};

void submit_energy(coppice_context *context, coppice_block *result, const cmrs *band,
                   const energy_blocks *blocks)
{
    energy_arguments given = {band->shape, blocks->x.columns, blocks->components.window};
    coppice_mode mode = is_first_of_part(&band->shape) ? COPPICE_WRITE : COPPICE_READ_WRITE;
    submit_task(context,
                &(coppice_task){
                    &energy_codelet,
                    {{result, mode},
                     {band->pattern, COPPICE_READ},
                     {band->values, COPPICE_READ},
                     {blocks->sizes, COPPICE_READ},
                     {blocks->x.data, COPPICE_READ},
                     {blocks->b, COPPICE_READ},
                     component_operand(blocks->components, blocks->b),
                     {band->shape.caches_halo ? band->halo_columns : blocks->halo, COPPICE_READ}},
                    COPPICE_ARGUMENTS(given),
                    .cost = {.bytes = 24.0 * band->shape.entries * given.columns},
                    .order = {.in_sequence = true}});
}
