/* The one place that tells apart the formats of matrices that state their own layout. */
#ifndef FORMATS_MATRIX_READ_H
#define FORMATS_MATRIX_READ_H

#include "formats/matrix/arrays.h"

typedef enum matrix_format {
    NO_MATRIX_FORMAT,
    MATRIX_MARKET,
    HARWELL_BOEING,
    PETSC_BINARY
} matrix_format;

/* By the file's head. */
matrix_format matrix_format_of(const source *input);

/* A file of no format is tried as Matrix Market. */
coppice_status read_matrix_file(source *input, triplets *list, coppice_file_info *info);

#endif
