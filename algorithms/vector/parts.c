/* A vector's blocks, for the program's own tasks. */
#include "algorithms/vector/vector.h"

#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <limits.h>

static coppice_status lend_blocks(coppice_vector *vector)
{
    int64_t count = (int64_t)vector->slab_count * vector->parts.count;
    if (count > INT_MAX) {
        return FAIL(COPPICE_LIMIT_EXCEEDED, "the vector has more than 2^31 parts");
    }
    store_try_again(&vector->home);
    coppice_part *lent = NEW(&vector->home.memory, coppice_part, count);
    TRY(agree(vector->home.context, lent == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK));
    vector->lent = lent;
    for (int s = 0; s < vector->slab_count; s++) {
        slab columns = slab_of(vector, s);
        for (int p = 0; p < vector->parts.count; p++) {
            block_lend(columns.blocks[p], NULL);
            *lent++ =
                (coppice_part){columns.blocks[p], vector->parts.starts[p] / vector->width,
                               part_size(&vector->parts, p) / vector->width,
                               .first_column = columns.first_column, .columns = columns.columns};
        }
    }
    return COPPICE_OK;
}

coppice_status coppice_vector_get_parts(coppice_vector *vector, const coppice_part **parts,
                                        int *count)
{
    if (vector == NULL || parts == NULL || count == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the vector or a place for its parts is NULL");
    }
    if (vector->lent == NULL) {
        TRY(lend_blocks(vector));
    }
    *parts = vector->lent;
    *count = vector->slab_count * vector->parts.count;
    return COPPICE_OK;
}
