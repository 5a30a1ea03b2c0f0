/* The imaginary parts of a complex matrix's diagonal, which the inspection does not keep. */
#ifndef CODELETS_SPARSE_IMAGINARY_H
#define CODELETS_SPARSE_IMAGINARY_H

#include "codelets/sparse/decode.h"

/* `imaginary` is a part of a vector, whose bands form a team. For a diagonal entry a + bi, its two
 * rows get -b and b, as they stand in the real form. A row without one is left as it is. */
void submit_imaginary_diagonal(coppice_context *context, coppice_block *imaginary,
                               int64_t first_row_of_part, const cmrs *band);

typedef struct imaginary_arguments {
    csr_arguments band;
    int64_t first_row_of_part;
} imaginary_arguments;

/* One of `lanes` shares of piece p. */
ON_HOST_AND_DEVICE static inline void pick_imaginary(const decoder *with, const double *values,
                                                     double *imaginary, int64_t first_row_of_part,
                                                     int32_t p, int lane, int lanes)
{
    strip_piece of = with->pattern.pieces[p];
    int64_t first_row = with->shape.first_row + (of.strip << with->shape.row_bits);
    for (int32_t e = lane; e < of.entries; e += lanes) {
        int64_t row = first_row + row_within_strip(with, of, e);
        if (whole_column(with, of, e) == (row ^ 1)) {
            imaginary[row - first_row_of_part] = values[of.first_entry + e];
        }
    }
}

coppice_task_function imaginary_diagonal_cuda;

#endif
