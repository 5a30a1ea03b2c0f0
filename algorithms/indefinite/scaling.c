#include "algorithms/indefinite/scaling.h"

#include "algorithms/matrix/magnitudes.h"
#include "algorithms/vector/algebra.h"
#include "codelets/array/copy.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

/* Each about halves the exponent by which a row is off. */
enum { BALANCING_STEPS = 10 };

equilibration describe_scaling(store *home, const partition *rows, int planes)
{
    return (equilibration){{rows, blocks_of_parts(home, rows, 1 + planes), 1, 0},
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

/* `more` becomes column `place` of the blocks of the scales. */
static void append(coppice_context *context, slab scales, int place, coppice_block *const *more)
{
    for (int p = 0; p < scales.parts->count; p++) {
        int32_t rows = part_size(scales.parts, p);
        if (scales.blocks[p] != NULL) {
            gather_link link = {more[p], rows, rows, .to = {.offset = place * rows}};
            submit_gather(context, (array){scales.blocks[p], (place + 1) * rows, 1},
                          GATHER_OVERWRITE, NULL, &link, 1, (coppice_order){.in_sequence = true});
        }
    }
}

coppice_status submit_flush(const matrix_values *a, slab sizes, slab v, slab spare)
{
    TRY(submit_magnitude_product(a, sizes, 1, 0, spare));
    submit_flush_by(a->matrix->home.context, v, spare);
    return COPPICE_OK;
}

void submit_rough_scales(const matrix_values *a, slab scales)
{
    submit_slab_fill(a->matrix->home.context, scales, 1);
    submit_slab_map(a->matrix->home.context, scales, MAP_BALANCE, scales, a->row_sums);
}

/* Sinkhorn's iteration, in the form of Knight, Ruiz and Ucar, which treats rows and columns alike.
 */
coppice_status submit_scaling(equilibration *made, const matrix_values *const a[2],
                              const double *start)
{
    coppice_context *context = a[0]->matrix->home.context;
    int last = a[1] != NULL;
    for (int plane = 0; plane <= last; plane++) {
        TRY(submit_magnitudes(a[plane]));
        if (start != NULL) {
            submit_start(context, &made[plane], start + plane * a[0]->matrix->shape.rows);
        } else {
            submit_rough_scales(a[plane], made[plane].scales);
        }
    }
    for (int step = 0; step < BALANCING_STEPS; step++) {
        for (int plane = 0; plane <= last; plane++) {
            submit_matrix_product(1, spare_values(a[plane]->matrix), made[last - plane].scales, 0,
                                  made[plane].sums, made[plane].sums);
        }
        for (equilibration *of = made; of <= made + last; of++) {
            submit_slab_map(context, of->scales, MAP_BALANCE, of->scales, of->sums.blocks);
        }
    }
    for (int plane = 0; plane <= last; plane++) {
        submit_slab_map(context, made[plane].scales, MAP_POWER_OF_TWO, made[plane].scales, NULL);
        append(context, made[plane].scales, 1, a[plane]->roundings);
        discard_magnitudes(a[plane]->matrix);
    }
    for (int plane = 0; plane < 2 * last; plane++) {
        append(context, made[plane].scales, 2, made[1 - plane].scales.blocks);
    }
    return COPPICE_OK;
}

void submit_drift(const equilibration *of, const part_results *coefficients, slab spare)
{
    coppice_context *context = block_context(coefficients->total);
    spare.columns = 1;
    submit_slab_map(context, of->sums, MAP_OVER, of->scales, of->start.blocks);
    submit_slab_map(context, spare, MAP_OVER, of->start, of->scales.blocks);
    submit_slab_sum(context, spare, GATHER_ADD, of->sums);
    submit_slab_products(coefficients, spare, spare);
}
