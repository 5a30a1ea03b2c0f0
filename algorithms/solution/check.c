/* coppice_check_solution: from the errors to a verdict. */
#include "algorithms/solution/errors.h"

#include <coppice/solver.h>

#include <inttypes.h>

static coppice_status measure_errors(const coppice_sparse *a, const coppice_dense *b,
                                     const coppice_dense *x, arena *memory, errors *worst)
{
    row_lists lists;
    TRY(list_rows(a, memory, &lists));
    bool is_symmetric = true;
    if ((a->storage == COPPICE_GENERAL || a->scalar == COPPICE_COMPLEX) && a->rows == a->columns) {
        arena temporary = {0};
        coppice_status status = test_symmetry(&lists, &temporary, &is_symmetric);
        arena_release(&temporary);
        TRY(status);
    }
    errors found = {0};
    TRY(is_symmetric ? measure_symmetric(&lists, b, x, memory, &found)
                     : measure_unsymmetric(&lists, b, x, memory, &found));
    *worst = found;
    return COPPICE_OK;
}

static coppice_status judge(errors found, double tolerance)
{
    /* A right answer's small rows have somewhat more error than its large ones. */
    double row_tolerance = fmax(10 * tolerance, 1e-11);
    if (!(found.backward <= tolerance)) {
        return FAIL(COPPICE_CHECK_FAILED,
                    "the check failed: the backward error is %.3g, and at most %.3g is allowed",
                    found.backward, tolerance);
    }
    if (!(found.row_scaled <= row_tolerance)) {
        return FAIL(COPPICE_CHECK_FAILED,
                    "the check failed: with each row scaled, the backward "
                    "error is %.3g, and at most %.3g is allowed",
                    found.row_scaled, row_tolerance);
    }
    /* Many scalings equilibrate a matrix, and a solver's may be far from ours. */
    double equilibrated_tolerance = fmax(10 * tolerance, 1e-8);
    if (!(found.equilibrated <= equilibrated_tolerance)) {
        return FAIL(COPPICE_CHECK_FAILED,
                    "the check failed: with the matrix equilibrated, the backward error is %.3g, "
                    "and at most %.3g is allowed",
                    found.equilibrated, equilibrated_tolerance);
    }
    if (!(found.imbalance <= fmax(0.01, sqrt(tolerance)))) {
        return FAIL(COPPICE_CHECK_FAILED,
                    "the check failed: a row is out of balance by %.2g of the load",
                    found.imbalance);
    }
    if (!(found.forward <= 0.1)) {
        return FAIL(COPPICE_CHECK_FAILED,
                    "the check failed: the forward error is estimated at %.2g of the solution, "
                    "which has no right digit. Is the matrix singular?",
                    found.forward);
    }
    return COPPICE_OK;
}

/* Real and imaginary parts become rows of their own, as in the real form of the matrix. */
static coppice_status count_rows_in_doubles(coppice_dense *array)
{
    array->rows *= width_of_scalar(array->scalar);
    array->stride *= width_of_scalar(array->scalar);
    return array->rows <= INT32_MAX
               ? COPPICE_OK
               : FAIL(COPPICE_LIMIT_EXCEEDED, "a complex matrix has at most %d rows and columns",
                      INT32_MAX / 2);
}

coppice_status coppice_check_solution(const coppice_sparse *a, const coppice_dense *b,
                                      const coppice_dense *x, double tolerance,
                                      double *backward_error)
{
    coppice_sparse a_view;
    coppice_dense b_view;
    coppice_dense x_view;
    TRY(view_any_sparse(a, &a_view));
    TRY(view_any_dense(b, &b_view));
    TRY(view_any_dense(x, &x_view));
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
    if (b_view.scalar != a_view.scalar || x_view.scalar != a_view.scalar) {
        static const char *const names[] = {[COPPICE_REAL] = "real", [COPPICE_COMPLEX] = "complex"};
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the types do not agree: A is %s, x is %s and b is %s", names[a_view.scalar],
                    names[x_view.scalar], names[b_view.scalar]);
    }
    TRY(count_rows_in_doubles(&b_view));
    TRY(count_rows_in_doubles(&x_view));
    arena memory = {0};
    errors found = {.backward = NAN};
    coppice_status status = measure_errors(&a_view, &b_view, &x_view, &memory, &found);
    arena_release(&memory);
    if (backward_error != NULL) {
        *backward_error = found.backward;
    }
    return status == COPPICE_OK ? judge(found, tolerance) : status;
}
