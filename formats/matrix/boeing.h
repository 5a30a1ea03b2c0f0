/* Reading Harwell-Boeing and Rutherford-Boeing files. They have no banner, and Fortran formats
 * in their header lay out their numbers. */
#ifndef FORMATS_MATRIX_BOEING_H
#define FORMATS_MATRIX_BOEING_H

#include "formats/matrix/arrays.h"

/* Whether the file's head has a line that starts with a matrix type, such as RSA, and sizes. */
bool is_boeing(const source *input);

/* A symmetric or Hermitian matrix comes as its lower triangle. */
coppice_status read_boeing_matrix(source *input, triplets *list, coppice_file_info *info);

/* The right-hand sides that follow the matrix. The contract is that of read_market_dense. */
coppice_status read_boeing_load(source *input, int64_t rows, coppice_dense *dense,
                                coppice_file_info *info);

#endif
