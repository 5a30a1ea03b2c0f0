/* Reading what PETSc's binary viewer writes, from a binary source. */
#ifndef FORMATS_MATRIX_PETSC_H
#define FORMATS_MATRIX_PETSC_H

#include "formats/matrix/arrays.h"

/* The first matrix of the file. */
coppice_status read_petsc_matrix(source *input, triplets *list, coppice_file_info *info);

/* Its vectors, or without any its first matrix that is not square. The contract is that of
 * read_market_dense. */
coppice_status read_petsc_dense(source *input, int64_t rows, coppice_dense *dense,
                                coppice_file_info *info);

#endif
