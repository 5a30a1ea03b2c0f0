/* Sparse matrices, spread by rows over the ranks and GPUs of a context. */
#ifndef COPPICE_MATRIX_H
#define COPPICE_MATRIX_H

#include <coppice/arrays.h>
#include <coppice/context.h>
#include <coppice/vector.h>

typedef struct coppice_matrix coppice_matrix;

/* Collective; waits. The matrix is the sum of every rank's entries. A rank that has none may pass
 * NULL; the others agree on the shape, the storage and the index base. Rows and columns number
 * under 2^31. The arrays are not needed afterwards. */
COPPICE_API coppice_status coppice_matrix_create(coppice_context *context,
                                                 const coppice_sparse *entries,
                                                 coppice_matrix **matrix);

/* Collective; only submits between coppice_begin and coppice_end. Replace the values with
 * `values->values`, given in the order of the entries that this rank passed to
 * coppice_matrix_create. Reads only `entries`, `values`, `memory`, `access` and `stream`. */
COPPICE_API coppice_status coppice_matrix_set_values(coppice_matrix *matrix,
                                                     const coppice_sparse *values);

/* Collective; waits. NULL is allowed. */
COPPICE_API void coppice_matrix_free(coppice_matrix *matrix);

COPPICE_API int64_t coppice_matrix_rows(const coppice_matrix *matrix);
COPPICE_API int64_t coppice_matrix_columns(const coppice_matrix *matrix);

/* Distinct entries of the whole matrix, mirror images and explicit zeros included. */
COPPICE_API int64_t coppice_matrix_entries(const coppice_matrix *matrix);

/* Collective; only submits between coppice_begin and coppice_end.
 * y = alpha A x + beta y, for distinct x and y. With beta = 0, y is not read. */
COPPICE_API coppice_status coppice_multiply(double alpha, coppice_matrix *a, coppice_vector *x,
                                            double beta, coppice_vector *y);

#endif
