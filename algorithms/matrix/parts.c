/* The blocks of a matrix's values, for the program's own tasks. */
#include "algorithms/matrix/matrix.h"

#include "runtime/call.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

static coppice_status lend_blocks(coppice_matrix *matrix)
{
    store *home = &matrix->home;
    const partition *entries = &matrix->entry_parts;
    partition rows = {0};
    /* The program will write these blocks, so no factor may go on holding them. */
    TRY(agree(home->context, reserve_spare_values(matrix)));
    unshare_values(matrix, true);
    coppice_block *const *own = matrix->values->entries;
    TRY(number_bands(matrix, BY_ROWS, &rows));
    coppice_part *lent = NEW(&home->memory, coppice_part, rows.count);
    for (int p = 0; p < rows.count && lent != NULL; p++) {
        int32_t size = part_size(entries, p);
        lent[p] = (coppice_part){
            own[p] != NULL ? own[p] : block_create(home, rows.owners[p], band_value_bytes(size)),
            rows.starts[p], part_size(&rows, p), .first_entry = entries->starts[p],
            .entries = size};
    }
    TRY(agree(home->context, lent == NULL ? COPPICE_OUT_OF_MEMORY : store_status(home)));
    for (int p = 0; p < rows.count; p++) {
        block_lend(lent[p].block, &matrix->version);
    }
    matrix->lent = lent;
    return COPPICE_OK;
}

coppice_status coppice_matrix_get_parts(coppice_matrix *matrix, const coppice_part **parts,
                                        int *count)
{
    if (matrix == NULL || parts == NULL || count == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the matrix or a place for its parts is NULL");
    }
    if (matrix->shape.width == 2) {
        return FAIL(
            COPPICE_INVALID_ARGUMENT,
            "a complex matrix has no parts to give: pass its values to coppice_matrix_set_values");
    }
    if (matrix->lent == NULL) {
        TRY(enter_call(matrix->home.context));
        TRY(lend_blocks(matrix));
        TRY(finish_call(matrix->home.context, prepare_inspection(matrix)));
    }
    *parts = matrix->lent;
    *count = matrix->entry_parts.count;
    return COPPICE_OK;
}
