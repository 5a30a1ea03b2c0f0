#include "algorithms/matrix/magnitudes.h"

#include "algorithms/vector/algebra.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

coppice_status submit_magnitudes(const matrix_values *a)
{
    coppice_matrix *matrix = a->matrix;
    coppice_context *context = matrix->home.context;
    TRY(agree(context, reserve_spare_values(matrix)));
    TRY(agree(context, prepare_product(matrix, 1)));
    submit_slab_map(context, (slab){&matrix->entry_parts, spare_values(matrix)->entries, 1, 0},
                    MAP_MAGNITUDE, (slab){.blocks = a->entries}, NULL);
    return COPPICE_OK;
}

void discard_magnitudes(const coppice_matrix *matrix)
{
    for (int b = 0; b < matrix->band_count; b++) {
        block_discard(spare_values(matrix)->entries[matrix->first_band + b]);
    }
}

coppice_status submit_magnitude_product(const matrix_values *a, slab x, double alpha, double beta,
                                        slab y)
{
    TRY(submit_magnitudes(a));
    submit_matrix_product(alpha, spare_values(a->matrix), x, beta, y, y);
    discard_magnitudes(a->matrix);
    return COPPICE_OK;
}
