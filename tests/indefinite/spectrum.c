#include "tests/indefinite/spectrum.h"

#include "tests/support/harness.h"

#include <lapacke.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* R A C by columns of real or complex values, to free(). Of a symmetric list, the lower triangle.
 * The column to spare is for OpenBLAS's complex kernels, which read past the end. */
static void *dense_form(const entry_list *a, scaling by)
{
    int width = value_width(a);
    double *dense = job_allocate((size_t)a->rows * (a->rows / width + 1), sizeof *dense);
    for (const entry *e = a->entries; e < a->entries + a->count; e++) {
        if (e->column % width == 0) {
            dense[(size_t)e->column / width * a->rows + e->row] =
                e->value * by.rows[e->row] * by.columns[e->column];
        }
    }
    return dense;
}

void multiply_by_i(size_t count, const double *x, double *product)
{
    for (size_t k = 0; k < count; k += 2) {
        product[k] = -x[k + 1];
        product[k + 1] = x[k];
    }
}

/* The k-th value with its vectors. For the real form, i times those are vectors too. */
static void set_triplet(spectrum *of, int width, size_t k, double value, const double *left,
                        const double *right)
{
    size_t n = of->n;
    k *= width;
    of->values[k] = of->values[k + width - 1] = value;
    memcpy(of->left + k * n, left, n * sizeof *left);
    memcpy(of->right + k * n, right, n * sizeof *right);
    if (width == 2) {
        multiply_by_i(n, left, of->left + (k + 1) * n);
        multiply_by_i(n, right, of->right + (k + 1) * n);
    }
}

static void find_eigenvalues(spectrum *of, const entry_list *a)
{
    int width = value_width(a);
    int n = of->n / width;
    void *dense = dense_form(a, of->scales);
    double *rising = job_allocate(n, sizeof *rising);
    int failure = width == 1 ? LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'L', n, dense, n, rising)
                             : LAPACKE_zheevd(LAPACK_COL_MAJOR, 'V', 'L', n, dense, n, rising);
    EXPECT(failure == 0, "LAPACK found no eigenvalues");
    for (size_t k = 0; k < (size_t)n; k++) {
        const double *vector = (double *)dense + k * of->n;
        set_triplet(of, width, k, rising[k], vector, vector);
        of->determinant_argument += rising[k] < 0 ? M_PI : 0;
    }
    free(rising);
    free(dense);
}

/* Of singular vectors, since LU's growth can give A itself a wrong one. Overwrites them. */
static double determinant_argument(int n, int width, void *unitary)
{
    lapack_int *swaps = job_allocate(n, sizeof *swaps);
    int failure = width == 1 ? LAPACKE_dgetrf(LAPACK_COL_MAJOR, n, n, unitary, n, swaps)
                             : LAPACKE_zgetrf(LAPACK_COL_MAJOR, n, n, unitary, n, swaps);
    EXPECT(failure == 0, "LAPACK's singular vectors are dependent");
    double argument = 0;
    for (int k = 0; k < n; k++) {
        const double *pivot = (double *)unitary + (size_t)k * (n + 1) * width;
        argument += atan2(width == 1 ? 0 : pivot[1], pivot[0]) + (swaps[k] != k + 1 ? M_PI : 0);
    }
    free(swaps);
    return argument;
}

static void find_singular_values(spectrum *of, const entry_list *a)
{
    int width = value_width(a);
    int n = of->n / width;
    void *dense = dense_form(a, of->scales);
    double *falling = job_allocate(n, sizeof *falling);
    void *u = job_allocate((size_t)of->n * (n + 1), sizeof(double));
    void *vh = job_allocate((size_t)of->n * (n + 1), sizeof(double));
    int failure = width == 1
                      ? LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'A', n, n, dense, n, falling, u, n, vh, n)
                      : LAPACKE_zgesdd(LAPACK_COL_MAJOR, 'A', n, n, dense, n, falling, u, n, vh, n);
    EXPECT(failure == 0, "LAPACK found no singular values");
    double *v = dense;
    for (size_t k = 0, from = n - 1; k < (size_t)n; k++, from--) {
        for (size_t i = 0; i < (size_t)of->n; i++) {
            const double *value = (double *)vh + (i / width * n + from) * width;
            v[i] = i % width == 0 ? value[0] : -value[1];
        }
        set_triplet(of, width, k, falling[from], (double *)u + from * of->n, v);
    }
    of->determinant_argument =
        determinant_argument(n, width, u) + determinant_argument(n, width, vh);
    free(vh);
    free(u);
    free(falling);
    free(dense);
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
    }
    of.determinant_sign = cos(of.determinant_argument) < 0 ? -1 : 1;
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
    of.log_determinant /= value_width(a);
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
