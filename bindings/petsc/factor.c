/* The symbolic and the numeric factorisation. */
#include "bindings/petsc/factor.h"

#include "bindings/petsc/rows.h"

const char *const ORDERING_NAMES[] = {
    [COPPICE_ORDERING_AUTO] = "auto",
    [COPPICE_ORDERING_METIS] = "metis",
    [COPPICE_ORDERING_AMD] = "amd",
    [COPPICE_ORDERING_NATURAL] = "natural",
    [COPPICE_ORDERING_DISSECTION] = "dissection",
};

static PetscErrorCode read_options(Mat f)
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
    self->max_refinements = 10;
    PetscOptionsBegin(PetscObjectComm((PetscObject)f), ((PetscObject)f)->prefix, "Coppice options",
                      "Mat");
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
    PetscOptionsEnd();
    self->ordering = offered[chosen];
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Makes the library's matrix anew, without values. */
static PetscErrorCode take_pattern(Mat f, const local_rows *rows)
{
    PetscFunctionBegin;
    factor *self = f->data;
    coppice_sparse pattern = rows->entries;
    pattern.values = NULL;
    self->pattern = 0;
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
    coppice_cholesky_info info = {.size = sizeof info};
    CALL_COPPICE(PETSC_COMM_SELF, coppice_cholesky_get_info(self->held.cholesky, &info));
    PetscCall(PetscFree(latest->permutation));
    *latest = (known_ordering){pattern, info.n, self->ordering, info.ordering, NULL};
    PetscCall(PetscMalloc1(info.n, &latest->permutation));
    CALL_COPPICE(PETSC_COMM_SELF,
                 coppice_cholesky_get_permutation(self->held.cholesky, latest->permutation));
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
    coppice_cholesky_options options = {
        .size = sizeof options,
        .ordering = self->reused_ordering ? COPPICE_ORDERING_GIVEN : self->ordering,
        .permutation = self->reused_ordering ? latest->permutation : NULL,
        .permutation_bits = 64,
        .max_refinements = self->max_refinements > 0 ? (int)self->max_refinements : COPPICE_NONE,
        .allows_singular = self->allows_singular};
    self->pivots.size = 0;
    coppice_cholesky_free(self->held.cholesky);
    CALL_COPPICE(PetscObjectComm((PetscObject)f),
                 coppice_cholesky_analyse(self->held.matrix, &options, &self->held.cholesky));
    if (!self->reused_ordering) {
        PetscCall(remember_ordering(f, rows->pattern));
    }
    self->ordering_used = latest->used;
    self->analyses++;
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode factor_symbolically(Mat f, Mat a, IS unused_order, const MatFactorInfo *unused)
{
    (void)unused_order;
    (void)unused;
    PetscFunctionBegin;
    factor *self = f->data;
    local_rows rows;
    PetscCall(read_options(f));
    PetscCall(join_group(PetscObjectComm((PetscObject)f), &self->held));
    PetscCall(get_rows(a, self->may_be_upper, &rows));
    PetscCall(take_pattern(f, &rows));
    PetscCall(analyse(f, &rows));
    PetscCall(restore_rows(&rows));
    PetscCall(MatFactorClearError(f));
    f->assembled = PETSC_TRUE;
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode take_values(Mat f, const local_rows *rows)
{
    PetscFunctionBegin;
    factor *self = f->data;
    PetscBool is_same = rows->pattern == self->pattern;
    PetscCall(holds_everywhere(f, &is_same));
    if (!is_same) {
        PetscCall(take_pattern(f, rows));
    }
    CALL_COPPICE(PetscObjectComm((PetscObject)f),
                 coppice_matrix_set_values(self->held.matrix, &rows->entries));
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

/* A singular matrix often factors, on pivots that are rounding errors. */
static PetscErrorCode inspect_pivots(Mat f, Mat a, PetscReal least_ratio)
{
    PetscFunctionBegin;
    factor *self = f->data;
    self->pivots.size = sizeof self->pivots;
    CALL_COPPICE(PetscObjectComm((PetscObject)f),
                 coppice_cholesky_get_pivots(self->held.cholesky, &self->pivots));
    if (f->rmap->N > 0 && !self->allows_singular && self->pivots.min_ratio <= least_ratio) {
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
    PetscCheck(self->held.cholesky != NULL, communicator, PETSC_ERR_ORDER,
               "Call MatCholeskyFactorSymbolic first");
    PetscCall(MatFactorClearError(f));
    self->pivots.size = 0;
    self->factorisations++;
    local_rows rows;
    PetscCall(get_rows(a, self->may_be_upper, &rows));
    PetscCall(take_values(f, &rows));
    coppice_status status = coppice_cholesky_factor(self->held.cholesky, self->held.matrix);
    if (status == COPPICE_PATTERN_CHANGED) {
        PetscCall(analyse(f, &rows));
        status = coppice_cholesky_factor(self->held.cholesky, self->held.matrix);
    }
    PetscCall(restore_rows(&rows));
    PetscCheck(status != COPPICE_NOT_SYMMETRIC, communicator, PETSC_ERR_ARG_WRONG,
               "Coppice: %s. Fix values with MatZeroRowsColumns, which keeps the symmetry, or use "
               "-pc_type lu",
               coppice_last_message());
    coppice_cholesky_info info = {.size = sizeof info};
    if (status == COPPICE_NOT_POSITIVE_DEFINITE || status == COPPICE_NOT_FINITE) {
        CALL_COPPICE(communicator, coppice_cholesky_get_info(self->held.cholesky, &info));
        PetscCall(report_bad_pivot(f, a, info.failed_column, coppice_last_message()));
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    CALL_COPPICE(communicator, status);
    CALL_COPPICE(communicator, coppice_cholesky_get_info(self->held.cholesky, &info));
    PetscCall(PetscLogFlops(info.factor_flops / coppice_context_ranks(self->held.group->context)));
    PetscCall(inspect_pivots(f, a, settings->zeropivot));
    PetscFunctionReturn(PETSC_SUCCESS);
}
