/* Keeping conjugate gradients within the range of doubles. All scales are powers of two, so they
 * change no digit. */
#ifndef ALGORITHMS_CG_SCALING_H
#define ALGORITHMS_CG_SCALING_H

#include "algorithms/cg/iteration.h"

/* Collective; waits. Returns the exponent by which to shift b and x, and sets the weights of the
 * sums to suit the result. */
int choose_scales(cg_iteration *cg);

/* v *= 2^exponent. */
void submit_shift(const cg_iteration *cg, slab v, int exponent);

/* product = D^exponent v, for the diagonal D and an exponent of 1 or -1. */
void submit_diagonal_product(const cg_iteration *cg, int exponent, slab v, slab product);

#endif
