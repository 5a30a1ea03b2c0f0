/* A factorisation: the blocks, the values and the state of one factor on a plan. It changes nothing
 * that the plan describes, so several can share one. The calls are collective. */
#ifndef ALGORITHMS_DIRECT_FACTORS_H
#define ALGORITHMS_DIRECT_FACTORS_H

#include "algorithms/direct/components.h"
#include "algorithms/fronts/plan.h"
#include "codelets/array/gather.h"
#include "codelets/fronts/assemble_tile.h"
#include "runtime/status.h"

#include <coppice/solver.h>

typedef struct stored_tile {
    coppice_block *data; /* every rank describes it; a subtree has none for tile (1, 0) */
    bool retires;        /* to the host once it is finished, because its GPU is too small */
} stored_tile;

typedef struct stored_front {
    stored_tile *tiles;       /* as the plan's */
    coppice_block **cuttings; /* see assembly.c */
    coppice_operand scratch;  /* a subtree's */
} stored_front;

/* In bytes, by estimate. */
typedef struct footprint {
    int64_t factor;   /* on all ranks together */
    int64_t peak;     /* of the fullest owner */
    int64_t host;     /* that this rank will need */
    int64_t *spilled; /* by local GPU: the part of that for what it cannot hold */
    bool is_claimed;
} footprint;

typedef struct factorisation {
    store home;
    front_plan *plan;
    bool allows_singular;
    stored_front *fronts; /* as the plan's */
    footprint bytes;
    update_piece *pieces; /* room for those of any tile */
    gather_link *links;   /* and of any segment */

    /* The way of the values. The fronts read them from `groups`, or in place from its only
     * element. A matrix with only a part of the pattern passes through `filled` first. */
    matrix_values *factored; /* which solves refine against */
    pattern_fit fit;
    coppice_block **filled; /* by part of the pattern's entries */
    coppice_block **groups;

    bool is_factored;             /* or submitted to be; a failure of its stage clears this */
    int64_t failed_column;        /* in the matrix's numbering; or -1 */
    matrix_components components; /* of `factored`; none if singular systems are allowed */
    struct solve_workspace *workspaces[SLAB_WIDTH + 1]; /* by number of columns */

    /* See determinant.c. */
    bool has_pivots;
    coppice_pivots pivots;
    coppice_block **summaries; /* a pivot_summary of each owner, and then their least */
    int64_t summaries_end;     /* they serve a task graph until times_settled reaches this */
} factorisation;

static inline stored_front *stored(const factorisation *factors, const front *of)
{
    return &factors->fronts[of - factors->plan->fronts];
}

static inline stored_tile *stored_at(const factorisation *factors, const front *of, int row,
                                     int column)
{
    return &stored(factors, of)->tiles[packed_size(row) + column];
}

static inline tile tile_at(const factorisation *factors, const front *of, int row, int column)
{
    return (tile){stored_at(factors, of, row, column)->data, segment_size(of, row),
                  segment_size(of, column)};
}

static inline coppice_block *values_of(const factorisation *factors, const front_tile *of)
{
    return of->entries.count > 0 ? factors->groups[of->group] : NULL;
}

static inline coppice_status require_factor(const factorisation *factors)
{
    return factors->is_factored
               ? COPPICE_OK
               : FAIL(COPPICE_NOT_FACTORED, "there is no factor: the matrix has not been "
                                            "factored, or its last factorisation failed");
}

/* Its life, in factorise.c. Start it with its context, its plan and `allows_singular`, and release
 * it even after a failure. Describing takes none of the blocks' memory; `analysed` is the matrix of
 * the plan. Factoring waits only as coppice_solver_factor does. */
coppice_status describe_factors(factorisation *factors, const coppice_matrix *analysed);
coppice_status factor_matrix(factorisation *factors, coppice_matrix *matrix);
void release_factors(factorisation *factors);

/* In footprint.c. The first is local: it gives the subtrees their scratch, and estimates this
 * rank's memory. The second makes sure, once, that the hosts and GPUs can hold it. */
coppice_status plan_memory(factorisation *factors);
coppice_status claim_memory(factorisation *factors);

/* In cholesky.c. The tasks of all fronts, once their values are on the way. */
void submit_cholesky(const factorisation *factors);

/* In determinant.c. The first waits, and sets `pivots`. The second only submits: the least ratio
 * becomes the first double of a block. */
coppice_status summarise_pivots(factorisation *factors);
coppice_status submit_least_pivot(factorisation *factors, coppice_block **least);

#endif
