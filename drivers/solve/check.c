/* --check: x as a solution, or under --project as a least-squares one. */
#include "drivers/solve/problem.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A sound solve leaves 1e-14 or less; this allows for the rounding of long rows. */
static const double LARGEST_BACKWARD_ERROR = 1e-12;

/* An element of a vector, and the sum of the magnitudes that went into it. */
typedef struct bounded {
    long double value, bound;
} bounded;

static void subtract_term(bounded *sum, double entry, bounded factor)
{
    sum->value -= entry * factor.value;
    sum->bound += fabs(entry) * factor.bound;
}

static void subtract_product(const coppice_sparse *a, const bounded *x, bounded *sums)
{
    for (int64_t k = 0; k < a->entries; k++) {
        int32_t row = ((const int32_t *)a->row_index)[k] - a->index_base;
        int32_t column = ((const int32_t *)a->column_index)[k] - a->index_base;
        subtract_term(&sums[row], a->values[k], x[column]);
        if (a->storage != COPPICE_GENERAL && row != column) {
            subtract_term(&sums[column], a->values[k], x[row]);
        }
    }
}

static long double largest_magnitude(const double *values, int64_t count)
{
    double largest = 0;
    for (int64_t i = 0; i < count; i++) {
        largest = fmax(largest, fabs(values[i]));
    }
    return largest;
}

/* The largest element of A^T (b - A x), over what its row would give if nothing cancelled and all
 * of b and x were as large as their largest. `work` has 2 n elements. */
static double least_squares_error(const coppice_sparse *a, const double *b, const double *x,
                                  bounded *work)
{
    int64_t n = a->rows;
    bounded *residual = work + n;
    long double b_norm = largest_magnitude(b, n);
    long double x_norm = largest_magnitude(x, n);
    for (int64_t i = 0; i < n; i++) {
        work[i] = (bounded){x[i], x_norm};
        residual[i] = (bounded){b[i], b_norm};
    }
    subtract_product(a, work, residual);
    memset(work, 0, (size_t)n * sizeof *work);
    coppice_sparse transposed = transpose_of(*a);
    subtract_product(&transposed, residual, work);
    double worst = 0;
    for (int64_t i = 0; i < n; i++) {
        double error = work[i].value == 0 ? 0 : (double)(fabsl(work[i].value) / work[i].bound);
        worst = isnan(worst) || worst > error ? worst : error;
    }
    return worst;
}

static coppice_status check_least_squares(report *out, const problem *job, const coppice_dense *b,
                                          double *error)
{
    bounded *work = calloc(2 * (size_t)job->n + 1, sizeof *work);
    if (work == NULL) {
        return MEMORY_ERROR(out);
    }
    *error = 0;
    for (int64_t column = 0; column < b->columns && !isnan(*error); column++) {
        double own = least_squares_error(job->entries, b->values + column * job->n,
                                         job->fetched_x.values + column * job->n, work);
        *error = *error > own ? *error : own;
    }
    free(work);
    return *error <= LARGEST_BACKWARD_ERROR
               ? COPPICE_OK
               : COMMAND_ERROR(out, COPPICE_CHECK_FAILED,
                               "the check failed: x is no least-squares solution: A^T times the "
                               "residual is %.3g of its terms, and at most %.3g is allowed",
                               *error, LARGEST_BACKWARD_ERROR);
}

coppice_status check_answer(command *run, problem *job, double slack)
{
    report *out = &run->report;
    report_progress(out, "checking");
    if (job->asked->rhs == NULL) {
        TRY(fetch_vector(run, job->b, &job->fetched_b));
    }
    const coppice_dense *b = job->asked->rhs != NULL ? job->read_b : &job->fetched_b;
    bool is_least_squares = job->asked->projects && job->may_be_singular;
    double error = NAN;
    coppice_status status = ON_RANK_ZERO(
        run, is_least_squares ? check_least_squares(out, job, b, &error)
                              : coppice_check_solution(job->entries, b, &job->fetched_x,
                                                       LARGEST_BACKWARD_ERROR + slack, &error));
    report_time(out, "check");
    report_number(out, "checked_backward_error", error);
    TRY(status);
    report_line(out, "check     passed%s: backward error %.2g",
                is_least_squares ? " as least squares" : "", error);
    return COPPICE_OK;
}
