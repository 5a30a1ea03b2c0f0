/* Files and generators. All but the trace and the task graph are serial and need no context.
 *
 * An input may be gzipped, and "-" is standard input. What is read or generated lies on the host
 * and numbers its rows from 1, as the files do. Messages name the file, the line and the cause.
 *
 * An output is gzipped if its name ends in ".gz", and "-" is standard output. A regular file
 * appears whole or not at all; after a failure an earlier file of that name is intact. */
#ifndef COPPICE_IO_H
#define COPPICE_IO_H

#include <coppice/arrays.h>
#include <coppice/context.h>
#include <coppice/table_io.h>

/* Read a matrix as 32-bit triplets: Matrix Market, Harwell-Boeing, Rutherford-Boeing, PETSc binary,
 * rows of i, j, value, or Abaqus's node and freedom pairs, told apart by content. A symmetric file
 * gives COPPICE_LOWER, any other COPPICE_GENERAL; a pattern gives ones. NaN and Inf are refused.
 * Free the result with coppice_sparse_free. */
COPPICE_API coppice_status coppice_read_matrix(const char *path, coppice_sparse **matrix);

/* Read a graph from a METIS or matrix file, drop its directions, weights, loops and repeats,
 * and give its Laplacian plus the identity as COPPICE_LOWER 32-bit triplets. */
COPPICE_API coppice_status coppice_read_laplacian(const char *path, coppice_sparse **matrix);

/* Read one or more vectors from a Matrix Market, Harwell-Boeing or PETSc binary file, or from plain
 * columns of numbers. Unless `rows` is 0 they must have that many rows, and a lone row of that
 * length counts as a column. Free the result with coppice_dense_free. */
COPPICE_API coppice_status coppice_read_dense(const char *path, int64_t rows,
                                              coppice_dense **dense);

/* The same two, with options for a file that is a table, and an account of what was read and what
 * was passed over. `options` and `info` may be NULL. */
COPPICE_API coppice_status coppice_read_matrix_with(const char *path,
                                                    const coppice_table_options *options,
                                                    coppice_sparse **matrix,
                                                    coppice_file_info *info);
COPPICE_API coppice_status coppice_read_dense_with(const char *path, int64_t rows,
                                                   const coppice_table_options *options,
                                                   coppice_dense **dense, coppice_file_info *info);

/* The calls above refuse complex values. These two give real or complex ones, as the file has them:
 * see `scalar` in the result. A Hermitian file gives COPPICE_LOWER with `is_hermitian`. */
COPPICE_API coppice_status coppice_read_any_matrix(const char *path,
                                                   const coppice_table_options *options,
                                                   coppice_sparse **matrix,
                                                   coppice_file_info *info);
COPPICE_API coppice_status coppice_read_any_dense(const char *path, int64_t rows,
                                                  const coppice_table_options *options,
                                                  coppice_dense **dense, coppice_file_info *info);

/* Whether `text` starts with the name of a matrix generator and a colon. */
COPPICE_API int coppice_is_matrix_spec(const char *text);

/* Generate a stencil of docs/formats.md, such as "poisson3d:N", as COPPICE_LOWER 32-bit triplets,
 * or a graph of coppice/graph.h as COPPICE_GENERAL ones, with a triplet for each arc. The rows (of
 * a graph, the arcs) are cut into `parts` consecutive shares, and only share `part` (from 0) is
 * made: pass 0 and 1 for the whole matrix, or each rank's number and the number of ranks. Only
 * "helmholtz3d:N" has complex values. */
COPPICE_API coppice_status coppice_generate_matrix(const char *spec, int part, int parts,
                                                   coppice_sparse **matrix);

/* The same with a seed other than 1. The stencils ignore it. */
COPPICE_API coppice_status coppice_generate_seeded_matrix(const char *spec, uint64_t seed, int part,
                                                          int parts, coppice_sparse **matrix);

/* As coppice_read_laplacian, for the whole of a generated graph. */
COPPICE_API coppice_status coppice_generate_laplacian(const char *spec, uint64_t seed,
                                                      coppice_sparse **matrix);

/* An ordering as plain text: the numbers 1..n, each once, in the order of elimination. The arrays
 * have n elements and number rows from `index_base`. */
COPPICE_API coppice_status coppice_read_permutation(const char *path, int64_t n, int index_base,
                                                    int64_t *permutation);
COPPICE_API coppice_status coppice_write_permutation(const char *path, int64_t n, int index_base,
                                                     const int64_t *permutation);

/* Write real or complex host arrays as Matrix Market, with enough digits to read back the same
 * bits. */
COPPICE_API coppice_status coppice_write_matrix(const char *path, const coppice_sparse *matrix);
COPPICE_API coppice_status coppice_write_dense(const char *path, const coppice_dense *dense);

/* Write any text in the same way. */
COPPICE_API coppice_status coppice_write_text(const char *path, const char *text);

/* Find out, before long work, whether `path` can be written. Changes no file. */
COPPICE_API coppice_status coppice_check_writable(const char *path);

/* For the signal handler of a program that is about to end: remove the temporary files of the
 * writes in progress, which then fail. Only file systems without O_TMPFILE, such as NFS, have any.
 */
COPPICE_API void coppice_discard_outputs(void);

/* Collective; waits. Rank 0 writes the tasks of all ranks in the Trace Event JSON that Perfetto
 * reads. The context was made with the `trace` option. */
COPPICE_API coppice_status coppice_write_trace(coppice_context *context, const char *path);

/* The same for the graph of those tasks, in Graphviz's DOT. It leaves out the dependencies that
 * others imply. Over 5,000 tasks and transfers are refused. */
COPPICE_API coppice_status coppice_write_dag(coppice_context *context, const char *path);

#endif
