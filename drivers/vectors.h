/* The vectors of `solve` and `spmv`, from a file into a context and out again. All these calls are
 * collective, and arrays are rank 0's. Free what they make even after a failure: an array's
 * `values` with free().
 *
 * Vectors have the type of the matrix. For a real matrix, a complex vector from a file is split
 * into two real ones, and the result is joined again as it is written. */
#ifndef DRIVERS_VECTORS_H
#define DRIVERS_VECTORS_H

#include "drivers/command.h"

coppice_status make_vector(command *run, coppice_scalar scalar, int64_t rows, int64_t columns,
                           coppice_vector **vector);

/* From the run's second file, for a product or a solve with `a`. */
coppice_status read_vectors(command *run, const coppice_matrix *a, coppice_dense *array);

/* As the user counts them. Local. */
int64_t vector_count(const command *run, const coppice_vector *vector);

coppice_status distribute_array(command *run, const coppice_dense *array, coppice_vector **vector);
coppice_status fetch_vector(command *run, coppice_vector *vector, coppice_dense *array);

/* To the file of -o, if there is one. */
coppice_status write_output_array(command *run, const coppice_dense *array);

#endif
