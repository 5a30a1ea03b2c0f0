/* The vector steps of conjugate gradients. Each works out its own scalar from sums that stay on the
 * device, and does nothing once the iteration has stopped, so the host need look only now and then.
 */
#ifndef CODELETS_CG_STEPS_H
#define CODELETS_CG_STEPS_H

#include "codelets/array/array.h"

/* Each part of the vectors gives one of these, and their sum describes the whole. */
typedef struct cg_sums {
    double product; /* r . z, or another dot product */
    double squares; /* r . r */
    double steps;
    double faults; /* signs that the matrix is not positive definite */
} cg_sums;

/* A block of sums has room behind them for those of each thread block. */
enum { CG_SUMS = 4, CG_THREAD_BLOCKS = 512, CG_SUMS_ROWS = CG_SUMS * (CG_THREAD_BLOCKS + 1) };

/* One part of the vectors. `diagonal` is NULL unless it is the preconditioner; then z is unused. */
typedef struct cg_part {
    int32_t rows;
    bool counts_steps; /* true for one part */
    coppice_block *x;
    coppice_block *r;
    coppice_block *z;
    coppice_block *p;
    coppice_block *q;
    coppice_block *diagonal;
} cg_part;

/* Sets the product in `sums`, and keeps the rest. */
void submit_cg_dot(coppice_context *context, coppice_block *sums, int32_t rows, coppice_block *a,
                   coppice_block *b);

/* The totals from which a step takes its length, alpha = before.product / curvature.product. It is
 * 0 if before.squares is at most `enough`, or after a fault. */
typedef struct cg_step {
    coppice_block *before;
    coppice_block *curvature;
    double enough;
} cg_step;

/* r -= alpha q; then the part's new sums. */
void submit_cg_update(coppice_context *context, coppice_block *sums, const cg_part *part,
                      cg_step step);

/* x += alpha p, here because p is at hand. Then p = z + beta p, for beta = after.product /
 * before.product, or 0 if that is not defined. */
void submit_cg_direction(coppice_context *context, const cg_part *part, cg_step step,
                         coppice_block *after);

typedef struct cg_arguments {
    int32_t rows;
    bool counts_steps;
    bool has_diagonal;
    bool is_square; /* a dot product of one vector with itself */
    double enough;
} cg_arguments;

enum { UPDATE_SUMS, UPDATE_R, UPDATE_Q, UPDATE_BEFORE, UPDATE_CURVATURE, UPDATE_DIAGONAL };
enum {
    DIRECTION_P,
    DIRECTION_X,
    DIRECTION_Z,
    DIRECTION_BEFORE,
    DIRECTION_CURVATURE,
    DIRECTION_AFTER,
    DIRECTION_DIAGONAL
};

/* Returns alpha, or 0 for no step; and, if it counts steps, what this part adds to them. */
ON_HOST_AND_DEVICE static inline double cg_step_length(const cg_arguments *given,
                                                       const cg_sums *before,
                                                       const cg_sums *curvature, cg_sums *counts)
{
    bool goes_on = before->faults == 0 && before->squares > given->enough;
    bool takes_step = goes_on && curvature->product > 0;
    if (given->counts_steps) {
        counts->steps = before->steps + takes_step;
        counts->faults = before->faults > 0 || takes_step != goes_on;
    }
    return takes_step ? before->product / curvature->product : 0;
}

ON_HOST_AND_DEVICE static inline double cg_memory(const cg_sums *before, const cg_sums *after)
{
    return before->product > 0 ? after->product / before->product : 0;
}

coppice_task_function cg_dot_cuda, cg_update_cuda, cg_direction_cuda;

#endif
