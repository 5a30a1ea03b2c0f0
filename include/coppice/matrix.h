/* Sparse matrices, spread by rows over the ranks and GPUs of a context. */
#ifndef COPPICE_MATRIX_H
#define COPPICE_MATRIX_H

#include <coppice/arrays.h>
#include <coppice/context.h>
#include <coppice/vector.h>

typedef struct coppice_matrix coppice_matrix;

/* Collective; waits. The matrix is the sum of every rank's entries. A rank that has none may pass
 * NULL; the others agree on the shape, the storage, the index base and the type of the values. Rows
 * and columns number at most 2^31 - 2, or half that for complex values. The arrays are not needed
 * afterwards.
 *
 * Quickest by far is general CSR with ascending columns in each row, from the rank that will hold
 * those rows: tasks convert it where it lies. Anything else is first sorted on the host. */
COPPICE_API coppice_status coppice_matrix_create(coppice_context *context,
                                                 const coppice_sparse *entries,
                                                 coppice_matrix **matrix);

/* How a GPU multiplies. Either kernel is right for any matrix. */
typedef enum coppice_kernel {
    COPPICE_KERNEL_AUTO = 0,
    COPPICE_KERNEL_REGULAR = 1,  /* lanes walk along rows: for short rows of similar lengths */
    COPPICE_KERNEL_IRREGULAR = 2 /* lanes take entries as they come */
} coppice_kernel;

/* They hold for the calling rank's rows. By default both follow from the lengths of those. */
typedef struct coppice_matrix_options {
    size_t size;
    coppice_kernel kernel;
    int strip_height; /* 1, 2, 4, 8, 16 or 32; less is used where the columns need the bits */
} coppice_matrix_options;

/* The same with options, which may be NULL. */
COPPICE_API coppice_status coppice_matrix_create_with(coppice_context *context,
                                                      const coppice_sparse *entries,
                                                      const coppice_matrix_options *options,
                                                      coppice_matrix **matrix);

/* Collective; only submits between coppice_begin and coppice_end. Replace the values with
 * `values->values`, given in the order of the entries that this rank passed to
 * coppice_matrix_create. Reads only `entries`, `values`, `memory`, `access`, `stream` and `scalar`,
 * which is the matrix's. */
COPPICE_API coppice_status coppice_matrix_set_values(coppice_matrix *matrix,
                                                     const coppice_sparse *values);

/* Collective; waits. NULL is allowed. */
COPPICE_API void coppice_matrix_free(coppice_matrix *matrix);

COPPICE_API int64_t coppice_matrix_rows(const coppice_matrix *matrix);
COPPICE_API int64_t coppice_matrix_columns(const coppice_matrix *matrix);
COPPICE_API coppice_scalar coppice_matrix_scalar(const coppice_matrix *matrix);

/* Distinct entries of the whole matrix, mirror images and explicit zeros included. */
COPPICE_API int64_t coppice_matrix_entries(const coppice_matrix *matrix);

/* What the calling rank holds of a matrix. */
typedef struct coppice_matrix_info {
    size_t size;
    int64_t first_row; /* from 0; the same for all matrices and vectors with as many rows */
    int64_t rows;
    int64_t entries;
    int64_t bytes;         /* in the memory where its tasks run */
    coppice_kernel kernel; /* these two are those of its largest block of rows; 0 without rows */
    int strip_height;
} coppice_matrix_info;

COPPICE_API coppice_status coppice_matrix_get_info(const coppice_matrix *matrix,
                                                   coppice_matrix_info *info);

/* Room for a rank's rows, with the sizes of coppice_matrix_info. NULL skips an array. */
typedef struct coppice_csr {
    size_t size;
    void *offsets; /* one more than the rows, from index_base; untouched if there are no rows */
    void *columns; /* ascending in each row */
    double *values;
    int index_bits; /* 32 or 64; 0 means 32 */
    int index_base; /* 0 or 1 */
    coppice_memory memory;
    void *stream; /* device arrays are written after the work queued on this cudaStream_t */
    coppice_scalar scalar; /* of `values`: the matrix's */
} coppice_csr;

/* Collective; waits. Each rank gets the rows that it holds, or passes NULL. */
COPPICE_API coppice_status coppice_matrix_get_csr(coppice_matrix *matrix, const coppice_csr *rows);

/* Collective; only submits between coppice_begin and coppice_end.
 * y = alpha A x + beta y, for distinct x and y. With beta = 0, y is not read. */
COPPICE_API coppice_status coppice_multiply(double alpha, coppice_matrix *a, coppice_vector *x,
                                            double beta, coppice_vector *y);

#endif
