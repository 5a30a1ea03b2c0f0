/* The independent checker: LAPACK's dense eigenvalues and vectors of a balanced R A C. If A is not
 * symmetric, its singular values stand for the eigenvalues. Those of a complex matrix come from
 * complex LAPACK, and are listed twice, as those of its real form. */
#ifndef TESTS_INDEFINITE_SPECTRUM_H
#define TESTS_INDEFINITE_SPECTRUM_H

#include "tests/indefinite/scaling.h"

/* The library counts eigenvalues within 1e-14 as zero, but its scaling is another. Those between
 * these bounds may count either way. */
#define SURELY_ZERO 3e-15
#define SURELY_NOT_ZERO 1e-11

typedef struct spectrum {
    int n;
    scaling scales;
    double *values;               /* rising, so the zeros follow the negative ones */
    double *left, *right;         /* R A C = left diag(values) right^T */
    int first_zero;               /* among the values */
    int negative, zero, positive; /* those that surely are */
    int unclear;
    double smallest;              /* magnitude among those that are not surely zero; at most 1 */
    double log_determinant;       /* of A */
    double log_determinant_error; /* if each eigenvalue is off by 1 */
    double determinant_argument;
    int determinant_sign; /* of the real part */
} spectrum;

/* `drawn` is as for balancing_of. */
spectrum spectrum_of(const entry_list *a, const scaling *drawn);
void free_spectrum(spectrum *of);

/* Those of `left` or `right` that belong to the zeros. */
const double *null_vectors(const spectrum *of, const double *vectors);

/* The next two take one column, and a spectrum with no unclear eigenvalue. */

/* How far x is from the nearest solution of A x = b, over the size of the shortest; both in the
 * scaled system. */
double forward_error(const spectrum *of, const double *b, const double *x);

/* The shortest x that minimises |b - A x|, to free(). Accurate only if the scales are even. */
double *least_squares_solution(const spectrum *of, const double *b);

double dot(int n, const double *x, const double *y);

/* Of `count` doubles that are complex values. */
void multiply_by_i(size_t count, const double *x, double *product);

/* x loses its parts along those columns. */
void remove_parts(int n, double *x, const double *orthonormal, int columns);

#endif
