/* The Mat that MatGetFactor gives, and its operations. */
#ifndef COPPICE_PETSC_FACTOR_H
#define COPPICE_PETSC_FACTOR_H

#include "bindings/petsc/contexts.h"

#include <petsc/private/matimpl.h>

#define SOLVER_NAME "coppice"

typedef struct factor {
    holdings held;

    /* From the options database. */
    coppice_ordering ordering;
    PetscInt max_refinements;
    PetscBool may_be_upper;
    PetscBool allows_singular;

    uint64_t pattern; /* of the rows that made the library's matrix */
    coppice_ordering ordering_used;
    PetscBool reused_ordering;
    int analyses;
    int factorisations;
    coppice_pivots pivots; /* its size is 0 unless there is a factor */
    char failure[256];
} factor;

/* By coppice_ordering; NULL for one that no option names. */
extern const char *const ORDERING_NAMES[];

PetscErrorCode factor_symbolically(Mat f, Mat a, IS unused_order, const MatFactorInfo *unused);
PetscErrorCode factor_numerically(Mat f, Mat a, const MatFactorInfo *settings);

PetscErrorCode solve_vector(Mat f, Vec b, Vec x);
PetscErrorCode solve_columns(Mat f, Mat b, Mat x);

PetscErrorCode view_factor(Mat f, PetscViewer viewer);
PetscErrorCode get_factor_info(Mat f, MatInfoType scope, MatInfo *info);

#endif
