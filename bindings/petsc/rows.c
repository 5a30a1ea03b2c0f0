#include "bindings/petsc/rows.h"

static PetscErrorCode borrow_rows(Mat a, local_rows *rows)
{
    PetscFunctionBegin;
    PetscInt count = 0;
    PetscBool is_done = PETSC_FALSE;
    PetscCall(MatGetRowIJ(a, 0, PETSC_FALSE, PETSC_FALSE, &count, &rows->offsets, &rows->columns,
                          &is_done));
    PetscCheck(is_done, PETSC_COMM_SELF, PETSC_ERR_SUP, "The matrix does not give its rows");
    PetscCall(MatSeqAIJGetArrayRead(a, &rows->values));
    rows->lender = a;
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode copy_rows(Mat a, local_rows *rows)
{
    PetscFunctionBegin;
    const coppice_sparse *shape = &rows->entries;
    PetscInt *offsets = NULL;
    PetscInt *columns = NULL;
    PetscScalar *values = NULL;
    MatInfo stored;
    PetscCall(MatGetInfo(a, MAT_LOCAL, &stored));
    PetscCheck(stored.nz_used < (double)PETSC_MAX_INT, PETSC_COMM_SELF, PETSC_ERR_SUP,
               "This rank has more entries than a PetscInt counts");
    PetscInt room = (PetscInt)stored.nz_used;
    PetscCall(PetscMalloc1(shape->count + 1, &offsets));
    PetscCall(PetscMalloc1(room, &columns));
    PetscCall(PetscMalloc1(room, &values));
    PetscCall(MatGetRowUpperTriangular(a));
    PetscInt kept = offsets[0] = 0;
    for (PetscInt r = 0; r < shape->count; r++) {
        PetscInt row = (PetscInt)shape->first + r;
        PetscInt length = 0;
        const PetscInt *row_columns = NULL;
        const PetscScalar *row_values = NULL;
        PetscCall(MatGetRow(a, row, &length, &row_columns, &row_values));
        PetscCheck(length <= room - kept, PETSC_COMM_SELF, PETSC_ERR_PLIB,
                   "The matrix has more entries than MatGetInfo says");
        for (PetscInt k = 0; k < length; k++) {
            /* SBAIJ too has entries below the diagonal, within its blocks. */
            if (shape->storage == COPPICE_GENERAL || row_columns[k] >= row) {
                columns[kept] = row_columns[k];
                values[kept++] = row_values[k];
            }
        }
        PetscCall(MatRestoreRow(a, row, &length, &row_columns, &row_values));
        offsets[r + 1] = kept;
    }
    PetscCall(MatRestoreRowUpperTriangular(a));
    rows->offsets = offsets;
    rows->columns = columns;
    rows->values = values;
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Each term stands alone, so that the processor works on several at once. */
static uint64_t hash_of(const PetscInt *indices, int64_t count)
{
    uint64_t sum = 0;
    for (int64_t k = 0; k < count; k++) {
        uint64_t term = ((uint64_t)indices[k] + ((uint64_t)k << 32U)) * 0x9e3779b97f4a7c15U;
        term = (term ^ (term >> 32U)) * 0xd6e8feb86659fd93U;
        sum += term ^ (term >> 32U);
    }
    return sum;
}

PetscErrorCode holds_everywhere(Mat on, PetscBool *claim)
{
    PetscFunctionBegin;
    int holds = *claim ? 1 : 0;
    PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &holds, 1, MPI_INT, MPI_LAND,
                               PetscObjectComm((PetscObject)on)));
    *claim = holds ? PETSC_TRUE : PETSC_FALSE;
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Collective. Ignoring entries under the diagonal would solve another system than the program's. */
static PetscErrorCode test_for_upper(Mat a, PetscInt first, PetscInt end, PetscBool *is_upper)
{
    PetscFunctionBegin;
    *is_upper = PETSC_TRUE;
    for (PetscInt row = first; row < end && *is_upper; row++) {
        PetscInt length = 0;
        const PetscInt *columns = NULL;
        const PetscScalar *values = NULL;
        PetscCall(MatGetRow(a, row, &length, &columns, &values));
        for (PetscInt k = 0; k < length; k++) {
            *is_upper = columns[k] < row && values[k] != 0 ? PETSC_FALSE : *is_upper;
        }
        PetscCall(MatRestoreRow(a, row, &length, &columns, &values));
    }
    PetscCall(holds_everywhere(a, is_upper));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode get_rows(Mat a, PetscBool may_be_upper, local_rows *rows)
{
    PetscFunctionBegin;
    PetscInt order = 0;
    PetscInt first = 0;
    PetscInt end = 0;
    PetscBool is_sbaij = PETSC_FALSE;
    PetscBool is_csr = PETSC_FALSE;
    PetscCall(MatGetSize(a, &order, NULL));
    PetscCall(MatGetOwnershipRange(a, &first, &end));
    PetscCall(
        PetscObjectBaseTypeCompareAny((PetscObject)a, &is_sbaij, MATSEQSBAIJ, MATMPISBAIJ, ""));
    PetscCall(PetscObjectBaseTypeCompare((PetscObject)a, MATSEQAIJ, &is_csr));
    PetscBool is_upper = is_sbaij;
    if (may_be_upper && !is_sbaij) {
        PetscCall(test_for_upper(a, first, end, &is_upper));
    }
    PetscBool is_known = PETSC_FALSE;
    PetscBool is_hermitian = PETSC_FALSE;
    PetscCall(MatIsHermitianKnown(a, &is_known, &is_hermitian));
    *rows = (local_rows){
        .entries = {
            .size = sizeof rows->entries,
            .format = COPPICE_CSR,
            .storage = is_upper ? COPPICE_UPPER : COPPICE_GENERAL,
            .rows = order,
            .columns = order,
            .first = first,
            .count = end - first,
            .index_bits = 8 * sizeof(PetscInt),
            .scalar = SCALAR,
            .is_hermitian = SCALAR == COPPICE_COMPLEX && is_upper && is_known && is_hermitian,
        }};
    PetscCall(is_csr && !is_upper && order > 0 ? borrow_rows(a, rows) : copy_rows(a, rows));
    rows->entries.entries = rows->offsets[end - first];
    rows->entries.row_index = rows->offsets;
    rows->entries.column_index = rows->columns;
    rows->entries.values = (const double *)rows->values;
    rows->pattern = 3 * hash_of(rows->offsets, end - first + 1) +
                    hash_of(rows->columns, rows->entries.entries) +
                    2 * (uint64_t)rows->entries.storage + rows->entries.is_hermitian;
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode restore_rows(local_rows *rows)
{
    PetscFunctionBegin;
    if (rows->lender != NULL) {
        PetscInt count = (PetscInt)rows->entries.count;
        PetscBool is_done = PETSC_FALSE;
        PetscCall(MatSeqAIJRestoreArrayRead(rows->lender, &rows->values));
        PetscCall(MatRestoreRowIJ(rows->lender, 0, PETSC_FALSE, PETSC_FALSE, &count, &rows->offsets,
                                  &rows->columns, &is_done));
    } else {
        PetscCall(PetscFree(rows->offsets));
        PetscCall(PetscFree(rows->columns));
        PetscCall(PetscFree(rows->values));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}
