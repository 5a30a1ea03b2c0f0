/* A matrix as the command's checkers see it: real terms, with mirror images spelled out. A complex
 * entry p + qi is the block [p -q; q p], which acts on the doubles of a complex vector. */
#ifndef DRIVERS_TERMS_H
#define DRIVERS_TERMS_H

#include <coppice.h>

static inline int doubles_in(coppice_scalar scalar)
{
    return scalar == COPPICE_COMPLEX ? 2 : 1;
}

typedef struct term {
    int64_t row, column; /* from 0 */
    double value;
} term;

enum { MOST_TERMS = 8 };

static inline term *put_terms(term *next, int width, int64_t row, int64_t column, double real,
                              double imaginary)
{
    for (int part = 0; part < width; part++) {
        *next++ = (term){width * row + part, width * column + part, real};
        if (width == 2) {
            *next++ =
                (term){2 * row + part, 2 * column + 1 - part, part == 0 ? -imaginary : imaginary};
        }
    }
    return next;
}

/* Of entry k, in triplets as readers and generators give them. Returns the end of the terms. */
static inline const term *terms_of(const coppice_sparse *a, int64_t k, term terms[MOST_TERMS])
{
    int width = doubles_in(a->scalar);
    int32_t row = ((const int32_t *)a->row_index)[k] - a->index_base;
    int32_t column = ((const int32_t *)a->column_index)[k] - a->index_base;
    double real = a->values[k * width];
    double imaginary = width == 2 ? a->values[k * width + 1] : 0;
    term *end = put_terms(terms, width, row, column, real, imaginary);
    return a->storage == COPPICE_GENERAL || row == column
               ? end
               : put_terms(end, width, column, row, real, a->is_hermitian ? -imaginary : imaginary);
}

#endif
