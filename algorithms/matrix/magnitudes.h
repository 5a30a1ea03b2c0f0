/* Products with |A|. The calls are collective. */
#ifndef ALGORITHMS_MATRIX_MAGNITUDES_H
#define ALGORITHMS_MATRIX_MAGNITUDES_H

#include "algorithms/matrix/matrix.h"

/* Between these, they are the matrix's spare values. */
coppice_status submit_magnitudes(const matrix_values *a);
void discard_magnitudes(const coppice_matrix *matrix);

/* y becomes |A| x. */
coppice_status submit_magnitude_product(const matrix_values *a, slab x, slab y);

#endif
