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

/* With A, or with its conjugate transpose. */
static void subtract_product(const coppice_sparse *a, bool adjoint, const bounded *x, bounded *sums)
{
    term terms[MOST_TERMS];
    for (int64_t k = 0; k < a->entries; k++) {
        for (const term *each = terms, *end = terms_of(a, k, terms); each < end; each++) {
            subtract_term(&sums[adjoint ? each->column : each->row], each->value,
                          x[adjoint ? each->row : each->column]);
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

/* The largest element of A^H (b - A x), over what its row would give if nothing cancelled and all
 * of b and x were as large as their largest. b and x have n doubles, and `work` 2 n elements. */
static double least_squares_error(const coppice_sparse *a, const double *b, const double *x,
                                  bounded *work)
{
    int64_t n = a->rows * doubles_in(a->scalar);
    bounded *residual = work + n;
    long double b_norm = largest_magnitude(b, n);
    long double x_norm = largest_magnitude(x, n);
    for (int64_t i = 0; i < n; i++) {
        work[i] = (bounded){x[i], x_norm};
        residual[i] = (bounded){b[i], b_norm};
    }
    subtract_product(a, false, work, residual);
    memset(work, 0, (size_t)n * sizeof *work);
    subtract_product(a, true, residual, work);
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
    int64_t n = job->n * doubles_in(job->scalar);
    bounded *work = calloc(2 * (size_t)n + 1, sizeof *work);
    if (work == NULL) {
        return MEMORY_ERROR(out);
    }
    *error = 0;
    for (int64_t column = 0; column < b->columns && !isnan(*error); column++) {
        double own = least_squares_error(job->entries, b->values + column * n,
                                         job->fetched_x.values + column * n, work);
        *error = *error > own ? *error : own;
    }
    free(work);
    return *error <= LARGEST_BACKWARD_ERROR
               ? COPPICE_OK
               : COMMAND_ERROR(out, COPPICE_CHECK_FAILED,
                               "the check failed: x is no least-squares solution: A^%c times the "
                               "residual is %.3g of its terms, and at most %.3g is allowed",
                               job->scalar == COPPICE_COMPLEX ? 'H' : 'T', *error,
                               LARGEST_BACKWARD_ERROR);
}

coppice_status check_answer(command *run, problem *job, double slack)
{
    report *out = &run->report;
    report_progress(out, "checking");
    if (job->asked->rhs == NULL) {
        TRY(fetch_vector(run, job->b, &job->host_b));
    }
    const coppice_dense *b = &job->host_b;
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
