/* Descriptions of the arrays that cross the API. */
#ifndef COPPICE_ARRAYS_H
#define COPPICE_ARRAYS_H

#include <coppice/status.h>

#include <stddef.h>
#include <stdint.h>

typedef enum coppice_memory { COPPICE_HOST = 0, COPPICE_DEVICE = 1 } coppice_memory;

/* As the `stream` of a device array whose writer is not known: wait for all work on its GPU. NULL
 * is the default stream of the array's own GPU, and of the current one. */
#define COPPICE_ANY_STREAM ((void *)-1) /* NOLINT(performance-no-int-to-ptr) */

/* The two differ only between coppice_begin and coppice_end, where calls return unfinished. */
typedef enum coppice_access {
    COPPICE_COPY = 0,  /* the call waits until it is done with the values */
    COPPICE_BORROW = 1 /* the values are in use until coppice_end */
} coppice_access;

/* A complex value is two doubles, its real part first, as in C, C++, Fortran and NumPy. Counts and
 * strides are in values of either type. */
typedef enum coppice_scalar { COPPICE_REAL = 0, COPPICE_COMPLEX = 1 } coppice_scalar;

typedef enum coppice_format {
    COPPICE_TRIPLETS = 0,
    COPPICE_CSR = 1,
    COPPICE_CSC = 2
} coppice_format;

/* In all but the first, an entry off the diagonal stands for its mirror image too. */
typedef enum coppice_storage {
    COPPICE_GENERAL = 0,
    COPPICE_LOWER = 1,          /* an entry above the diagonal is an error */
    COPPICE_UPPER = 2,          /* an entry below the diagonal is an error */
    COPPICE_EITHER_TRIANGLE = 3 /* (i, j) and (j, i) are one entry, and are summed */
} coppice_storage;

/* One rank's entries of a sparse matrix, in any order. Repeated entries are summed, within a
 * rank and across ranks.
 *
 *             row_index            column_index
 *   triplets  a row per entry      a column per entry
 *   CSR       offsets of the rows  a column per entry
 *   CSC       a row per entry      offsets of the columns
 *
 * Offsets start at index_base and have one element more than the rows (columns) they cover. */
typedef struct coppice_sparse {
    size_t size;
    coppice_format format;
    coppice_storage storage;
    int64_t rows; /* of the whole matrix */
    int64_t columns;
    int64_t entries; /* in these arrays */
    int64_t first;   /* CSR, CSC: the first row (column) that the offsets cover, from 0 */
    int64_t count;   /* and how many they cover; 0 means all from `first` on */
    const void *row_index;
    const void *column_index;
    const double *values; /* NULL gives a pattern whose values are set later */
    int index_bits;       /* 32 or 64; 0 means 32 */
    int index_base;       /* 0 or 1. Messages and results number rows the same way */
    coppice_memory memory;
    coppice_access access;
    void *stream; /* device arrays are read after the work queued on this cudaStream_t */
    coppice_scalar scalar;
    int is_hermitian; /* the mirror images that the storage stands for are conjugated */
} coppice_sparse;

/* Consecutive rows of a dense array that is stored by columns. */
typedef struct coppice_dense {
    size_t size;
    int64_t first_row; /* from 0 */
    int64_t rows;
    int64_t columns; /* 0 means 1 */
    int64_t stride;  /* elements from one column to the next; 0 means `rows` */
    double *values;
    coppice_memory memory;
    coppice_access access;
    void *stream; /* device arrays are used after the work queued on this cudaStream_t */
    coppice_scalar scalar;
} coppice_dense;

/* Where a call puts consecutive elements of a result of integers. Each rank names any range. */
typedef struct coppice_integers {
    size_t size;
    int64_t first; /* from 0 */
    int64_t count;
    void *values;
    int bits; /* 32 or 64; 0 means 32 */
    coppice_memory memory;
    void *stream; /* a device array is written after the work queued on this cudaStream_t */
} coppice_integers;

/* Free a description that the library made, with its arrays. NULL is allowed. */
COPPICE_API void coppice_sparse_free(coppice_sparse *sparse);
COPPICE_API void coppice_dense_free(coppice_dense *dense);

#endif
