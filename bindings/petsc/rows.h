/* This rank's rows of a PETSc matrix, as CSR for the library. */
#ifndef COPPICE_PETSC_ROWS_H
#define COPPICE_PETSC_ROWS_H

#include "bindings/petsc/status.h"

#include <petscmat.h>

typedef struct local_rows {
    coppice_sparse entries;
    uint64_t pattern; /* a hash; MatGetNonzeroState misses changes to some types of matrix */
    Mat lender;       /* whose own arrays these are; NULL for a copy */
    const PetscInt *offsets;
    const PetscInt *columns;
    const PetscScalar *values;
} local_rows;

/* Collective. An SBAIJ matrix gives its upper triangle. With `may_be_upper`, so does one that has
 * nothing under its diagonal. The mirror images are conjugated under MAT_HERMITIAN, as in MatMult.
 */
PetscErrorCode get_rows(Mat a, PetscBool may_be_upper, local_rows *rows);
PetscErrorCode restore_rows(local_rows *rows);

/* Collective over the matrix's ranks. */
PetscErrorCode holds_everywhere(Mat on, PetscBool *claim);

#endif
