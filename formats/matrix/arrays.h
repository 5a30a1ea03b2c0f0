/* This room reads and writes matrices, vectors and orderings, serially and without a context. A
 * format of matrices has a test of the file's head and a reader that fills triplets, as in
 * boeing.h. read.h tries them in turn, for graphs too.
 *
 * This header has the arrays that readers and generators fill, and hand out as library-made
 * descriptions. They grow with what has been read, so a header that lies cannot take the memory. */
#ifndef FORMATS_MATRIX_ARRAYS_H
#define FORMATS_MATRIX_ARRAYS_H

#include "formats/text/source.h"

#include <coppice/arrays.h>
#include <coppice/table_io.h>

#include <complex.h>

/* Unlike real + imaginary * I, it keeps the signs of zeros. Some compilers lack CMPLX. */
static inline double complex complex_of(double real, double imaginary)
{
    union {
        double parts[2];
        double complex whole;
    } value = {{real, imaginary}};
    return value.whole;
}

/* For the current line, which says that the file's values are complex. */
coppice_status admit_complex(const source *input);

/* Entries numbered from 1. Start it with `name` and zeros. */
typedef struct triplets {
    const char *name; /* of the input, for messages */
    int64_t rows, columns;
    coppice_storage storage;
    bool is_complex;   /* `value` has two doubles an entry; set before there is any */
    bool is_hermitian; /* the storage stands for conjugates */
    bool is_pattern;   /* it has no `value`, and is not filled by triplets_put */
    int64_t promised;  /* the entries that a header announces; not trusted with memory */
    int64_t count, capacity;
    int32_t *row, *column;
    double *value;
} triplets;

/* Room for exactly `capacity`, for some more than now, or for `more` beyond `count`. Each
 * refuses what the host has no memory for. */
coppice_status triplets_reserve(triplets *list, int64_t capacity);
coppice_status triplets_grow(triplets *list);
coppice_status triplets_make_room(triplets *list, int64_t more);
void triplets_release(triplets *list);

static inline double complex triplets_value(const triplets *list, int64_t k)
{
    return list->is_complex ? complex_of(list->value[2 * k], list->value[2 * k + 1])
                            : list->value[k];
}

static inline void triplets_set_value(triplets *list, int64_t k, double complex value)
{
    if (list->is_complex) {
        list->value[2 * k] = creal(value);
        list->value[2 * k + 1] = cimag(value);
    } else {
        list->value[k] = creal(value);
    }
}

/* For a list that has room. */
static inline void triplets_put(triplets *list, int32_t row, int32_t column, double complex value)
{
    list->row[list->count] = row;
    list->column[list->count] = column;
    triplets_set_value(list, list->count++, value);
}

static inline coppice_status triplets_add(triplets *list, int32_t row, int32_t column,
                                          double complex value)
{
    if (list->count == list->capacity) {
        TRY(triplets_grow(list));
    }
    triplets_put(list, row, column, value);
    return COPPICE_OK;
}

/* The last step of a public call whose work ended with `status`: move the list into `*matrix`, or
 * release it and pass the failure on. */
coppice_status triplets_deliver(triplets *list, coppice_status status, coppice_sparse **matrix);

/* The whole matrix, column after column, for free(). */
coppice_status triplets_scatter(const triplets *list, double **values);

/* Give `dense` the shape that a file states. Unless `needed_rows` is 0 it has that many rows, or is
 * one row of that length, which counts as a column. */
coppice_status shape_dense(const source *input, int64_t rows, int64_t columns, int64_t needed_rows,
                           coppice_dense *dense);

/* Numbers in the order of a file. Start it with `name` and zeros; free() its `value`. */
typedef struct value_list {
    const char *name;
    int64_t promised;
    int64_t count, capacity;
    double *value;
} value_list;

coppice_status value_list_add(value_list *list, double value);

#endif
