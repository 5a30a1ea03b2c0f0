/* The Mat that MatGetFactor gives, and its operations. */
#ifndef COPPICE_PETSC_FACTOR_H
#define COPPICE_PETSC_FACTOR_H

#include "bindings/petsc/contexts.h"

#include <petsc/private/matimpl.h>

#define SOLVER_NAME "coppice"

/* Whether a singular system is solved for the part of b in its range. */
typedef enum projection {
    DOES_NOT_PROJECT,
    PROJECTS_IF_DECLARED, /* unless the matrix has more null vectors than its MatNullSpace */
    PROJECTS
} projection;

typedef struct factor {
    holdings held;

    /* From the options database. */
    coppice_method method;
    coppice_ordering ordering;
    PetscInt max_refinements;
    PetscBool may_be_upper;
    PetscBool allows_singular;
    PetscBool is_quasi_definite;
    PetscBool is_projection_set;
    PetscBool asks_to_project;

    uint64_t pattern;     /* of the rows that made the library's matrix */
    PetscObjectId source; /* the Mat that gave its values, and the state that it had then */
    PetscObjectState source_state;
    projection projects;
    PetscInt too_few_declared; /* the size of a MatNullSpace that was found to be incomplete */
    PetscReal shift;           /* that was added to the diagonal */
    coppice_ordering ordering_used;
    PetscBool reused_ordering;
    int analyses;
    int factorisations;
    coppice_pivots pivots; /* its size is 0 unless they were inspected */
    char failure[256];
} factor;

static inline PetscErrorCode zero_pivot_code(Mat f)
{
    return f->factortype == MAT_FACTOR_LU ? PETSC_ERR_MAT_LU_ZRPVT : PETSC_ERR_MAT_CH_ZRPVT;
}

/* By coppice_ordering; NULL for one that no option names. */
extern const char *const ORDERING_NAMES[];
extern const char *const METHOD_NAMES[];

PetscErrorCode read_options(Mat f);
PetscErrorCode count_declared_null_vectors(Mat a, PetscInt *count);
PetscErrorCode choose_projection(Mat f, Mat a, const MatFactorInfo *settings, projection *chosen);

PetscErrorCode factor_symbolically(Mat f, Mat a, IS unused_order, const MatFactorInfo *settings);
PetscErrorCode factor_numerically(Mat f, Mat a, const MatFactorInfo *settings);

/* Analyses again if the pattern or the projection is new. `status` is the library's; after
 * COPPICE_SINGULAR, which is of the pattern, there may be no solver. */
PetscErrorCode factor_values(Mat f, Mat a, projection projects, coppice_status *status);

/* After factor_values has left `status`: factors a shifted copy of `a` in its place. */
PetscErrorCode shift_if_needed(Mat f, Mat a, const MatFactorInfo *settings, coppice_status *status);

PetscErrorCode solve_vector(Mat f, Vec b, Vec x);
PetscErrorCode solve_vector_transposed(Mat f, Vec b, Vec x);
PetscErrorCode solve_columns(Mat f, Mat b, Mat x);
PetscErrorCode solve_columns_transposed(Mat f, Mat b, Mat x);

PetscErrorCode view_factor(Mat f, PetscViewer viewer);
PetscErrorCode read_inertia(Mat f, coppice_inertia *inertia);
PetscErrorCode get_inertia(Mat f, PetscInt *negative, PetscInt *zero, PetscInt *positive);
PetscErrorCode get_factor_info(Mat f, MatInfoType scope, MatInfo *info);

#endif
