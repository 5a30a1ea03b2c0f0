/* Keeping an iteration within the range of doubles. All scales are powers of two, so they change no
 * digit. */
#ifndef ALGORITHMS_ITERATIVE_SCALING_H
#define ALGORITHMS_ITERATIVE_SCALING_H

#include "algorithms/iterative/iteration.h"

/* Collective; waits. Returns the exponent by which to shift b and x, and sets the weights of the
 * sums to suit the result. */
int choose_scales(iteration *it);

/* Magnitudes, each rounded down to a power of two. Both are 0 for a vector of zeros. */
typedef struct rough_sizes {
    double largest; /* of the vector */
    double least_divisor;
} rough_sizes;

/* Collective; waits. */
rough_sizes read_rough_sizes(iteration *it, slab v);

/* v *= 2^exponent. */
void submit_shift(const iteration *it, slab v, int exponent);

/* Collective; waits. The exponent that brings z near to r over the divisors, or 0 if it is. */
int shift_to_solution(iteration *it, slab r, slab z);

#endif
