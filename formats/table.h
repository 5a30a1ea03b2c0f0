/* Reading plain columns of numbers, as programs and spreadsheets save them. */
#ifndef FORMATS_TABLE_H
#define FORMATS_TABLE_H

#include "formats/arrays.h"

/* The contract of read_market_dense. */
coppice_status read_table(source *input, int64_t rows, coppice_dense *dense);

#endif
