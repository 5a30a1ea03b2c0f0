/* PETSc's shifts of the diagonal. All calls are collective. */
#include "bindings/petsc/factor.h"

#include "bindings/petsc/rows.h"

/* A row that sums to zero but for this share of its diagonal entry lacks nothing. */
static const PetscReal ROUNDING = 16 * PETSC_MACHINE_EPSILON;

/* The most by which a diagonal entry's real part is under the sum of the other magnitudes in its
 * row. */
static PetscErrorCode find_dominance_shortfall(Mat a, PetscBool may_be_upper, PetscReal *shortfall)
{
    PetscFunctionBegin;
    local_rows rows;
    Vec sums = NULL;
    PetscCall(MatCreateVecs(a, NULL, &sums));
    PetscCall(get_rows(a, may_be_upper, &rows));
    for (PetscInt r = 0; r < rows.entries.count; r++) {
        PetscInt row = (PetscInt)rows.entries.first + r;
        for (PetscInt k = rows.offsets[r]; k < rows.offsets[r + 1]; k++) {
            bool is_diagonal = rows.columns[k] == row;
            PetscReal size = PetscAbsScalar(rows.values[k]);
            PetscScalar term =
                is_diagonal ? -PetscRealPart(rows.values[k]) - ROUNDING * size : size;
            PetscCall(VecSetValue(sums, row, term, ADD_VALUES));
            if (!is_diagonal && rows.entries.storage == COPPICE_UPPER) {
                PetscCall(VecSetValue(sums, rows.columns[k], term, ADD_VALUES));
            }
        }
    }
    PetscCall(restore_rows(&rows));
    PetscCall(VecAssemblyBegin(sums));
    PetscCall(VecAssemblyEnd(sums));
    PetscCall(VecMax(sums, NULL, shortfall));
    PetscCall(VecDestroy(&sums));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode get_null_basis(Mat a, const holdings *held, coppice_dense *basis)
{
    PetscFunctionBegin;
    coppice_vector *all = NULL;
    coppice_status status = create_vector(held->group->context, coppice_matrix_rows(held->matrix),
                                          basis->columns, &all);
    status = status == COPPICE_OK ? coppice_solver_get_null_space(held->solver, all) : status;
    status = status == COPPICE_OK ? coppice_vector_get(all, basis) : status;
    coppice_vector_free(all);
    CALL_COPPICE(PetscObjectComm((PetscObject)a), status);
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* A step of Gaussian elimination on the basis, pivoting on the largest element of `column`. `row`
 * is that element's among this rank's rows, or -1. `factors` has room for a row. */
static PetscErrorCode eliminate(MPI_Comm communicator, const coppice_dense *basis, int64_t column,
                                PetscScalar *factors, int64_t *row)
{
    PetscFunctionBegin;
    int rank = 0;
    PetscCallMPI(MPI_Comm_rank(communicator, &rank));
    struct {
        double size;
        int rank;
    } largest = {-1, rank};
    PetscScalar *leading = (PetscScalar *)basis->values + column * basis->rows;
    int columns = (int)(basis->columns - column);
    for (int64_t r = 0; r < basis->rows; r++) {
        if (PetscAbsScalar(leading[r]) > largest.size) {
            largest.size = PetscAbsScalar(leading[r]);
            *row = r;
        }
    }
    PetscCallMPI(
        MPI_Allreduce(MPI_IN_PLACE, &largest, 1, MPI_DOUBLE_INT, MPI_MAXLOC, communicator));
    *row = largest.rank == rank ? *row : -1;
    for (int c = 0; c < columns && *row >= 0; c++) {
        factors[c] = leading[c * basis->rows + *row] / leading[*row];
    }
    PetscCallMPI(MPI_Bcast(factors, columns, MPIU_SCALAR, largest.rank, communicator));
    for (int c = 1; c < columns; c++) {
        for (int64_t r = 0; r < basis->rows && factors[c] != 0; r++) {
            leading[c * basis->rows + r] -= factors[c] * leading[r];
        }
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* A new Vec, which is 1 in `nullity` rows and else 0. The matrix would be regular without those
 * rows and columns. */
static PetscErrorCode mark_null_pivots(Mat a, const holdings *held, PetscInt nullity, Vec *marks)
{
    PetscFunctionBegin;
    PetscInt first = 0;
    PetscInt end = 0;
    PetscScalar *values = NULL;
    PetscScalar *factors = NULL;
    PetscScalar *marked = NULL;
    PetscCall(MatGetOwnershipRange(a, &first, &end));
    PetscCall(PetscMalloc2((int64_t)(end - first) * nullity + 1, &values, nullity, &factors));
    coppice_dense basis = {.size = sizeof basis,
                           .first_row = first,
                           .rows = end - first,
                           .columns = nullity,
                           .values = (double *)values,
                           .scalar = SCALAR};
    PetscCall(get_null_basis(a, held, &basis));
    PetscCall(MatCreateVecs(a, NULL, marks));
    PetscCall(VecGetArray(*marks, &marked));
    for (PetscInt column = 0; column < nullity; column++) {
        int64_t row = -1;
        PetscCall(eliminate(PetscObjectComm((PetscObject)a), &basis, column, factors, &row));
        if (row >= 0) {
            marked[row] = 1;
        }
    }
    PetscCall(VecRestoreArray(*marks, &marked));
    PetscCall(PetscFree2(values, factors));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Adds `amount` in the marked rows, scaling the marks; or in all rows if `marks` is NULL. */
static PetscErrorCode copy_with_shift(Mat a, PetscReal amount, Vec marks, Mat *shifted)
{
    PetscFunctionBegin;
    PetscCall(MatDuplicate(a, MAT_COPY_VALUES, shifted));
    PetscCall(MatSetOption(*shifted, MAT_NEW_NONZERO_LOCATIONS, PETSC_TRUE));
    if (marks == NULL) {
        PetscCall(MatShift(*shifted, amount));
    } else {
        PetscCall(VecScale(marks, amount));
        PetscCall(MatDiagonalSet(*shifted, marks, ADD_VALUES));
    }
    /* The copy has lost MAT_HERMITIAN, which says what its upper triangle stands for. */
    PetscCall(MatPropagateSymmetryOptions(a, *shifted));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* As in PETSc, the shift goes from half of what makes the diagonal dominant towards all of it. A
 * matrix without an inertia need only become regular. */
static PetscErrorCode shift_until_definite(Mat f, Mat a, coppice_status *status)
{
    PetscFunctionBegin;
    static const PetscReal fractions[] = {0.5, 0.75, 0.875, 0.9375, 0.96875, 1};
    factor *self = f->data;
    PetscReal shortfall = 0;
    for (size_t k = 0; k < sizeof fractions / sizeof *fractions; k++) {
        coppice_inertia inertia = {0};
        PetscCall(*status == COPPICE_OK ? read_inertia(f, &inertia) : PETSC_SUCCESS);
        bool needs_shift = inertia.negative > 0 || inertia.zero > 0 ||
                           *status == COPPICE_NOT_POSITIVE_DEFINITE || *status == COPPICE_SINGULAR;
        if (needs_shift && k == 0) {
            PetscCall(find_dominance_shortfall(a, self->may_be_upper, &shortfall));
        }
        if (!needs_shift || shortfall <= 0) {
            break;
        }
        Mat shifted = NULL;
        self->shift = fractions[k] * 1.1 * shortfall;
        PetscCall(copy_with_shift(a, self->shift, NULL, &shifted));
        PetscCall(factor_values(f, shifted, self->projects, status));
        PetscCall(MatDestroy(&shifted));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* PETSc's default amount is under the library's tolerance for zero, and is left to the projection.
 */
static PetscErrorCode shift_null_pivots(Mat f, Mat a, const MatFactorInfo *settings,
                                        coppice_status *status)
{
    PetscFunctionBegin;
    factor *self = f->data;
    PetscInt zero = 0;
    if (PetscAbsReal(settings->shiftamount) <= 100 * PETSC_MACHINE_EPSILON) {
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    PetscCall(*status == COPPICE_OK ? get_inertia(f, NULL, &zero, NULL) : PETSC_SUCCESS);
    if (zero > 0 || *status == COPPICE_SINGULAR) {
        Vec rows = NULL;
        Mat shifted = NULL;
        if (zero > 0 && settings->shifttype == (PetscReal)MAT_SHIFT_INBLOCKS) {
            PetscCall(mark_null_pivots(a, &self->held, zero, &rows));
        }
        self->shift = settings->shiftamount;
        PetscCall(copy_with_shift(a, self->shift, rows, &shifted));
        PetscCall(factor_values(f, shifted, self->projects, status));
        PetscCall(MatDestroy(&shifted));
        PetscCall(VecDestroy(&rows));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode shift_if_needed(Mat f, Mat a, const MatFactorInfo *settings, coppice_status *status)
{
    return settings->shifttype == (PetscReal)MAT_SHIFT_POSITIVE_DEFINITE
               ? shift_until_definite(f, a, status)
               : shift_null_pivots(f, a, settings, status);
}
