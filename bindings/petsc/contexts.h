/* A context for each group of ranks. It lasts until PetscFinalize, since PETSc makes a new factor
 * for each pattern and starting StarPU is slow. */
#ifndef COPPICE_PETSC_CONTEXTS_H
#define COPPICE_PETSC_CONTEXTS_H

#include "bindings/petsc/status.h"

/* PETSc takes any other Mat for another pattern, and destroys the factor. Its ordering is most of
 * the analysis, and small, so the latest one is kept. */
typedef struct known_ordering {
    uint64_t pattern; /* a hash of this rank's rows */
    int64_t rows;
    coppice_ordering asked;
    coppice_ordering used;
    int64_t *permutation;
} known_ordering;

/* What one factor has in the library. */
typedef struct holdings {
    struct holdings *next;
    struct group *group; /* NULL while it has nothing */
    coppice_matrix *matrix;
    coppice_solver *solver;
    coppice_vector *b;
    coppice_vector *x;
} holdings;

typedef struct group {
    struct group *next;
    MPI_Comm communicator;
    coppice_context *context;
    holdings *users;
    known_ordering latest;
} group;

/* Collective, as is the next. Does nothing if it has joined. */
PetscErrorCode join_group(MPI_Comm communicator, holdings *user);

/* Frees what it holds. PetscFinalize does so for factors that the program never destroyed. */
void leave_group(holdings *user);

#endif
