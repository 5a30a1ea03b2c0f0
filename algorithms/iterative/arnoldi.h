/* One cycle of flexible GMRES: Arnoldi's process, and the combination of its directions that leaves
 * the least residual. It knows the system only by two functions, which also choose its scale.
 * The calls are collective, and wait. */
#ifndef ALGORITHMS_ITERATIVE_ARNOLDI_H
#define ALGORITHMS_ITERATIVE_ARNOLDI_H

#include "algorithms/vector/algebra.h"

/* Both take single columns, which are never the same. */
typedef struct arnoldi_system {
    void *object;
    /* z becomes an approximate solution for v, which it may overwrite. It may vary from call to
     * call. Its status is the same on every rank. */
    coppice_status (*precondition)(void *object, slab v, slab z);
    void (*submit_product)(void *object, slab z, slab product);
    bool is_complex; /* so are the columns, and the shares of the directions */
} arnoldi_system;

typedef struct arnoldi {
    store home;
    arnoldi_system system;
    int most_steps;
    slab residual;   /* the caller sets it before a cycle, which overwrites it */
    slab correction; /* the cycle's solution for that */

    slab spare;
    int32_t width;    /* of the slabs of the next two */
    slab *basis;      /* orthonormal */
    slab *directions; /* the preconditioner's answer to each column of that */
    part_results coefficients;

    /* Hessenberg's matrix by packed columns, and the residual in the basis, once rotations have
     * made the matrix triangular. Its diagonal and the elements below are real. */
    double _Complex *triangle;
    double _Complex *remainder;
    double _Complex *cosines;
    double *sines;
    double *lengths;         /* of its columns */
    double _Complex *shares; /* of the directions in the correction */
} arnoldi;

/* End it even after a failure. */
coppice_status start_arnoldi(coppice_context *context, const partition *parts, int most_steps,
                             arnoldi_system system, arnoldi *made);
void end_arnoldi(arnoldi *made);

/* A cycle ends as soon as it meets one of these. The residual is in the 2-norm. */
typedef struct cycle_goal {
    int64_t steps;
    double residual;
    double reduction; /* of the residual that it starts with */
} cycle_goal;

typedef enum breakdown {
    NO_BREAKDOWN,
    DIRECTION_IS_NULL, /* its product adds only rounding to those before */
    DIRECTION_IS_NOT_FINITE
} breakdown;

typedef struct cycle_outcome {
    int steps;
    double first_residual;
    double last_residual; /* by the recurrence */
    breakdown breakdown;  /* of the last step, which the correction then leaves out */
} cycle_outcome;

coppice_status run_cycle(arnoldi *with, cycle_goal goal, cycle_outcome *outcome);

#endif
