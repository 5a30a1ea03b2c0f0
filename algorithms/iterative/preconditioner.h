/* The three kinds of preconditioner: Jacobi's, a nearby factor, and the program's own function.
 * All but the first call are collective. */
#ifndef ALGORITHMS_ITERATIVE_PRECONDITIONER_H
#define ALGORITHMS_ITERATIVE_PRECONDITIONER_H

#include "algorithms/iterative/iteration.h"

coppice_status check_preconditioner(const iteration *it);

/* Release it even after a failure. */
coppice_status prepare_preconditioner(iteration *it);
void release_preconditioner(iteration *it);

/* z becomes an approximate solution for r. Only the program's function waits, or can fail. */
coppice_status precondition(iteration *it, slab r, slab z);

/* product = D^exponent v, for the pivots D and an exponent of -1, or if those are real of 1. */
void submit_diagonal_product(const iteration *it, int exponent, slab v, slab product);

#endif
