/* The matrix that the command line names, into a context. */
#ifndef DRIVERS_OPERANDS_H
#define DRIVERS_OPERANDS_H

#include "drivers/command.h"

/* NULL is allowed. */
bool is_standard_input(const char *path);

/* What messages call an input. */
const char *input_name(const char *path);

/* Put the first operand's name before the library's message, which cannot know it. */
coppice_status about_matrix(command *run, coppice_status status);

/* For the `shared_options` of a subcommand that calls read_matrix_operand. */
extern const option_spec matrix_options[];

/* For the paragraph of its --help. */
#define MATRIX_OPERAND_HELP                                                                        \
    "MATRIX is a Matrix Market, Harwell-Boeing, Rutherford-Boeing, Abaqus or binary PETSc file,\n" \
    "or rows of i, j and value, plain or gzipped; - for standard input; or one of\n"
#define MATRIX_SPECS                                                                               \
    "poisson2d:N, poisson3d:N, solid3d:N, shifted3d:N, kkt3d:N, stokes3d:N, convection3d:N, "      \
    "helmholtz3d:N"
#define TWO_TABLES_HELP "The options for a table describe the file that they follow."

typedef enum matrix_reading {
    READ_MATRIX,
    READ_SYSTEM,     /* a graph file is refused with a hint at --laplacian */
    READ_TWO_SIDED,  /* the same, and a lone triangle is refused too */
    READ_UNDIRECTED, /* a graph spec, with the reverse of each arc */
    READ_LAPLACIAN
} matrix_reading;

/* Collective. Read or generate the first operand. A rank gets a share of it, or NULL; under
 * --check, rank 0 gets all. Free it even after a failure. */
coppice_status read_matrix_operand(command *run, matrix_reading reading, coppice_sparse **entries);

/* Collective. Frees the entries, unless --check will need them. */
coppice_status distribute_matrix(command *run, const coppice_matrix_options *layout,
                                 coppice_sparse **entries, coppice_matrix **matrix);

#endif
