/* The symbolic and the numeric factorisation. */
#include "bindings/petsc/factor.h"

#include "bindings/petsc/rows.h"

/* Makes the library's matrix anew, without values. */
static PetscErrorCode take_pattern(Mat f, const local_rows *rows)
{
    PetscFunctionBegin;
    factor *self = f->data;
    coppice_sparse pattern = rows->entries;
    pattern.values = NULL;
    self->pattern = 0;
    self->source = 0;
    coppice_matrix_free(self->held.matrix);
    CALL_COPPICE(PetscObjectComm((PetscObject)f),
                 coppice_matrix_create(self->held.group->context, &pattern, &self->held.matrix));
    self->pattern = rows->pattern;
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Not LU's, which suits only the rows that its values were matched to. */
static PetscErrorCode remember_ordering(Mat f, uint64_t pattern)
{
    PetscFunctionBegin;
    factor *self = f->data;
    known_ordering *latest = &self->held.group->latest;
    coppice_solver_info info = {.size = sizeof info};
    CALL_COPPICE(PETSC_COMM_SELF, coppice_solver_get_info(self->held.solver, &info));
    self->ordering_used = info.ordering;
    if (info.method == COPPICE_METHOD_LU) {
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    PetscCall(PetscFree(latest->permutation));
    *latest = (known_ordering){pattern, info.n, self->ordering, info.ordering, NULL};
    PetscCall(PetscMalloc1(info.n, &latest->permutation));
    CALL_COPPICE(PETSC_COMM_SELF,
                 coppice_solver_get_permutation(self->held.solver, latest->permutation));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Setting the same values again would hide from the library that its plan was made for them. */
static PetscErrorCode take_values(Mat f, Mat a, const local_rows *rows)
{
    PetscFunctionBegin;
    factor *self = f->data;
    PetscObjectId source = 0;
    PetscObjectState state = 0;
    PetscCall(PetscObjectGetId((PetscObject)a, &source));
    PetscCall(PetscObjectStateGet((PetscObject)a, &state));
    PetscBool has_pattern = self->held.matrix != NULL && rows->pattern == self->pattern;
    PetscBool has_values = has_pattern && source == self->source && state == self->source_state;
    PetscCall(holds_everywhere(f, &has_pattern));
    PetscCall(holds_everywhere(f, &has_values));
    if (!has_pattern) {
        PetscCall(take_pattern(f, rows));
    }
    if (!has_values) {
        CALL_COPPICE(PetscObjectComm((PetscObject)f),
                     coppice_matrix_set_values(self->held.matrix, &rows->entries));
    }
    self->source = source;
    self->source_state = state;
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* After the automatic method has refused a matrix as half of a symmetric one. */
static bool turns_to_lu(Mat f)
{
    factor *self = f->data;
    bool turns = f->factortype == MAT_FACTOR_LU && self->method == COPPICE_METHOD_AUTO;
    self->method = turns ? COPPICE_METHOD_LU : self->method;
    return turns;
}

/* Whether the automatic method has taken LU for PETSc's Cholesky, in a call that gave `status`. */
static bool has_unwanted_lu(Mat f, coppice_status status)
{
    const factor *self = f->data;
    coppice_solver_info info = {.size = sizeof info};
    if (self->held.solver != NULL) {
        (void)coppice_solver_get_info(self->held.solver, &info);
    }
    return f->factortype != MAT_FACTOR_LU && self->method == COPPICE_METHOD_AUTO &&
           (info.method == COPPICE_METHOD_LU || status == COPPICE_SINGULAR);
}

static coppice_status replace_solver(Mat f)
{
    factor *self = f->data;
    coppice_solver_options options = {
        .size = sizeof options,
        .ordering = self->reused_ordering ? COPPICE_ORDERING_GIVEN : self->ordering,
        .permutation = self->reused_ordering ? self->held.group->latest.permutation : NULL,
        .permutation_bits = 64,
        .max_refinements = self->max_refinements > 0 ? (int)self->max_refinements : COPPICE_NONE,
        .allows_singular = self->allows_singular,
        .method = self->method,
        .precision = COPPICE_PRECISION_DOUBLE, /* PETSc asks for the pivots */
        .is_quasi_definite = self->is_quasi_definite,
        .projects = self->projects != DOES_NOT_PROJECT};
    self->pivots.size = 0;
    coppice_solver_free(self->held.solver);
    coppice_status status = coppice_solver_analyse(self->held.matrix, &options, &self->held.solver);
    if (!has_unwanted_lu(f, status)) {
        return status;
    }
    /* Its refusal names an entry that differs from its mirror image. */
    options.method = COPPICE_METHOD_LDLT;
    coppice_solver_free(self->held.solver);
    return coppice_solver_analyse(self->held.matrix, &options, &self->held.solver);
}

/* Two values of `status` leave no solver: COPPICE_SINGULAR, for a pattern that no values can make
 * regular, and COPPICE_NOT_SYMMETRIC. Any other failure is raised. */
static PetscErrorCode analyse(Mat f, const local_rows *rows, coppice_status *status)
{
    PetscFunctionBegin;
    factor *self = f->data;
    const known_ordering *latest = &self->held.group->latest;
    self->reused_ordering = latest->permutation != NULL && latest->pattern == rows->pattern &&
                            latest->rows == rows->entries.rows && latest->asked == self->ordering;
    PetscCall(holds_everywhere(f, &self->reused_ordering));
    *status = replace_solver(f);
    if (*status == COPPICE_NOT_SYMMETRIC && turns_to_lu(f)) {
        *status = replace_solver(f);
    }
    /* Values help to pair rows, but only the numeric phase may refuse them. */
    if (*status == COPPICE_NOT_FINITE) {
        PetscCall(take_pattern(f, rows));
        *status = replace_solver(f);
    }
    if (*status == COPPICE_SINGULAR || *status == COPPICE_NOT_SYMMETRIC) {
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    CALL_COPPICE(PetscObjectComm((PetscObject)f), *status);
    self->ordering_used = latest->used;
    if (!self->reused_ordering) {
        PetscCall(remember_ordering(f, rows->pattern));
    }
    self->analyses++;
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode report_failure(Mat f, Mat a, MatFactorError type, int64_t row,
                                     const char *cause)
{
    PetscFunctionBegin;
    factor *self = f->data;
    PetscCall(PetscStrncpy(self->failure, cause, sizeof self->failure));
    f->factorerrortype = type;
    f->factorerror_zeropivot_row = (PetscInt)row;
    f->factorerror_zeropivot_value = 0;
    PetscCheck(!a->erroriffailure, PetscObjectComm((PetscObject)f), zero_pivot_code(f),
               "Coppice: %s", self->failure);
    PetscCall(PetscInfo(f, "Coppice: %s\n", self->failure));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode factor_symbolically(Mat f, Mat a, IS unused_order, const MatFactorInfo *settings)
{
    (void)unused_order;
    PetscFunctionBegin;
    factor *self = f->data;
    local_rows rows;
    coppice_status status = COPPICE_OK;
    PetscCall(read_options(f));
    PetscCall(choose_projection(f, a, settings, &self->projects));
    PetscCall(join_group(PetscObjectComm((PetscObject)f), &self->held));
    PetscCall(get_rows(a, self->may_be_upper, &rows));
    PetscCall(take_values(f, a, &rows));
    PetscCall(analyse(f, &rows, &status));
    PetscCall(restore_rows(&rows));
    PetscCall(MatFactorClearError(f));
    f->assembled = PETSC_TRUE;
    /* A shift may yet fill the diagonal. */
    if (status == COPPICE_SINGULAR && settings->shifttype == (PetscReal)MAT_SHIFT_NONE) {
        PetscCall(report_failure(f, a, MAT_FACTOR_STRUCT_ZEROPIVOT, -1, coppice_last_message()));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode factor_values(Mat f, Mat a, projection projects, coppice_status *status)
{
    PetscFunctionBegin;
    factor *self = f->data;
    holdings *held = &self->held;
    bool suits = held->solver != NULL &&
                 (projects == DOES_NOT_PROJECT) == (self->projects == DOES_NOT_PROJECT);
    local_rows rows;
    self->projects = projects;
    self->pivots.size = 0;
    self->factorisations++;
    PetscCall(get_rows(a, self->may_be_upper, &rows));
    PetscCall(take_values(f, a, &rows));
    *status = suits ? coppice_solver_factor(held->solver, held->matrix) : COPPICE_PATTERN_CHANGED;
    /* Values that only undo fixed rows lead to LU too, so the analysis decides. */
    if (*status == COPPICE_PATTERN_CHANGED || has_unwanted_lu(f, *status) ||
        (*status == COPPICE_NOT_SYMMETRIC && turns_to_lu(f))) {
        PetscCall(analyse(f, &rows, status));
        if (*status == COPPICE_OK) {
            PetscCall(take_values(f, a, &rows));
            *status = coppice_solver_factor(held->solver, held->matrix);
        }
    }
    /* A state can miss a change, so it is trusted only from an analysis to its first factor. */
    self->source = 0;
    PetscCall(restore_rows(&rows));
    PetscCheck(*status != COPPICE_NOT_SYMMETRIC, PetscObjectComm((PetscObject)f),
               PETSC_ERR_ARG_WRONG,
               "Coppice: %s\n  -pc_type lu takes any matrix, unless -mat_coppice_method is set. "
               "For the upper half of a symmetric one, use -mat_coppice_upper",
               coppice_last_message());
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* To drop a part of b along a null vector that the program does not know would hide its mistake. */
static PetscErrorCode project_only_if_declared(Mat f, Mat a, coppice_status *status)
{
    PetscFunctionBegin;
    factor *self = f->data;
    PetscInt declared = 0;
    PetscInt zero = 0;
    PetscCall(count_declared_null_vectors(a, &declared));
    PetscCall(get_inertia(f, NULL, &zero, NULL));
    if (zero > declared) {
        self->too_few_declared = declared;
        PetscCall(factor_values(f, a, DOES_NOT_PROJECT, status));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* PETSc's own factors call a NaN a zero pivot too, and try again only after that failure. */
static PetscErrorCode report_bad_pivot(Mat f, Mat a, int64_t row, const char *cause)
{
    return report_failure(f, a, MAT_FACTOR_NUMERIC_ZEROPIVOT, row, cause);
}

/* For Cholesky, null pivots are no failure: its solves judge b. For LU they are, so that a SNES or
 * a TS learns of a singular Jacobian as a reason, and can go on. */
static PetscErrorCode inspect_pivots(Mat f, Mat a, coppice_method method, PetscReal least_ratio)
{
    PetscFunctionBegin;
    factor *self = f->data;
    coppice_pivots *pivots = &self->pivots;
    pivots->size = sizeof *pivots;
    coppice_status status = coppice_solver_get_pivots(self->held.solver, pivots);
    /* The rank is then in doubt, but each solve still judges its own x. */
    if (status == COPPICE_NO_CONVERGENCE || status == COPPICE_LIMIT_EXCEEDED) {
        pivots->size = 0;
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    CALL_COPPICE(PetscObjectComm((PetscObject)f), status);
    /* The other methods correct their small pivots, so those say nothing of the matrix. */
    bool is_small = method == COPPICE_METHOD_CHOLESKY && pivots->min_ratio <= least_ratio;
    bool must_be_regular = f->factortype == MAT_FACTOR_LU && self->projects == DOES_NOT_PROJECT;
    if (f->rmap->N == 0 || self->allows_singular || self->projects == PROJECTS ||
        !(is_small || (must_be_regular && pivots->nearly_singular))) {
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    PetscInt zero = 0;
    char cause[sizeof self->failure];
    PetscCall(get_inertia(f, NULL, &zero, NULL));
    if (zero == 0 && is_small) {
        PetscCall(PetscSNPrintf(cause, sizeof cause,
                                "the pivot of row %lld is %g times its diagonal entry, which is "
                                "within -pc_factor_zeropivot",
                                (long long)pivots->min_column, pivots->min_ratio));
        PetscCall(report_bad_pivot(f, a, pivots->min_column, cause));
    } else if (zero > 0 && must_be_regular) {
        PetscCall(PetscSNPrintf(cause, sizeof cause,
                                "the matrix is singular: its null space has dimension %lld. If it "
                                "is meant to be, use MatSetNullSpace or -mat_coppice_project",
                                (long long)zero));
        PetscCall(report_bad_pivot(f, a, pivots->min_column, cause));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode factor_numerically(Mat f, Mat a, const MatFactorInfo *settings)
{
    PetscFunctionBegin;
    factor *self = f->data;
    MPI_Comm communicator = PetscObjectComm((PetscObject)f);
    PetscCheck(self->held.matrix != NULL, communicator, PETSC_ERR_ORDER,
               "Call MatCholeskyFactorSymbolic or MatLUFactorSymbolic first");
    PetscCall(MatFactorClearError(f));
    self->shift = 0;
    projection projects = DOES_NOT_PROJECT;
    coppice_status status = COPPICE_OK;
    PetscCall(choose_projection(f, a, settings, &projects));
    PetscCall(factor_values(f, a, projects, &status));
    if (settings->shifttype != (PetscReal)MAT_SHIFT_NONE) {
        PetscCall(shift_if_needed(f, a, settings, &status));
    } else if (projects == PROJECTS_IF_DECLARED && status == COPPICE_OK) {
        PetscCall(project_only_if_declared(f, a, &status));
    }
    if (status == COPPICE_SINGULAR) {
        PetscCall(report_failure(f, a, MAT_FACTOR_STRUCT_ZEROPIVOT, -1, coppice_last_message()));
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    coppice_solver_info info = {.size = sizeof info};
    CALL_COPPICE(communicator, coppice_solver_get_info(self->held.solver, &info));
    if (status == COPPICE_NOT_POSITIVE_DEFINITE || status == COPPICE_NOT_FINITE ||
        status == COPPICE_NO_CONVERGENCE) {
        PetscCall(report_bad_pivot(f, a, info.failed_column, coppice_last_message()));
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    CALL_COPPICE(communicator, status);
    PetscCall(PetscLogFlops(info.factor_flops / coppice_context_ranks(self->held.group->context)));
    if (info.method == COPPICE_METHOD_CHOLESKY ||
        (f->factortype == MAT_FACTOR_LU && info.perturbed_pivots > 0)) {
        PetscCall(inspect_pivots(f, a, info.method, settings->zeropivot));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}
