/* Reading Matrix Market files. */
#ifndef FORMATS_MARKET_H
#define FORMATS_MARKET_H

#include "formats/arrays.h"

/* Whether a line of the file's head is a Matrix Market banner. */
bool is_market(const source *input);

coppice_status read_market_matrix(source *input, triplets *list);

/* Fills `rows`, `columns` and `values`; the caller frees the last even after a failure. Unless
 * `rows` is 0, the file has that many rows, or is one row of that length. */
coppice_status read_market_dense(source *input, int64_t rows, coppice_dense *dense);

#endif
