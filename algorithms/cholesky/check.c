/* The serial checker of solutions. It shares no code with the solver, and sums in long double. */
#include "formats/views.h"
#include "runtime/memory.h"

#include <coppice/cholesky.h>

#include <inttypes.h>
#include <math.h>

/* Both triangles by rows; row i lies in [end[i - 1], end[i]), and row 0 starts at 0. */
typedef struct row_lists {
    int64_t rows;
    int64_t *end;
    int32_t *column;
    double *value;
} row_lists;

static bool stands_for_mirror(const entry_walk *walk)
{
    return walk->matrix->storage != COPPICE_GENERAL && walk->row != walk->column;
}

static void append(row_lists *lists, int64_t row, int64_t column, double value)
{
    int64_t position = lists->end[row]++;
    lists->column[position] = (int32_t)column;
    lists->value[position] = value;
}

static coppice_status list_by_rows(const coppice_sparse *a, arena *memory, row_lists *lists)
{
    *lists = (row_lists){.rows = a->rows, .end = NEW(memory, int64_t, a->rows + 1)};
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (entry_walk walk = {.matrix = a}; walk_entries(&walk);) {
        lists->end[walk.row + 1]++;
        if (stands_for_mirror(&walk)) {
            lists->end[walk.column + 1]++;
        }
    }
    for (int64_t row = 0; row < a->rows; row++) {
        lists->end[row + 1] += lists->end[row];
    }
    lists->column = NEW(memory, int32_t, lists->end[a->rows]);
    lists->value = NEW(memory, double, lists->end[a->rows]);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (entry_walk walk = {.matrix = a}; walk_entries(&walk);) {
        append(lists, walk.row, walk.column, walk.value);
        if (stands_for_mirror(&walk)) {
            append(lists, walk.column, walk.row, walk.value);
        }
    }
    return COPPICE_OK;
}

/* Unlike fmaxl, this keeps a NaN. */
static long double larger(long double a, long double b)
{
    return isnan(a) || a > b ? a : b;
}

/* Repeated entries are summed first: ones that cancel would inflate the norm and hide an error. */
static long double matrix_norm(const row_lists *lists, long double *zeroed_row)
{
    long double norm = 0;
    for (int64_t row = 0, start = 0; row < lists->rows; start = lists->end[row++]) {
        for (int64_t k = start; k < lists->end[row]; k++) {
            zeroed_row[lists->column[k]] += lists->value[k];
        }
        long double sum = 0;
        for (int64_t k = start; k < lists->end[row]; k++) {
            sum += fabsl(zeroed_row[lists->column[k]]);
            zeroed_row[lists->column[k]] = 0;
        }
        norm = larger(norm, sum);
    }
    return norm;
}

static long double column_norm(const coppice_dense *dense, int64_t column)
{
    long double norm = 0;
    for (int64_t row = 0; row < dense->rows; row++) {
        norm = larger(norm, fabs(dense->values[column * dense->stride + row]));
    }
    return norm;
}

static long double residual_norm(const row_lists *lists, const coppice_dense *b,
                                 const coppice_dense *x, int64_t column)
{
    long double norm = 0;
    for (int64_t row = 0, k = 0; row < lists->rows; row++) {
        long double residual = b->values[column * b->stride + row];
        for (; k < lists->end[row]; k++) {
            residual -=
                (long double)lists->value[k] * x->values[column * x->stride + lists->column[k]];
        }
        norm = larger(norm, fabsl(residual));
    }
    return norm;
}

static coppice_status measure_error(const coppice_sparse *a, const coppice_dense *b,
                                    const coppice_dense *x, arena *memory, double *error)
{
    row_lists lists;
    long double *zeroed_row = NEW(memory, long double, a->columns);
    TRY(list_by_rows(a, memory, &lists));
    long double a_norm = matrix_norm(&lists, zeroed_row);
    long double worst = 0;
    for (int64_t column = 0; column < b->columns; column++) {
        long double scale = a_norm * column_norm(x, column) + column_norm(b, column);
        if (scale != 0) {
            worst =
                larger(worst, isfinite(scale) ? residual_norm(&lists, b, x, column) / scale : NAN);
        }
    }
    *error = (double)worst;
    return COPPICE_OK;
}

coppice_status coppice_check_solution(const coppice_sparse *a, const coppice_dense *b,
                                      const coppice_dense *x, double tolerance,
                                      double *backward_error)
{
    coppice_sparse a_view;
    coppice_dense b_view;
    coppice_dense x_view;
    TRY(view_sparse(a, &a_view));
    TRY(view_dense(b, &b_view));
    TRY(view_dense(x, &x_view));
    if (a_view.values == NULL && a_view.entries > 0) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the matrix to check against has no values");
    }
    if (b_view.rows != a_view.rows || x_view.rows != a_view.columns ||
        x_view.columns != b_view.columns) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the shapes do not fit: A is %" PRId64 " x %" PRId64 ", x is %" PRId64
                    " x %" PRId64 " and b is %" PRId64 " x %" PRId64,
                    a_view.rows, a_view.columns, x_view.rows, x_view.columns, b_view.rows,
                    b_view.columns);
    }
    arena memory = {0};
    double error = NAN;
    coppice_status status = measure_error(&a_view, &b_view, &x_view, &memory, &error);
    arena_release(&memory);
    if (backward_error != NULL) {
        *backward_error = error;
    }
    if (status == COPPICE_OK && !(error <= tolerance)) {
        return FAIL(COPPICE_CHECK_FAILED,
                    "the check failed: the backward error is %.3g, and at most %.3g is allowed",
                    error, tolerance);
    }
    return status;
}
