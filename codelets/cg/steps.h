/* cg/ has the vector steps of conjugate gradients. Each works out its own scalar from sums that
 * stay on the device, and does nothing once the iteration has stopped, so the host need look only
 * now and then.
 */
#ifndef CODELETS_CG_STEPS_H
#define CODELETS_CG_STEPS_H

#include "codelets/array/array.h"

/* Each part of the vectors gives one of these, and their sum describes the whole. The counts are
 * doubles too, so that a gather can add them as an array. */
typedef struct cg_sums {
    double product;        /* r . z, or another dot product */
    double squares;        /* |r|^2 */
    double scaled_squares; /* |D^-1 r|^2, for the diagonal D */
    double steps;
    double faults; /* signs that the matrix is not positive definite */
} cg_sums;

/* A block of sums has room behind them for those of each thread block. */
enum { CG_SUMS = 5, CG_THREAD_BLOCKS = 512, CG_SUMS_ROWS = CG_SUMS * (CG_THREAD_BLOCKS + 1) };

/* Both factors of each term are multiplied by a power of two, which keeps that sum in range. */
typedef struct cg_weights {
    double product;
    double squares;
    double scaled_squares;
} cg_weights;

/* Near underflow a product gives no step length. */
#define CG_LEAST_PRODUCT 0x1p-1000

/* What the sums mean, and at which the iteration stops. */
typedef struct cg_goal {
    cg_weights weights;
    double squares;
    double scaled_squares;
} cg_goal;

/* One part of the vectors. z is NULL if the diagonal is the preconditioner. */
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
                   coppice_block *b, cg_weights weights);

/* The totals from which a step takes its length, alpha = before.product / curvature.product. It is
 * 0 once the goal is met, or after a fault. */
typedef struct cg_step {
    coppice_block *before;
    coppice_block *curvature;
    cg_goal goal;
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
    bool is_jacobi;
    cg_goal goal;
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

ON_HOST_AND_DEVICE static inline double cg_term(const cg_weights *weights, double a, double b)
{
    return (a * weights->product) * (b * weights->product);
}

ON_HOST_AND_DEVICE static inline void cg_add_row(cg_sums *sums, const cg_weights *weights,
                                                 double residual, double pivot)
{
    double quotient = residual / pivot;
    double plain = residual * weights->squares;
    double scaled = quotient * weights->scaled_squares;
    sums->product += cg_term(weights, residual, quotient);
    sums->squares += plain * plain;
    sums->scaled_squares += scaled * scaled;
    sums->faults += pivot <= 0;
}

ON_HOST_AND_DEVICE static inline bool cg_goes_on(const cg_goal *goal, const cg_sums *state)
{
    return state->faults == 0 && state->product > CG_LEAST_PRODUCT &&
           (state->squares > goal->squares || state->scaled_squares > goal->scaled_squares);
}

/* Returns alpha, or 0 for no step; and, if it counts steps, what this part adds to them. */
ON_HOST_AND_DEVICE static inline double cg_step_length(const cg_arguments *given,
                                                       const cg_sums *before,
                                                       const cg_sums *curvature, cg_sums *counts)
{
    bool goes_on = cg_goes_on(&given->goal, before);
    bool takes_step = goes_on && curvature->product > 0;
    if (given->counts_steps) {
        counts->steps = before->steps + takes_step;
        /* A step that is due but has no positive curvature shows that A is not positive
         * definite. */
        counts->faults = before->faults > 0 || takes_step != goes_on;
    }
    return takes_step ? before->product / curvature->product : 0;
}

/* beta. It is 0 at the start of a run, whose sums before are zeros. */
ON_HOST_AND_DEVICE static inline double cg_memory(const cg_sums *before, const cg_sums *after)
{
    return before->product > 0 ? after->product / before->product : 0;
}

coppice_task_function cg_dot_cuda, cg_update_cuda, cg_direction_cuda;

#endif
