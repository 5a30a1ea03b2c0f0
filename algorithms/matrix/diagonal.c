/* The diagonal of a square matrix, as a vector. */
#include "algorithms/matrix/matrix.h"

#include "codelets/sparse/decode.h"
#include "codelets/sparse/diagonal.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

coppice_status submit_diagonal(coppice_matrix *matrix)
{
    coppice_context *context = matrix->home.context;
    if (matrix->diagonal == NULL) {
        store_try_again(&matrix->home);
        coppice_block **diagonal = blocks_of_parts(&matrix->home, &matrix->row_parts, 1);
        TRY(agree(context, store_status(&matrix->home)));
        matrix->diagonal = diagonal;
    }
    for (const band *of = matrix->bands; of < matrix->bands + matrix->band_count; of++) {
        block_fence(matrix->diagonal[of->part]);
        submit_decode(context, &of->plain, &of->rows);
        submit_pick_diagonal(context, matrix->diagonal[of->part], &of->rows, &of->plain);
        discard_csr(&of->plain);
    }
    return COPPICE_OK;
}
