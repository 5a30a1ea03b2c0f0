#include "tests/indefinite/spectrum.h"

#include "tests/support/harness.h"

#include <lapacke.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* R A C by columns, to free(). Of a symmetric matrix, the lower triangle. */
static double *dense_form(const entry_list *a, scaling by)
{
    double *dense = job_allocate((size_t)a->rows * a->rows, sizeof *dense);
    for (const entry *e = a->entries; e < a->entries + a->count; e++) {
        dense[(size_t)e->column * a->rows + e->row] =
            e->value * by.rows[e->row] * by.columns[e->column];
    }
    return dense;
}

static void find_eigenvalues(spectrum *of, const entry_list *a)
{
    int n = of->n;
    double *dense = dense_form(a, of->scales);
    EXPECT(LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'L', n, dense, n, of->values) == 0,
           "LAPACK found no eigenvalues");
    memcpy(of->left, dense, (size_t)n * n * sizeof *dense);
    memcpy(of->right, dense, (size_t)n * n * sizeof *dense);
    free(dense);
}

static void find_singular_values(spectrum *of, const entry_list *a)
{
    int n = of->n;
    double *dense = dense_form(a, of->scales);
    double *falling = job_allocate(n, sizeof *falling);
    double *u = job_allocate((size_t)n * n, sizeof *u);
    double *vt = job_allocate((size_t)n * n, sizeof *vt);
    EXPECT(LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'A', n, n, dense, n, falling, u, n, vt, n) == 0,
           "LAPACK found no singular values");
    for (size_t k = 0, from = n - 1; k < (size_t)n; k++, from--) {
        of->values[k] = falling[from];
        for (size_t i = 0; i < (size_t)n; i++) {
            of->left[k * n + i] = u[from * n + i];
            of->right[k * n + i] = vt[i * n + from];
        }
    }
    free(vt);
    free(u);
    free(falling);
    free(dense);
}

/* Of singular vectors, since LU's growth can give A itself the wrong one. */
static int determinant_sign(int n, const double *orthogonal)
{
    size_t bytes = (size_t)n * n * sizeof *orthogonal;
    double *dense = memcpy(job_allocate(bytes, 1), orthogonal, bytes);
    lapack_int *swaps = job_allocate(n, sizeof *swaps);
    int sign = LAPACKE_dgetrf(LAPACK_COL_MAJOR, n, n, dense, n, swaps) == 0;
    for (int k = 0; k < n; k++) {
        sign *= (dense[(size_t)k * n + k] < 0) == (swaps[k] != k + 1) ? 1 : -1;
    }
    free(swaps);
    free(dense);
    return sign;
}

spectrum spectrum_of(const entry_list *a, const scaling *drawn)
{
    int n = a->rows;
    spectrum of = {n,
                   balancing_of(a, drawn),
                   job_allocate(n, sizeof(double)),
                   job_allocate((size_t)n * n, sizeof(double)),
                   job_allocate((size_t)n * n, sizeof(double)),
                   .smallest = 1};
    if (a->symmetric) {
        find_eigenvalues(&of, a);
    } else {
        find_singular_values(&of, a);
        of.determinant_sign = determinant_sign(n, of.left) * determinant_sign(n, of.right);
    }
    for (int k = 0; k < n; k++) {
        double size = fabs(of.values[k]);
        of.first_zero += of.values[k] < -SURELY_ZERO;
        of.negative += of.values[k] <= -SURELY_NOT_ZERO;
        of.positive += of.values[k] >= SURELY_NOT_ZERO;
        of.zero += size <= SURELY_ZERO;
        of.smallest = size > SURELY_ZERO ? fmin(of.smallest, size) : of.smallest;
        of.log_determinant += log(size) - log(of.scales.rows[k]) - log(of.scales.columns[k]);
        of.log_determinant_error += 1 / size;
    }
    of.unclear = n - of.negative - of.zero - of.positive;
    return of;
}

void free_spectrum(spectrum *of)
{
    free_scaling(&of->scales);
    free(of->values);
    free(of->left);
    free(of->right);
}

const double *null_vectors(const spectrum *of, const double *vectors)
{
    return vectors + (size_t)of->first_zero * of->n;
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

/* The pseudo-inverse of R A C times R b, to free(). */
static double *scaled_solution(const spectrum *of, const double *b)
{
    int n = of->n;
    double *y = job_allocate(n, sizeof *y);
    double *load = job_allocate(n, sizeof *load);
    for (int i = 0; i < n; i++) {
        load[i] = b[i] * of->scales.rows[i];
    }
    for (int k = 0; k < n; k++) {
        size_t first = (size_t)k * n;
        if (fabs(of->values[k]) > SURELY_ZERO) {
            add_multiple(n, y, dot(n, of->left + first, load) / of->values[k], of->right + first);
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
        y[i] -= x[i] / of->scales.columns[i];
    }
    remove_parts(n, y, null_vectors(of, of->right), of->zero);
    double distance = dot(n, y, y);
    free(y);
    return distance == 0 ? 0 : sqrt(distance / size);
}

/* x loses its part in the null space of A, or with the left vectors and R in that of A^T. */
static void remove_null_part(const spectrum *of, const double *vectors, const double *scales,
                             double *x)
{
    int n = of->n;
    double *basis = job_allocate((size_t)n * of->zero, sizeof *basis);
    for (int k = 0; k < of->zero; k++) {
        double *column = basis + (size_t)k * n;
        const double *scaled = null_vectors(of, vectors) + (size_t)k * n;
        for (int i = 0; i < n; i++) {
            column[i] = scales[i] * scaled[i];
        }
        remove_parts(n, column, basis, k);
        double length = sqrt(dot(n, column, column));
        for (int i = 0; i < n; i++) {
            column[i] /= length;
        }
    }
    remove_parts(n, x, basis, of->zero);
    free(basis);
}

double *least_squares_solution(const spectrum *of, const double *b)
{
    double *in_range = memcpy(job_allocate(of->n, sizeof *b), b, of->n * sizeof *b);
    remove_null_part(of, of->left, of->scales.rows, in_range);
    double *x = scaled_solution(of, in_range);
    for (int i = 0; i < of->n; i++) {
        x[i] *= of->scales.columns[i];
    }
    remove_null_part(of, of->right, of->scales.columns, x);
    free(in_range);
    return x;
}
