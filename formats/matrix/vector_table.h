/* Vectors as a table: a row for each unknown, and a column for each vector. */
#ifndef FORMATS_MATRIX_VECTOR_TABLE_H
#define FORMATS_MATRIX_VECTOR_TABLE_H

#include "formats/text/source.h"

#include <coppice/io.h>

/* As coppice_read_dense_with. */
coppice_status read_vector_table(source *input, int64_t rows, const coppice_table_options *options,
                                 coppice_dense *dense, coppice_file_info *info);

#endif
