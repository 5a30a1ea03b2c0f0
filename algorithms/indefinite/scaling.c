#include "algorithms/indefinite/scaling.h"

#include "algorithms/vector/algebra.h"
#include "codelets/array/copy.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

/* Each about halves the exponent by which a row is off. */
enum { BALANCING_STEPS = 10 };

equilibration describe_scaling(store *home, const partition *rows)
{
    return (equilibration){{rows, blocks_of_parts(home, rows, 2), 1, 0},
                           describe_slab(home, rows, 1),
                           describe_slab(home, rows, 1),
                           false};
}

static void submit_start(coppice_context *context, equilibration *made, const double *start)
{
    const partition *rows = made->start.parts;
    for (int p = 0; p < rows->count && !made->has_start; p++) {
        if (made->start.blocks[p] != NULL) {
            submit_bytes_in(context, made->start.blocks[p], start + rows->starts[p], COPPICE_HOST,
                            array_bytes(part_size(rows, p), 1));
        }
    }
    made->has_start = true;
    submit_slab_sum(context, made->scales, GATHER_REPLACE, made->start);
}

static void append_roundings(coppice_context *context, slab scales, const matrix_values *a)
{
    for (int p = 0; p < scales.parts->count; p++) {
        int32_t rows = part_size(scales.parts, p);
        if (scales.blocks[p] != NULL) {
            gather_link link = {a->roundings[p], rows, rows, .to = {.offset = rows}};
            submit_gather(context, (array){scales.blocks[p], 2 * rows, 1}, GATHER_OVERWRITE, NULL,
                          &link, 1, (coppice_order){.in_sequence = true});
        }
    }
}

/* Sinkhorn's iteration, in the symmetric form of Knight, Ruiz and Ucar. */
coppice_status submit_scaling(equilibration *made, const matrix_values *a, const double *start)
{
    coppice_matrix *matrix = a->matrix;
    coppice_context *context = matrix->home.context;
    slab d = made->scales;
    TRY(agree(context, reserve_spare_values(matrix)));
    TRY(agree(context, prepare_product(matrix, 1)));
    const matrix_values *magnitudes = spare_values(matrix);
    submit_slab_map(context, (slab){&matrix->entry_parts, magnitudes->entries, 1, 0}, MAP_MAGNITUDE,
                    (slab){.blocks = a->entries}, NULL);
    if (start != NULL) {
        submit_start(context, made, start);
    } else {
        submit_slab_fill(context, d, 1);
        submit_slab_map(context, d, MAP_BALANCE, d, a->row_sums);
    }
    for (int step = 0; step < BALANCING_STEPS; step++) {
        submit_matrix_product(1, magnitudes, d, 0, made->sums, made->sums);
        submit_slab_map(context, d, MAP_BALANCE, d, made->sums.blocks);
    }
    submit_slab_map(context, d, MAP_POWER_OF_TWO, d, NULL);
    append_roundings(context, d, a);
    for (int b = 0; b < matrix->band_count; b++) {
        block_discard(magnitudes->entries[matrix->first_band + b]);
    }
    return COPPICE_OK;
}
