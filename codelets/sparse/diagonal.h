/* Pick the diagonal out of a band of a square matrix. */
#ifndef CODELETS_SPARSE_DIAGONAL_H
#define CODELETS_SPARSE_DIAGONAL_H

#include "codelets/sparse/csr.h"

/* `diagonal` is the part of a vector that has the band's rows; the bands of a part form a team.
 * `pattern` is PLAIN_CSR. An entry that is not stored is zero. */
void submit_pick_diagonal(coppice_context *context, coppice_block *diagonal, const cmrs *band,
                          const csr *pattern);

ON_HOST_AND_DEVICE static inline void pick_diagonal(const cmrs_shape *shape, int32_t row,
                                                    const int32_t *offsets, const int32_t *columns,
                                                    const double *values, double *diagonal)
{
    int32_t column = (int32_t)shape->first_row + row;
    int32_t e = offsets[row] +
                first_at_least(columns + offsets[row], offsets[row + 1] - offsets[row], column);
    diagonal[column - shape->columns.own_first] =
        e < offsets[row + 1] && columns[e] == column ? values[e] : 0;
}

coppice_task_function pick_diagonal_cuda;

#endif
