/* solve/ has the tasks of the forward and the backward sweep.
 *
 * This one takes the columns of L in a branch (fronts/branch.h). */
#ifndef CODELETS_FACTOR_SOLVE_SOLVE_BRANCH_H
#define CODELETS_FACTOR_SOLVE_SOLVE_BRANCH_H

#include "codelets/fronts/branch.h"
#include "codelets/pivoting/turns.h"

/* A step of a sweep. Its arrays count scalars of its width. */
typedef struct solve_step {
    coppice_context *context;
    sweep direction;
    int plane;
    arithmetic kind;
    coppice_order order;
} solve_step;

typedef struct branch_factor {
    const branch *shape;
    coppice_block *const *blocks;
    value_layout layout;
    bool has_turns; /* the backward sweep then starts with S */
} branch_factor;

/* `x` has the rows of the branch's columns, and is solved in place. `boundary` has the rows that
 * its root updates: the forward sweep writes their update, and the backward sweep reads their x. */
void submit_sweep_branch(solve_step step, branch_factor of, int32_t columns, coppice_block *x,
                         coppice_block *boundary, coppice_block *scratch);

/* Both sweeps of a whole branch, from the step's plane on. b and x are in the matrix's order, and
 * may be one block. Conjugating values conjugate the vector between the sweeps. */
void submit_solve_branch(solve_step step, branch_factor of, int32_t columns, coppice_block *x,
                         coppice_block *b, coppice_block *scratch);

/* A GPU keeps a vector for every supernode and right-hand side. If those would be large beside the
 * factor or `room`, it solves in several passes. */
int64_t branch_scratch_bytes(const branch *of, int32_t columns, int width, int64_t room);

/* A GPU's scratch starts with the counters of the tickets. */
enum { TICKET_BYTES = 16 };

typedef struct solve_branch_arguments {
    const branch *shape;
    sweep direction; /* unless it is whole */
    int planes[2];   /* by sweep */
    bool has_turns;
    bool conjugates;
    int32_t columns;
    int32_t columns_per_pass;
    int32_t plane_bytes[MOST_BRANCH_BLOCKS]; /* only as many as it has are passed */
} solve_branch_arguments;

/* The second is b or the boundary. The branch's blocks follow. */
enum { SOLVE_X, SOLVE_OTHER, SOLVE_SCRATCH, SOLVE_SCHEDULE, SOLVE_BLOCKS };

static inline const void *block_to_sweep(const solve_branch_arguments *given, void *const *data,
                                         sweep direction, int block)
{
    return (const char *)data[SOLVE_BLOCKS + block] +
           (int64_t)given->planes[direction] * given->plane_bytes[block];
}

/* A branch of several fronts has no CPU form, since cores take its fronts one by one. */
CODELETS_BY_SWEEP(solve_subtree_codelet);
CODELETS_BY_SWEEP(solve_branch_codelet);
coppice_task_function solve_branch_cuda;

#endif
