/* Consecutive rows of a sparse matrix in CSR form. Columns are numbered within the strip's halo:
 * the list of the columns that it has entries in. */
#ifndef CODELETS_SPARSE_STRIP_H
#define CODELETS_SPARSE_STRIP_H

#include "codelets/array/array.h"

typedef struct strip {
    block *pattern; /* int32: rows + 1 offsets, then a column per entry */
    block *values;
    int32_t rows;
    int32_t entries;
    int32_t halo_size;
} strip;

/* The threads of a warp that share a row. */
static inline int lanes_per_row(const strip *rows)
{
    int lanes = 1;
    while (lanes < 32 && (int64_t)lanes * 4 * rows->rows < rows->entries) {
        lanes *= 2;
    }
    return lanes;
}

#endif
