/* A complex matrix is kept as its *real form*, in which entry a + bi is the block [a -b; b a]. That
 * maps a complex vector as it lies in memory, so products, refinement and verdicts need no second
 * type. It is symmetric if the matrix is Hermitian, and its transpose is that of the adjoint. For a
 * complex A = A^T it is symmetric once every other column is negated. */
#ifndef ALGORITHMS_MATRIX_REAL_FORM_H
#define ALGORITHMS_MATRIX_REAL_FORM_H

#include "algorithms/matrix/entries.h"

/* Each given value becomes three sources: a, b and -b. */
enum { REAL_FORM_SOURCES = 3 };

/* After sort_into_rows, which has seen only the first entry of each block: put in the other three.
 * The new `sums` live in `memory`. */
coppice_status spread_blocks(coppice_matrix *matrix, arena *memory, entry_sources *sums);

/* Waits. This rank's complex rows, for a caller whose room has been checked. */
coppice_status write_complex_rows(coppice_matrix *matrix, const coppice_csr *room);

#endif
