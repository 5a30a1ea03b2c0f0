/* The sets of a matrix's values. New values go to another set while a factor holds the present one,
 * so that keeping the old ones takes no copy. */
#include "algorithms/matrix/matrix.h"

#include "algorithms/vector/algebra.h"
#include "runtime/status.h"

/* The first set takes the blocks that the bands were made with. */
static coppice_status add_set(coppice_matrix *matrix, bool takes_bands)
{
    store *home = &matrix->home;
    coppice_block **entries = NEW(&home->memory, coppice_block *, matrix->entry_parts.count);
    for (int b = 0; b < matrix->band_count && entries != NULL; b++) {
        const band *of = &matrix->bands[b];
        entries[matrix->first_band + b] =
            takes_bands ? of->rows.values
                        : block_create(home, owner_of_band(matrix, of),
                                       band_value_bytes(of->rows.shape.entries));
    }
    coppice_block **row_sums = blocks_of_parts(home, &matrix->row_parts, 1);
    coppice_block **roundings = blocks_of_parts(home, &matrix->row_parts, 1);
    matrix_values *added = NEW(&home->memory, matrix_values, 1);
    TRY(store_status(home));
    *added = (matrix_values){matrix, entries, row_sums, roundings, .next = matrix->sets};
    matrix->sets = added;
    return COPPICE_OK;
}

coppice_status create_values(coppice_matrix *matrix)
{
    matrix->diagonal = blocks_of_parts(&matrix->home, &matrix->row_parts, 1);
    TRY(add_set(matrix, true));
    matrix->values = matrix->sets;
    return COPPICE_OK;
}

matrix_values *spare_values(const coppice_matrix *matrix)
{
    matrix_values *set = matrix->sets;
    while (set != NULL && (set->holders > 0 || set == matrix->values)) {
        set = set->next;
    }
    return set;
}

coppice_status reserve_spare_values(coppice_matrix *matrix)
{
    store_try_again(&matrix->home);
    return spare_values(matrix) != NULL ? COPPICE_OK : add_set(matrix, false);
}

static void submit_copies(coppice_context *context, const partition *parts,
                          coppice_block *const *to, coppice_block *const *from)
{
    for (int p = 0; p < parts->count; p++) {
        if (to[p] != NULL) {
            submit_gather_all(context, (array){to[p], part_size(parts, p), 1}, GATHER_REPLACE,
                              from[p], (coppice_order){0});
        }
    }
}

static matrix_values *copy_of_values(const coppice_matrix *matrix)
{
    coppice_context *context = matrix->home.context;
    matrix_values *copy = spare_values(matrix);
    submit_copies(context, &matrix->entry_parts, copy->entries, matrix->values->entries);
    submit_copies(context, &matrix->row_parts, copy->row_sums, matrix->values->row_sums);
    submit_copies(context, &matrix->row_parts, copy->roundings, matrix->values->roundings);
    return copy;
}

void unshare_values(coppice_matrix *matrix, bool keeps_content)
{
    if (matrix->values->holders > 0) {
        matrix->values = keeps_content ? copy_of_values(matrix) : spare_values(matrix);
        for (int b = 0; b < matrix->band_count; b++) {
            matrix->bands[b].rows.values = matrix->values->entries[matrix->first_band + b];
        }
    }
}

/* Each row starts at an even entry, with an even column. */
void conjugate_values(const matrix_values *held)
{
    slab entries = {&held->matrix->entry_parts, held->entries, 1, 0};
    submit_conjugate(held->matrix->home.context, entries, entries);
}

matrix_values *hold_values(coppice_matrix *matrix, bool conjugates)
{
    /* The program's tasks write lent blocks without notice. */
    matrix_values *held =
        matrix->lent != NULL || conjugates ? copy_of_values(matrix) : matrix->values;
    if (conjugates) {
        conjugate_values(held);
    }
    held->holders++;
    matrix->references++;
    return held;
}

void release_values(matrix_values *held)
{
    if (held == NULL) {
        return;
    }
    coppice_matrix *matrix = held->matrix;
    /* The set stays in the list as a spare, but gives its memory back. */
    if (--held->holders == 0 && held != matrix->values && matrix->references > 1) {
        for (int b = 0; b < matrix->band_count; b++) {
            block_discard(held->entries[matrix->first_band + b]);
            block_discard(held->row_sums[matrix->bands[b].part]);
            block_discard(held->roundings[matrix->bands[b].part]);
        }
    }
    matrix_release(matrix);
}
