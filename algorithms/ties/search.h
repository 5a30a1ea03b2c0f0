/* ties/ finds the loose ties of codelets/verdict/ties.h, for any solver. stiff_rows.h tells whether
 * the search is needed.
 *
 * The search solves a system whose solution it knows. What the solver gets wrong is a *motion* that
 * A does not resist. In a singular matrix that is a null vector, and harmless. But if it strains
 * rows far softer than those whose terms cancel, they would resist it, had rounding not lost them.
 *
 * The calls are collective. The values have been inspected, and products with one column prepared.
 */
#ifndef ALGORITHMS_TIES_SEARCH_H
#define ALGORITHMS_TIES_SEARCH_H

#include "algorithms/matrix/residual.h"

/* x becomes the solution for b, as well as the solver can find it. It may overwrite b. */
typedef coppice_status tie_solver(void *object, bool is_transposed, slab b, slab x);

typedef struct tie_search {
    store *home; /* for the search's blocks, and the result's */
    const matrix_values *a;
    const matrix_values *transpose; /* NULL if A is to stand for it */
    tie_solver *solve;
    void *object;
    /* The *slack* is the error that rounding leaves in a solution which moves the tie. */
    double harmless_slack;
    bool has_weak_links; /* see matrix_links */
} tie_search;

typedef struct loose_ties {
    bool are_any;
    slab compliances; /* roughly how far a unit of force on a row moves them */
    slab reach;       /* 1 in the rows that move with them, and else 0 */
} loose_ties;

/* Waits. It takes one solve, and one or two for each band of stiffness that it gets wrong. */
coppice_status find_loose_ties(const tie_search *given, loose_ties *found);

/* The sizes of `slips`, with one component, go to has_slipped. It overwrites the system's residual
 * and `spare`. */
coppice_status submit_slips(const loose_ties *ties, const solved_system *system, slab spare,
                            solved_system *slips);

/* Whether the force that one x leaves on a tie, or that rounding could hide there, would move it by
 * over a hundredth of the x that it reaches. */
static inline bool has_slipped(const solution_sizes *sizes)
{
    return sizes->of[LARGEST_RESIDUAL] > 0.01 * sizes->of[LARGEST_X];
}

coppice_status refuse_loose_tie(void);

#endif
