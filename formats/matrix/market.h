/* Reading Matrix Market files. The steps are open because a graph's entries are parsed in
 * pieces, side by side, while a matrix is read in one go. */
#ifndef FORMATS_MATRIX_MARKET_H
#define FORMATS_MATRIX_MARKET_H

#include "formats/matrix/symmetry.h"

typedef struct market_header {
    bool vector, array, pattern, is_complex;
    symmetry symmetry;
    int64_t rows, columns;
    int64_t records; /* the lines of data that follow */
} market_header;

/* Whether a line of the file's head is a Matrix Market banner. */
bool is_market(const source *input);

coppice_status read_market_matrix(source *input, triplets *list);

/* Its two steps. */
coppice_status read_market_header(source *input, market_header *header);
coppice_status read_market_entries(source *input, const market_header *header, triplets *list);

/* Add the entries of a coordinate file, as they are listed, up to the end of `input`, which may be
 * a piece of it. `done` counts the entries of the whole file, and is checked at its end. */
coppice_status parse_market_entries(source *input, const market_header *header, int64_t *done,
                                    triplets *list);
coppice_status check_market_count(const source *input, const market_header *header, int64_t done);

/* Fills `rows`, `columns`, `scalar` and `values`; the caller frees the last even after a failure.
 * Unless `rows` is 0, the file has that many rows, or is one row of that length. */
coppice_status read_market_dense(source *input, int64_t rows, coppice_dense *dense);

#endif
