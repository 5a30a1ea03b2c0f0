/* Reading plain columns of numbers, as programs and spreadsheets save them. */
#ifndef FORMATS_MATRIX_TABLE_H
#define FORMATS_MATRIX_TABLE_H

#include "formats/matrix/arrays.h"

/* The contract of read_market_dense. */
coppice_status read_table(source *input, int64_t rows, coppice_dense *dense);

#endif
