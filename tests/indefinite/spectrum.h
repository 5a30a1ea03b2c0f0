/* The independent checker: LAPACK's dense eigenvalues and vectors of S A S, for a diagonal S. */
#ifndef TESTS_INDEFINITE_SPECTRUM_H
#define TESTS_INDEFINITE_SPECTRUM_H

#include "tests/support/entries.h"

/* The library counts eigenvalues within 1e-14 as zero, but its S is another. Those between these
 * bounds may count either way. */
#define SURELY_ZERO 3e-15
#define SURELY_NOT_ZERO 1e-11

typedef struct spectrum {
    int n;
    double *scales; /* S */
    double *values; /* rising, so the zeros follow the negative ones */
    double *vectors;
    int negative, zero, positive; /* those that surely are */
    int unclear;
    double smallest;              /* magnitude among those that are not surely zero; at most 1 */
    double log_determinant;       /* of A */
    double log_determinant_error; /* if each eigenvalue is off by 1 */
} spectrum;

/* Ruiz's S, which makes the largest magnitude of each row 1; to free(). */
double *equilibrating_scales(const entry_list *a);

/* backward_error_of in the system S A S. */
double scaled_backward_error(const entry_list *a, const double *scales, const double *b,
                             const double *x, int sides);

/* Its S makes the magnitudes of each row sum to about 1. Many do for a saddle point, so the search
 * starts from `guess`, unless that is NULL. */
spectrum spectrum_of(const entry_list *a, const double *guess);
void free_spectrum(spectrum *of);

/* Of S A S. The later ones follow it. */
const double *null_vector_of(const spectrum *of, int k);

/* The next two take one column, and a spectrum with no unclear eigenvalue. */

/* How far x is from the nearest solution of A x = b, over the size of the shortest; both in the
 * scaled system. */
double forward_error(const spectrum *of, const double *b, const double *x);

/* The shortest x that minimises |b - A x|, to free(). Accurate only if S is even. */
double *least_squares_solution(const spectrum *of, const double *b);

double dot(int n, const double *x, const double *y);

/* x loses its parts along those columns. */
void remove_parts(int n, double *x, const double *orthonormal, int columns);

#endif
