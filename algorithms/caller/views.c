#include "algorithms/caller/views.h"

#include "codelets/integers.h"

#include <inttypes.h>

/* Counted from 0. Wraps rather than overflows, as the index is not checked yet. */
static int64_t index_at(const coppice_sparse *matrix, const void *indices, int64_t k)
{
    return (int64_t)((uint64_t)integer_at(indices, matrix->index_bits, k) -
                     (uint64_t)matrix->index_base);
}

static const void *offsets_of(const coppice_sparse *matrix)
{
    return matrix->format == COPPICE_CSR ? matrix->row_index : matrix->column_index;
}

bool walk_entries(entry_walk *walk)
{
    const coppice_sparse *matrix = walk->matrix;
    if (walk->position == matrix->entries) {
        return false;
    }
    int64_t k = walk->position++;
    while (matrix->format != COPPICE_TRIPLETS &&
           index_at(matrix, offsets_of(matrix), walk->slice + 1) <= k) {
        walk->slice++;
    }
    int64_t slice = matrix->first + walk->slice;
    walk->row = matrix->format == COPPICE_CSR ? slice : index_at(matrix, matrix->row_index, k);
    walk->column =
        matrix->format == COPPICE_CSC ? slice : index_at(matrix, matrix->column_index, k);
    int width = width_of_scalar(matrix->scalar);
    walk->value = matrix->values != NULL ? matrix->values[k * width] : 1;
    walk->imaginary = matrix->values != NULL && width == 2 ? matrix->values[k * width + 1] : 0;
    return true;
}

bool walk_arcs(arc_walk *walk)
{
    bool is_reverse = walk->owes_reverse;
    if (!is_reverse && !walk_entries(&walk->entries)) {
        return false;
    }
    walk->from = is_reverse ? walk->entries.column : walk->entries.row;
    walk->to = is_reverse ? walk->entries.row : walk->entries.column;
    walk->owes_reverse =
        !is_reverse && walk->from != walk->to && walk->entries.matrix->storage != COPPICE_GENERAL;
    return true;
}

static coppice_status check_description(const coppice_sparse *view)
{
    if (view->memory != COPPICE_HOST) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "this call takes a matrix on the host");
    }
    if ((unsigned)view->format > COPPICE_CSC || (unsigned)view->storage > COPPICE_EITHER_TRIANGLE ||
        (view->index_bits != 32 && view->index_bits != 64) || (unsigned)view->index_base > 1 ||
        (unsigned)view->scalar > COPPICE_COMPLEX) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the matrix's format, storage, scalar, index_bits or index_base is unknown");
    }
    if (view->rows < 0 || view->columns < 0 || view->entries < 0) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the matrix's rows, columns or entries are out of range");
    }
    if (view->rows > INT32_MAX || view->columns > INT32_MAX) {
        return FAIL(COPPICE_LIMIT_EXCEEDED,
                    "the matrix's rows or columns are above the limit of %d", INT32_MAX);
    }
    if (view->storage != COPPICE_GENERAL && view->rows != view->columns) {
        return FAIL(COPPICE_NOT_SQUARE, "a matrix that is stored as a triangle must be square");
    }
    if (view->entries > 0 && (view->row_index == NULL || view->column_index == NULL)) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the matrix has entries but no indices");
    }
    return COPPICE_OK;
}

static coppice_status check_offsets(coppice_sparse *view)
{
    int64_t slices = view->format == COPPICE_CSR ? view->rows : view->columns;
    if (view->first < 0 || view->first > slices || view->count < 0 ||
        view->count > slices - view->first) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the matrix's first and count are out of range");
    }
    view->count = view->count > 0 ? view->count : slices - view->first;
    const void *offsets = offsets_of(view);
    bool valid =
        index_at(view, offsets, 0) == 0 && index_at(view, offsets, view->count) == view->entries;
    for (int64_t i = 0; valid && i < view->count; i++) {
        valid = index_at(view, offsets, i) <= index_at(view, offsets, i + 1);
    }
    return valid ? COPPICE_OK
                 : FAIL(COPPICE_INVALID_ARGUMENT,
                        "the matrix's offsets must rise from index_base and span its entries");
}

coppice_status view_any_sparse(const coppice_sparse *theirs, coppice_sparse *view)
{
    if (theirs == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the matrix is NULL");
    }
    TRY(read_sized(view, sizeof *view, theirs, "coppice_sparse"));
    view->index_bits = view->index_bits != 0 ? view->index_bits : 32;
    TRY(check_description(view));
    view->is_hermitian = view->is_hermitian && view->scalar == COPPICE_COMPLEX &&
                         view->storage != COPPICE_GENERAL && view->values != NULL;
    if (view->format != COPPICE_TRIPLETS && view->entries > 0) {
        TRY(check_offsets(view));
    }
    for (entry_walk walk = {.matrix = view}; walk_entries(&walk);) {
        if (walk.row < 0 || walk.row >= view->rows || walk.column < 0 ||
            walk.column >= view->columns ||
            (view->storage == COPPICE_LOWER && walk.row < walk.column) ||
            (view->storage == COPPICE_UPPER && walk.row > walk.column)) {
            return FAIL(COPPICE_INVALID_ARGUMENT,
                        "element %" PRId64
                        " of the index arrays lies outside the matrix or its stored triangle",
                        walk.position - 1);
        }
    }
    return COPPICE_OK;
}

coppice_status view_any_dense(const coppice_dense *theirs, coppice_dense *view)
{
    if (theirs == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the dense array is NULL");
    }
    TRY(read_sized(view, sizeof *view, theirs, "coppice_dense"));
    view->columns = view->columns != 0 ? view->columns : 1;
    view->stride = view->stride != 0 ? view->stride : view->rows;
    if (view->memory != COPPICE_HOST || view->first_row != 0) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "this call takes whole dense arrays on the host");
    }
    if (view->rows < 0 || view->columns < 0 || view->stride < view->rows ||
        (view->rows > 0 && view->values == NULL) || (unsigned)view->scalar > COPPICE_COMPLEX) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the dense array's shape, stride, scalar or values are invalid");
    }
    return COPPICE_OK;
}

static coppice_status require_real(coppice_scalar scalar)
{
    return scalar == COPPICE_REAL
               ? COPPICE_OK
               : FAIL(COPPICE_INVALID_ARGUMENT, "this call takes real values, not complex ones");
}

coppice_status view_sparse(const coppice_sparse *theirs, coppice_sparse *view)
{
    TRY(view_any_sparse(theirs, view));
    return require_real(view->scalar);
}

coppice_status view_dense(const coppice_dense *theirs, coppice_dense *view)
{
    TRY(view_any_dense(theirs, view));
    return require_real(view->scalar);
}
