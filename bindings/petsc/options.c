/* What the options database and the program ask of a factor. */
#include "bindings/petsc/factor.h"

const char *const ORDERING_NAMES[] = {
    [COPPICE_ORDERING_AUTO] = "auto",
    [COPPICE_ORDERING_METIS] = "metis",
    [COPPICE_ORDERING_AMD] = "amd",
    [COPPICE_ORDERING_NATURAL] = "natural",
    [COPPICE_ORDERING_DISSECTION] = "dissection",
};

const char *const METHOD_NAMES[] = {
    [COPPICE_METHOD_AUTO] = "auto",
    [COPPICE_METHOD_CHOLESKY] = "cholesky",
    [COPPICE_METHOD_LDLT] = "ldlt",
    [COPPICE_METHOD_LU] = "lu",
};

PetscErrorCode read_options(Mat f)
{
    PetscFunctionBegin;
    factor *self = f->data;
    static const coppice_ordering offered[] = {COPPICE_ORDERING_AUTO, COPPICE_ORDERING_DISSECTION,
                                               COPPICE_ORDERING_METIS, COPPICE_ORDERING_AMD,
                                               COPPICE_ORDERING_NATURAL};
    enum { OFFERED = sizeof offered / sizeof *offered };
    const char *names[OFFERED];
    for (int k = 0; k < OFFERED; k++) {
        names[k] = ORDERING_NAMES[offered[k]];
    }
    PetscInt chosen = 0;
    PetscInt method = COPPICE_METHOD_AUTO;
    self->max_refinements = 10;
    PetscOptionsBegin(PetscObjectComm((PetscObject)f), ((PetscObject)f)->prefix, "Coppice options",
                      "Mat");
    PetscCall(PetscOptionsEList("-mat_coppice_method", "Factorisation", NULL, METHOD_NAMES,
                                sizeof METHOD_NAMES / sizeof *METHOD_NAMES, METHOD_NAMES[method],
                                &method, NULL));
    PetscCall(PetscOptionsEList("-mat_coppice_ordering", "Fill-reducing ordering", NULL, names,
                                OFFERED, names[0], &chosen, NULL));
    PetscCall(PetscOptionsRangeInt("-mat_coppice_max_refinements",
                                   "Most steps of iterative refinement in a solve", NULL,
                                   self->max_refinements, &self->max_refinements, NULL, 0, 1000));
    PetscCall(PetscOptionsBool("-mat_coppice_upper",
                               "Mirror a matrix that has only its upper triangle", NULL,
                               self->may_be_upper, &self->may_be_upper, NULL));
    PetscCall(PetscOptionsBool("-mat_coppice_allow_singular",
                               "Accept solutions with no right digit, as inverse iteration does",
                               NULL, self->allows_singular, &self->allows_singular, NULL));
    PetscCall(PetscOptionsBool(
        "-mat_coppice_project", "Solve a singular system for the part of b in its range", NULL,
        self->asks_to_project, &self->asks_to_project, &self->is_projection_set));
    PetscCall(PetscOptionsBool("-mat_coppice_quasi_definite",
                               "The matrix is quasi-definite, and needs no pivoting", NULL,
                               self->is_quasi_definite, &self->is_quasi_definite, NULL));
    PetscOptionsEnd();
    self->method = (coppice_method)method;
    self->ordering = offered[chosen];
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode count_declared_null_vectors(Mat a, PetscInt *count)
{
    PetscFunctionBegin;
    MatNullSpace space = NULL;
    PetscBool has_constant = PETSC_FALSE;
    *count = 0;
    PetscCall(MatGetNullSpace(a, &space));
    if (space != NULL) {
        PetscCall(MatNullSpaceGetVecs(space, &has_constant, count, NULL));
    }
    *count += has_constant ? 1 : 0;
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Multigrid gives its coarse matrix no null space, and the shift that it sets is lost with the PC's
 * type. So only the prefix shows a coarse solver. */
PetscErrorCode choose_projection(Mat f, Mat a, const MatFactorInfo *settings, projection *chosen)
{
    PetscFunctionBegin;
    const factor *self = f->data;
    const char *prefix = ((PetscObject)f)->prefix;
    PetscBool projects = settings->shifttype != (PetscReal)MAT_SHIFT_NONE ||
                         (prefix != NULL && strstr(prefix, "mg_coarse_") != NULL);
    PetscInt declared = 0;
    PetscCall(count_declared_null_vectors(a, &declared));
    if (self->is_projection_set) {
        *chosen = self->asks_to_project ? PROJECTS : DOES_NOT_PROJECT;
    } else if (projects) {
        *chosen = PROJECTS;
    } else {
        *chosen = declared > self->too_few_declared ? PROJECTS_IF_DECLARED : DOES_NOT_PROJECT;
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}
