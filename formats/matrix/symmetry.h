/* From the entries that a file with a symmetry lists to the matrix that it means. */
#ifndef FORMATS_MATRIX_SYMMETRY_H
#define FORMATS_MATRIX_SYMMETRY_H

#include "formats/matrix/arrays.h"

/* A real file that calls itself Hermitian counts as symmetric. */
typedef enum symmetry {
    SYMMETRY_GENERAL,
    SYMMETRY_SYMMETRIC,
    SYMMETRY_SKEW,
    SYMMETRY_HERMITIAN
} symmetry;

/* But for rounding, as the diagonal of a Hermitian matrix must be. */
bool is_nearly_real(double complex value);

/* For the current line, which gave the shape or an entry. */
coppice_status check_symmetric_shape(const source *input, symmetry kind, int64_t rows,
                                     int64_t columns);
coppice_status check_diagonal_entry(const source *input, symmetry kind, int32_t row, int32_t column,
                                    double complex value);

/* Leave a symmetric or Hermitian matrix as its lower triangle, and expand a skew-symmetric one. The
 * list may use either triangle for each entry, or hold the full matrix; anything in between is an
 * error. */
coppice_status apply_symmetry(triplets *list, symmetry kind);

/* For a square list that states no symmetry: it is half of a symmetric matrix, unless it has some
 * position and its mirror image too. */
coppice_status mirror_if_half(triplets *list);

/* Of the matrix in the file `name`, which is to be taken for a graph. */
coppice_status require_graph_shape(const char *name, int64_t rows, int64_t columns);

#endif
