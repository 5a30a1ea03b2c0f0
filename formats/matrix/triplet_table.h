/* Reading a matrix from a table: rows of i, j and value, or Abaqus's rows of node, freedom, node,
 * freedom and value. */
#ifndef FORMATS_MATRIX_TRIPLET_TABLE_H
#define FORMATS_MATRIX_TRIPLET_TABLE_H

#include "formats/matrix/arrays.h"

coppice_status read_triplet_table(source *input, const coppice_table_options *options,
                                  triplets *list, coppice_file_info *info);

#endif
