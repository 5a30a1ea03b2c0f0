/* Dense vectors of one or more columns, spread by rows over the ranks and GPUs of a context. */
#ifndef COPPICE_VECTOR_H
#define COPPICE_VECTOR_H

#include <coppice/arrays.h>
#include <coppice/context.h>

typedef struct coppice_vector coppice_vector;

/* Collective; only submits between coppice_begin and coppice_end. The vector starts as zeros. */
COPPICE_API coppice_status coppice_vector_create(coppice_context *context, int64_t rows,
                                                 int64_t columns, coppice_vector **vector);
COPPICE_API coppice_status coppice_vector_create_complex(coppice_context *context, int64_t rows,
                                                         int64_t columns, coppice_vector **vector);

/* Collective; waits. NULL is allowed. */
COPPICE_API void coppice_vector_free(coppice_vector *vector);

COPPICE_API int64_t coppice_vector_rows(const coppice_vector *vector);
COPPICE_API int64_t coppice_vector_columns(const coppice_vector *vector);

/* The arrays and the matrices that it is used with have the same. */
COPPICE_API coppice_scalar coppice_vector_scalar(const coppice_vector *vector);

/* Collective; these only submit between coppice_begin and coppice_end. Each rank names any range
 * of rows, with all their columns, or passes NULL. Rows that no rank sets keep their values; of
 * ranks that set the same row, the highest wins. */
COPPICE_API coppice_status coppice_vector_set(coppice_vector *vector, const coppice_dense *rows);
COPPICE_API coppice_status coppice_vector_get(coppice_vector *vector, const coppice_dense *rows);

/* Collective; only submits between coppice_begin and coppice_end. Imaginary parts become zero. */
COPPICE_API coppice_status coppice_vector_fill(coppice_vector *vector, double value);

#endif
