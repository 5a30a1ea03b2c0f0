/* Products with |A|. The calls are collective. */
#ifndef ALGORITHMS_MATRIX_MAGNITUDES_H
#define ALGORITHMS_MATRIX_MAGNITUDES_H

#include "algorithms/matrix/matrix.h"

/* Between these, they are the matrix's spare values. */
coppice_status submit_magnitudes(const matrix_values *a);
void discard_magnitudes(const coppice_matrix *matrix);

/* y becomes alpha |A| x + beta y. */
coppice_status submit_magnitude_product(const matrix_values *a, slab x, double alpha, double beta,
                                        slab y);

#endif
