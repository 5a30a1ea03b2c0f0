/* The forward and backward sweeps, x = P^T L^-T S L^-1 P b, each task where its part of L lies. For
 * LU they go forward in the plane of the loads, and back in the other. */
#ifndef ALGORITHMS_FACTORS_SWEEPS_H
#define ALGORITHMS_FACTORS_SWEEPS_H

#include "algorithms/factors/examination.h"
#include "algorithms/factors/factors.h"

/* Another owner's sum of products for a segment. */
typedef struct partial_sum {
    coppice_block *data;
    bool is_started;
} partial_sum;

/* The root of a branch has these two segments, and the fronts below it have none. */
enum { OWN_COLUMNS, BOUNDARY };

static inline bool is_swept_by_tiles(const front *of)
{
    return of->branch == NULL && !of->is_within_branch;
}

static inline int vector_segments(const front *of)
{
    return of->branch != NULL ? 2 : of->is_within_branch ? 0 : of->segments;
}

typedef struct front_vector {
    coppice_block **segments;
    partial_sum *partials; /* by segment, then by the front's owner; NULL with one owner */
} front_vector;

/* The blocks of a solve with one number of columns. */
typedef struct solve_workspace {
    store home;
    int32_t columns;
    front_vector *fronts;
    coppice_block *scratch;
    coppice_block **pivot_blocks;       /* by part of the permuted vector */
    coppice_block **local_pivot_blocks; /* the same, without other ranks' */

    /* Of refinement. */
    slab right_side;
    slab residual;
    slab correction;
    slab last_residual; /* after that correction */
    slab spare;         /* for the correction of perturbed pivots */
    examiner examiner;
} solve_workspace;

/* In workspace.c. Collective. */
coppice_status prepare_workspace(factorisation *factors, int32_t columns);
void free_workspaces(factorisation *factors);

/* Collective. x may be b. */
void submit_sweeps(const factorisation *factors, slab b, slab x);

#endif
