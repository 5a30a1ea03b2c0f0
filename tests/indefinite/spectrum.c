#include "tests/indefinite/spectrum.h"

#include "tests/indefinite/families.h"
#include "tests/support/harness.h"

#include <lapacke.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static double sum_of(double a, double b)
{
    return a + b;
}

/* Knight, Ruiz and Ucar's iteration, in the norm that `combine` gives. */
static double *balanced_scales(const entry_list *a, const double *guess, int passes,
                               double (*combine)(double, double))
{
    double *scales = job_allocate(a->rows, sizeof *scales);
    for (int i = 0; i < a->rows; i++) {
        scales[i] = guess != NULL ? guess[i] : 1;
    }
    for (int pass = 0; pass < passes; pass++) {
        double *norms = job_allocate(a->rows, sizeof *norms);
        for (const entry *e = a->entries; e < a->entries + a->count; e++) {
            double size = fabs(e->value) * scales[e->row] * scales[e->column];
            norms[e->row] = combine(norms[e->row], size);
            norms[e->column] = combine(norms[e->column], e->row != e->column ? size : 0);
        }
        for (int i = 0; i < a->rows; i++) {
            scales[i] /= norms[i] > 0 ? sqrt(norms[i]) : 1;
        }
        free(norms);
    }
    return scales;
}

double *equilibrating_scales(const entry_list *a)
{
    return balanced_scales(a, NULL, 12, fmax);
}

double scaled_backward_error(const entry_list *a, const double *scales, const double *b,
                             const double *x, int sides)
{
    /* Powers of two add no rounding. */
    double *powers = job_allocate(a->rows, sizeof *powers);
    for (int i = 0; i < a->rows; i++) {
        powers[i] = exp2(round(log2(scales[i])));
    }
    entry_list scaled = copy_entries(a);
    scale_rows_and_columns(&scaled, powers);
    size_t count = (size_t)a->rows * sides;
    double *both = job_allocate(2 * count, sizeof *both);
    for (size_t e = 0; e < count; e++) {
        both[e] = b[e] * powers[e % a->rows];
        both[count + e] = x[e] / powers[e % a->rows];
    }
    double error = backward_error_of(&scaled, both, both + count, sides);
    free(both);
    free(powers);
    free_entries(&scaled);
    return error;
}

spectrum spectrum_of(const entry_list *a, const double *guess)
{
    int n = a->rows;
    spectrum of = {n, balanced_scales(a, guess, 8, sum_of), job_allocate(n, sizeof(double)),
                   job_allocate((size_t)n * n, sizeof(double)), .smallest = 1};
    for (const entry *e = a->entries; e < a->entries + a->count; e++) {
        of.vectors[(size_t)e->column * n + e->row] =
            e->value * of.scales[e->row] * of.scales[e->column];
    }
    EXPECT(LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'L', n, of.vectors, n, of.values) == 0,
           "LAPACK found no eigenvalues");
    for (int k = 0; k < n; k++) {
        double size = fabs(of.values[k]);
        of.negative += of.values[k] <= -SURELY_NOT_ZERO;
        of.positive += of.values[k] >= SURELY_NOT_ZERO;
        of.zero += size <= SURELY_ZERO;
        of.smallest = size > SURELY_ZERO ? fmin(of.smallest, size) : of.smallest;
        of.log_determinant += log(size) - 2 * log(of.scales[k]);
        of.log_determinant_error += 1 / size;
    }
    of.unclear = n - of.negative - of.zero - of.positive;
    return of;
}

void free_spectrum(spectrum *of)
{
    free(of->scales);
    free(of->values);
    free(of->vectors);
}

const double *null_vector_of(const spectrum *of, int k)
{
    int first = 0;
    while (first < of->n && of->values[first] < -SURELY_ZERO) {
        first++;
    }
    return of->vectors + (size_t)(first + k) * of->n;
}

double dot(int n, const double *x, const double *y)
{
    long double sum = 0;
    for (int i = 0; i < n; i++) {
        sum += x[i] * y[i];
    }
    return (double)sum;
}

static void add_multiple(int n, double *to, double factor, const double *x)
{
    for (int i = 0; i < n; i++) {
        to[i] += factor * x[i];
    }
}

void remove_parts(int n, double *x, const double *orthonormal, int columns)
{
    for (int k = 0; k < 2 * columns; k++) {
        const double *along = orthonormal + (size_t)(k % columns) * n;
        add_multiple(n, x, -dot(n, along, x), along);
    }
}

/* The pseudo-inverse of S A S times S b, to free(). */
static double *scaled_solution(const spectrum *of, const double *b)
{
    int n = of->n;
    double *y = job_allocate(n, sizeof *y);
    double *load = job_allocate(n, sizeof *load);
    for (int i = 0; i < n; i++) {
        load[i] = b[i] * of->scales[i];
    }
    for (int k = 0; k < n; k++) {
        const double *vector = of->vectors + (size_t)k * n;
        if (fabs(of->values[k]) > SURELY_ZERO) {
            add_multiple(n, y, dot(n, vector, load) / of->values[k], vector);
        }
    }
    free(load);
    return y;
}

double forward_error(const spectrum *of, const double *b, const double *x)
{
    int n = of->n;
    double *y = scaled_solution(of, b);
    double size = dot(n, y, y);
    for (int i = 0; i < n; i++) {
        y[i] -= x[i] / of->scales[i];
    }
    remove_parts(n, y, null_vector_of(of, 0), of->zero);
    double distance = dot(n, y, y);
    free(y);
    return distance == 0 ? 0 : sqrt(distance / size);
}

double *least_squares_solution(const spectrum *of, const double *b)
{
    int n = of->n;
    double *basis = job_allocate((size_t)n * (of->zero + 1), sizeof *basis);
    for (int k = 0; k < of->zero; k++) {
        double *column = basis + (size_t)k * n;
        const double *scaled = null_vector_of(of, k);
        for (int i = 0; i < n; i++) {
            column[i] = of->scales[i] * scaled[i];
        }
        remove_parts(n, column, basis, k);
        double length = sqrt(dot(n, column, column));
        for (int i = 0; i < n; i++) {
            column[i] /= length;
        }
    }
    double *in_range = memcpy(basis + (size_t)of->zero * n, b, n * sizeof *b);
    remove_parts(n, in_range, basis, of->zero);
    double *x = scaled_solution(of, in_range);
    for (int i = 0; i < n; i++) {
        x[i] *= of->scales[i];
    }
    remove_parts(n, x, basis, of->zero);
    free(basis);
    return x;
}
