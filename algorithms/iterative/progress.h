/* How near x is to a solution, by its true residual. */
#ifndef ALGORITHMS_ITERATIVE_PROGRESS_H
#define ALGORITHMS_ITERATIVE_PROGRESS_H

#include "algorithms/iterative/iteration.h"

#include <float.h>

/* Of a row of A x, relative to its terms. */
#define ROUNDING (8 * DBL_EPSILON)

typedef struct progress {
    double tolerance;
    cg_sums right_side;
    int64_t steps;
    double residual;        /* |b - Ax| / |b| */
    double scaled_residual; /* the same, with each row over its divisor */
    double imbalance;       /* the worst row's residual over the load; 0 until the others pass */
    double backward_error;
    bool is_at_rounding; /* the scaled residual can fall no further */

    /* What the steps have met. The first two end the solve. */
    bool is_indefinite;
    bool has_lost_direction; /* to NaN or Inf */
    bool has_broken_down;    /* in a way that the method explains, unless it converges after all */
} progress;

double relative_norm(double squares, double whole);

/* The plain residual alone is blind to all other rows once a few are huge, as with penalties. */
double worse_residual(const progress *at);

/* The worst test's figure over what it allows, so x passes if this is at most 1. */
double shortfall(const progress *at);

/* Collective; waits. r becomes b - A x, and the figures become its own. It overwrites z, p, q. */
coppice_status measure_progress(iteration *it, progress *at);

#endif
