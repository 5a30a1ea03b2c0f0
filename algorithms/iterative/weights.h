/* What the sizes of the rows decide. The calls are collective, and overwrite z, p and q. */
#ifndef ALGORITHMS_ITERATIVE_WEIGHTS_H
#define ALGORITHMS_ITERATIVE_WEIGHTS_H

#include "algorithms/iterative/iteration.h"

/* The sum of the magnitudes in each row; positive even if the row is empty. */
void submit_row_divisors(const iteration *it, slab divisors);

/* Of a complex matrix's diagonal, as in codelets/sparse/imaginary.h. */
void submit_imaginary_parts(const iteration *it, slab imaginary);

/* Waits. The real part of the diagonal, with a row's divisor in place of an entry that is zero, or
 * tiny in both its row and its column. */
void choose_pivots(const iteration *it, const part_results *coefficients, slab pivots);

/* Waits. A row is *soft* if its divisor is under the root of the tolerance times the largest.
 * Returns roughly the most that another row has in the columns of the soft ones, or of the very
 * softest if that is less; or 0 if the rows are too alike for any to be a penalty. */
double find_soft_support(iteration *it);

/* Waits. Roughly the largest element of r over the terms of its row. Unlike a divisor, those do not
 * hide a row that has a huge entry for an unknown in a tiny unit. */
double imbalance_of_terms(iteration *it, double largest_x);

/* A residual over these is at least as long as both relative residuals, and within the root of 2 of
 * the longer. */
void submit_allowances(const iteration *it, const cg_sums *right_side, slab allowances);

#endif
