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

static PetscErrorCode remember_ordering(Mat f, uint64_t pattern)
{
    PetscFunctionBegin;
    factor *self = f->data;
    known_ordering *latest = &self->held.group->latest;
    coppice_solver_info info = {.size = sizeof info};
    CALL_COPPICE(PETSC_COMM_SELF, coppice_solver_get_info(self->held.solver, &info));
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

static PetscErrorCode analyse(Mat f, const local_rows *rows)
{
    PetscFunctionBegin;
    factor *self = f->data;
    const known_ordering *latest = &self->held.group->latest;
    self->reused_ordering = latest->permutation != NULL && latest->pattern == rows->pattern &&
                            latest->rows == rows->entries.rows && latest->asked == self->ordering;
    PetscCall(holds_everywhere(f, &self->reused_ordering));
    coppice_solver_options options = {
        .size = sizeof options,
        .ordering = self->reused_ordering ? COPPICE_ORDERING_GIVEN : self->ordering,
        .permutation = self->reused_ordering ? latest->permutation : NULL,
        .permutation_bits = 64,
        .max_refinements = self->max_refinements > 0 ? (int)self->max_refinements : COPPICE_NONE,
        .allows_singular = self->allows_singular,
        .method = self->method,
        .is_quasi_definite = self->is_quasi_definite,
        .projects = self->projects != DOES_NOT_PROJECT};
    self->pivots.size = 0;
    coppice_solver_free(self->held.solver);
    coppice_status status = coppice_solver_analyse(self->held.matrix, &options, &self->held.solver);
    /* Values help to pair rows, but only the numeric phase may refuse them. */
    if (status == COPPICE_NOT_FINITE || status == COPPICE_NOT_SYMMETRIC) {
        PetscCall(take_pattern(f, rows));
        status = coppice_solver_analyse(self->held.matrix, &options, &self->held.solver);
    }
    CALL_COPPICE(PetscObjectComm((PetscObject)f), status);
    if (!self->reused_ordering) {
        PetscCall(remember_ordering(f, rows->pattern));
    }
    self->ordering_used = latest->used;
    self->analyses++;
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode factor_symbolically(Mat f, Mat a, IS unused_order, const MatFactorInfo *settings)
{
    (void)unused_order;
    PetscFunctionBegin;
    factor *self = f->data;
    local_rows rows;
    PetscCall(read_options(f));
    PetscCall(choose_projection(f, a, settings, &self->projects));
    PetscCall(join_group(PetscObjectComm((PetscObject)f), &self->held));
    PetscCall(get_rows(a, self->may_be_upper, &rows));
    PetscCall(take_values(f, a, &rows));
    PetscCall(analyse(f, &rows));
    PetscCall(restore_rows(&rows));
    PetscCall(MatFactorClearError(f));
    f->assembled = PETSC_TRUE;
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode factor_values(Mat f, Mat a, projection projects, coppice_status *status)
{
    PetscFunctionBegin;
    factor *self = f->data;
    holdings *held = &self->held;
    bool suits = (projects == DOES_NOT_PROJECT) == (self->projects == DOES_NOT_PROJECT);
    local_rows rows;
    self->projects = projects;
    self->pivots.size = 0;
    self->factorisations++;
    PetscCall(get_rows(a, self->may_be_upper, &rows));
    PetscCall(take_values(f, a, &rows));
    *status = suits ? coppice_solver_factor(held->solver, held->matrix) : COPPICE_PATTERN_CHANGED;
    if (*status == COPPICE_PATTERN_CHANGED) {
        PetscCall(analyse(f, &rows));
        PetscCall(take_values(f, a, &rows));
        *status = coppice_solver_factor(held->solver, held->matrix);
    }
    /* A state can miss a change, so it is trusted only from an analysis to its first factor. */
    self->source = 0;
    PetscCall(restore_rows(&rows));
    PetscCheck(*status != COPPICE_NOT_SYMMETRIC, PetscObjectComm((PetscObject)f),
               PETSC_ERR_ARG_WRONG,
               "Coppice: %s. Fix values with MatZeroRowsColumns, which keeps the symmetry, or use "
               "-pc_type lu",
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

/* PETSc's own Cholesky calls a NaN a zero pivot too, and tries again only after that failure. */
static PetscErrorCode report_bad_pivot(Mat f, Mat a, int64_t row, const char *cause)
{
    PetscFunctionBegin;
    factor *self = f->data;
    PetscCall(PetscStrncpy(self->failure, cause, sizeof self->failure));
    f->factorerrortype = MAT_FACTOR_NUMERIC_ZEROPIVOT;
    f->factorerror_zeropivot_row = (PetscInt)row;
    f->factorerror_zeropivot_value = 0;
    PetscCheck(!a->erroriffailure, PetscObjectComm((PetscObject)f), PETSC_ERR_MAT_CH_ZRPVT,
               "Coppice: %s", cause);
    PetscCall(PetscInfo(f, "Coppice: %s\n", cause));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* The pivots of a singular matrix are no failure: its solves judge b. */
static PetscErrorCode inspect_pivots(Mat f, Mat a, PetscReal least_ratio)
{
    PetscFunctionBegin;
    factor *self = f->data;
    self->pivots.size = sizeof self->pivots;
    CALL_COPPICE(PetscObjectComm((PetscObject)f),
                 coppice_solver_get_pivots(self->held.solver, &self->pivots));
    if (f->rmap->N == 0 || self->allows_singular || self->projects == PROJECTS ||
        self->pivots.min_ratio > least_ratio) {
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    PetscInt zero = 0;
    PetscCall(get_inertia(f, NULL, &zero, NULL));
    if (zero == 0) {
        char cause[sizeof self->failure];
        PetscCall(PetscSNPrintf(cause, sizeof cause,
                                "the pivot of row %lld is %g times its diagonal entry, which is "
                                "within -pc_factor_zeropivot",
                                (long long)self->pivots.min_column, self->pivots.min_ratio));
        PetscCall(report_bad_pivot(f, a, self->pivots.min_column, cause));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode factor_numerically(Mat f, Mat a, const MatFactorInfo *settings)
{
    PetscFunctionBegin;
    factor *self = f->data;
    MPI_Comm communicator = PetscObjectComm((PetscObject)f);
    PetscCheck(self->held.solver != NULL, communicator, PETSC_ERR_ORDER,
               "Call MatCholeskyFactorSymbolic first");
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
    coppice_solver_info info = {.size = sizeof info};
    CALL_COPPICE(communicator, coppice_solver_get_info(self->held.solver, &info));
    if (status == COPPICE_NOT_POSITIVE_DEFINITE || status == COPPICE_NOT_FINITE ||
        status == COPPICE_NO_CONVERGENCE) {
        PetscCall(report_bad_pivot(f, a, info.failed_column, coppice_last_message()));
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    CALL_COPPICE(communicator, status);
    PetscCall(PetscLogFlops(info.factor_flops / coppice_context_ranks(self->held.group->context)));
    /* LDL^T corrects its small pivots, so they say nothing of the matrix. */
    if (info.method == COPPICE_METHOD_CHOLESKY) {
        PetscCall(inspect_pivots(f, a, settings->zeropivot));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}
