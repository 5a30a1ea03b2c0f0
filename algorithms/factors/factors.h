/* factors/ makes a factor on a plan, and solves with it. The elimination of a front is in
 * elimination.c, and the solve in sweeps.h.
 *
 * A factorisation has the blocks, the values and the state of one factor. It changes nothing that
 * the plan describes, so several can share one. The calls are collective. */
#ifndef ALGORITHMS_FACTORS_FACTORS_H
#define ALGORITHMS_FACTORS_FACTORS_H

#include "algorithms/factors/components.h"
#include "algorithms/fronts/plan.h"
#include "algorithms/indefinite/scaling.h"
#include "algorithms/matrix/derived.h"
#include "algorithms/vector/algebra.h"
#include "codelets/factor/pivots.h"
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
    int first_part;           /* of the permuted vector */
} stored_front;

/* In bytes, by estimate. */
typedef struct footprint {
    int64_t factor;   /* on all ranks together */
    int64_t peak;     /* of the fullest owner */
    int64_t host;     /* that this rank will need */
    int64_t *spilled; /* by local GPU: the part of that for what it cannot hold */
    bool is_claimed;
} footprint;

/* What LDL^T and LU have beside their triangles; see codelets/pivoting/turns.h. The first two go by
 * the plan's pivot_parts. */
typedef struct sign_blocks {
    coppice_block **turns;
    coppice_block **scales;
    coppice_block **permuted; /* one plane's scales on their way, by the local sweep_parts */
} sign_blocks;

/* How far up the ladder of direct/ladder.h a factor has come. */
typedef enum standing {
    FACTOR_SUBMITTED,
    FACTOR_CORRECTED, /* of LDL^T or LU: its perturbed pivots are */
    FACTOR_VERIFIED,
    FACTOR_IN_DOUBT,
    FACTOR_UNCORRECTED
} standing;

enum { MOST_GROUNDED = 32 };

typedef struct factorisation {
    /* What depends on the plan. */
    store home;
    front_plan *plan;
    bool is_float;        /* the plan is made for doubles, and so serves both */
    stored_front *fronts; /* as the plan's; NULL until they are described */
    footprint bytes;
    update_piece *pieces; /* room for those of any tile */
    gather_link *links;   /* and of any segment */
    coppice_block **groups;
    coppice_block *tile_scratch; /* for products of tiles, from the first need on */
    struct solve_workspace *workspaces[SLAB_WIDTH + 1]; /* by number of columns */
    coppice_block **summaries; /* a pivot_summary of each owner, and then their least */
    int64_t summaries_end;     /* they serve a task graph until times_settled reaches this */

    /* The same, from the first LDL^T or LU on. */
    sign_blocks signs;
    equilibration scaling[2]; /* by plane */
    bool ignores_matching;    /* as the start of that */
    part_results coefficients;

    /* The values. The fronts read them from `groups`, or in place from its only element. A matrix
     * with only a part of the pattern passes through `filled` first. */
    store lasting;
    matrix_values *factored; /* which solves refine against */
    /* Every other column of theirs is negated, as they are complex and symmetric. All that solves
     * with them then gives the conjugate of A's solution. Before any are held, this is a guess. */
    bool is_conjugated;
    derived_matrix transpose; /* of those, from the first need on */
    pattern_fit fit;
    coppice_block **filled; /* by part of the pattern's entries */
    bool allows_singular;
    matrix_components components;    /* none if singular systems are allowed */
    int64_t grounded[MOST_GROUNDED]; /* rows of the plan, from 0 */
    int grounded_count;
    bool was_searched; /* for null pivots, after Cholesky */
    bool were_triangles_probed;
    bool expects_ties; /* as earlier values had some, so a task graph waits to test them */
    bool has_warned;

    /* The factor. */
    bool is_factored;      /* or submitted to be; a failure of its stage clears this */
    bool was_factored;     /* ever */
    int64_t failed_column; /* in the matrix's numbering; or -1 */
    bool is_pivoted;       /* LDL^T or LU, by this rule: */
    pivot_rule rule;
    standing standing;
    bool is_well_conditioned; /* as verified, but for its null space */
    bool are_ties_held;       /* or that is submitted to be tested; see direct/loose_ties.h */
    bool has_summary;
    pivot_summary summary;
    struct perturbation *perturbation; /* NULL without one */
    bool is_delicate;   /* one has needed more than a task graph can do, so the next waits there */
    bool is_transposed; /* solves are with A^T, for the time being */
} factorisation;

static inline bool is_lu(const factorisation *factors)
{
    return factors->plan->asked.is_unsymmetric;
}

static inline value_layout layout_of(const factorisation *factors)
{
    arithmetic complex_kind =
        factors->is_conjugated ? SYMMETRIC_ARITHMETIC : CONJUGATING_ARITHMETIC;
    arithmetic real_kind = factors->is_float ? FLOAT_ARITHMETIC : REAL_ARITHMETIC;
    return (value_layout){factors->plan->width == 1 ? real_kind : complex_kind,
                          planes_of(factors->plan)};
}

/* The planes of LU stand for the rows of A and for its columns. A solve takes its loads in one, and
 * gives its solution in the other. */
static inline int load_plane(const factorisation *factors)
{
    return is_lu(factors) && factors->is_transposed;
}

static inline int solution_plane(const factorisation *factors)
{
    return is_lu(factors) && !factors->is_transposed;
}

static inline void transpose_solves(factorisation *factors)
{
    factors->is_transposed = !factors->is_transposed;
}

static inline coppice_block *const *load_scales(const factorisation *factors)
{
    return factors->scaling[load_plane(factors)].scales.blocks;
}

static inline coppice_block *const *solution_scales(const factorisation *factors)
{
    return factors->scaling[solution_plane(factors)].scales.blocks;
}

/* Whether the values may differ from their transpose, if only by rounding. */
static inline bool needs_transpose(const factorisation *factors)
{
    return is_lu(factors) || factors->factored->matrix->symmetry != NULL;
}

/* That solves are refined against. */
static inline const matrix_values *solved_values(const factorisation *factors)
{
    return factors->is_transposed && needs_transpose(factors) ? factors->transpose.matrix->values
                                                              : factors->factored;
}

/* Whether a solution is to show a singular matrix; see examination.h. */
static inline bool is_examined(const factorisation *factors)
{
    return !factors->allows_singular && !factors->is_well_conditioned;
}

static inline bool examines_energy(const factorisation *factors)
{
    return is_examined(factors) && !is_lu(factors);
}

/* Whether LDL^T's scales start from those of a matching, which may be of other values. */
static inline bool may_have_drifted(const factorisation *factors)
{
    return factors->is_pivoted && !is_lu(factors) && factors->plan->scales != NULL &&
           !factors->ignores_matching;
}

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

static inline pivot_blocks signs_of(const factorisation *factors, const front *of, int segment)
{
    int part = stored(factors, of)->first_part + segment;
    return factors->is_pivoted
               ? (pivot_blocks){factors->signs.turns[part], factors->signs.scales[part],
                                factors->rule, layout_of(factors)}
               : (pivot_blocks){.layout = layout_of(factors)};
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

/* Its life, in factorise.c. Start it with the context of `home`, its plan and the fields that the
 * options set, and release it even after a failure. Describing takes none of the blocks' memory;
 * `analysed` is the matrix of the plan, or NULL. */
coppice_status describe_factors(factorisation *factors, const coppice_matrix *analysed);
void release_factors(factorisation *factors);

/* Waits. Keeps the values, and gives up all that depends on the old plan. */
coppice_status change_plan(factorisation *factors, front_plan *plan);

/* The same for the type of the factor, unless it has that already. */
coppice_status change_precision(factorisation *factors, bool is_float);

/* No task may be left unsettled. For a plan of another pattern: it gives up the values too. */
void start_factors_again(factorisation *factors, front_plan *plan);

/* Not collective. Whether its values can be taken, as far as its shape tells. */
coppice_status check_matrix(const front_plan *plan, coppice_matrix *matrix);

/* Submits the inspection of the matrix's values, and holds them. Unless it refuses the matrix at
 * once, there is then no factor. It waits only as coppice_solver_factor does. */
coppice_status take_values(factorisation *factors, coppice_matrix *matrix, bool may_be_unsymmetric);

/* Gives `transpose` those values. It waits only the first time. */
coppice_status submit_transpose(factorisation *factors);

/* Of those values, as a stage: LDL^T or LU by the rule, or Cholesky if that is NULL. */
coppice_status submit_factorisation(factorisation *factors, const pivot_rule *rule);
coppice_status refuse_as_indefinite(factorisation *factors, int64_t column);

/* Those values in the form of the analysed pattern, by its parts. */
coppice_block *const *submit_pattern_values(const factorisation *factors);

/* While they are still the matrix's present ones. It waits as update_components does. */
coppice_status track_components(factorisation *factors);

/* In signs.c. The first equilibrates the values; the second is what pivoting takes more of an
 * owner.
 */
coppice_status submit_scales(factorisation *factors);
int64_t pivoting_bytes(const front_plan *plan);

/* In footprint.c. The first is local: it gives the subtrees their scratch, and estimates this
 * rank's memory. The second makes sure, once, that the hosts and GPUs can hold it. */
coppice_status plan_memory(factorisation *factors);
coppice_status claim_memory(factorisation *factors);

/* expect_work, for the elimination, and for both sweeps with the residual that follows them. */
void expect_factoring(const factorisation *factors);
void expect_sweeps(const factorisation *factors, int32_t columns);

/* In elimination.c. The tasks of all fronts, once their values are on the way; and the size of
 * `tile_scratch`. */
int64_t scratch_for_tiles(const factorisation *factors);
void submit_elimination(const factorisation *factors);

/* In determinant.c. The first waits, and sets `summary`. The second only submits: the least ratio
 * becomes the first double of a block. */
coppice_status summarise_pivots(factorisation *factors);
coppice_status submit_least_pivot(factorisation *factors, coppice_block **least);

/* Whether Cholesky's smallest pivot, once summarised, is at the level of rounding. */
bool has_rounded_pivot(const factorisation *factors);

#endif
