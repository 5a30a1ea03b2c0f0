/* NumPy's .npy files of a matrix of doubles, written row after row. The header states the shape,
 * so the rows can be written as they are computed, and need never be in memory together. */
#ifndef FORMATS_MATRIX_NPY_H
#define FORMATS_MATRIX_NPY_H

#include "formats/text/output.h"

/* Of what precedes the ending ".npy" or ".npy.gz"; -1 if the path has neither. */
int npy_stem_length(const char *path);

/* Refuse a matrix that is larger than the free space where `path` lies. */
coppice_status require_room_for_npy(const char *path, int64_t rows, int64_t columns);

void put_npy_header(output *file, int64_t rows, int64_t columns);
coppice_status put_npy_values(output *file, const double *values, int64_t count);

#endif
