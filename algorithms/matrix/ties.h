/* The search for a loose tie of codelets/verdict/ties.h, for any solver.
 *
 * It solves a system whose solution it knows. What the solver gets wrong is a *motion* that A does
 * not resist. In a singular matrix that is a null vector, and harmless. But if it strains rows far
 * softer than those whose terms cancel, they would resist it, had rounding not lost them.
 *
 * The calls are collective, and the values have been inspected. All but the first need products
 * with one column prepared. */
#ifndef ALGORITHMS_MATRIX_TIES_H
#define ALGORITHMS_MATRIX_TIES_H

#include "algorithms/matrix/residual.h"

/* Waits. Whether there is a tie at all, loose or held. */
coppice_status find_stiff_rows(const matrix_values *a, bool *has_any);

/* The same by tasks alone, which overwrite both slabs. Unless the last two are NULL, as in
 * coupling_blocks, the open stage fails at a tie that may be loose. */
void submit_couplings(const matrix_values *a, slab v, slab spare, coppice_block *sizes,
                      coppice_block *least_pivot);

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
} tie_search;

typedef struct loose_tie {
    double stiffness; /* roughly the force that moves it by 1; zero if there is none */
    slab weights;     /* of the rows in that force */
} loose_tie;

/* Waits. It takes one solve, or for a loose tie two, and as many with the transpose. */
coppice_status find_loose_tie(const tie_search *search, loose_tie *found);

/* The sizes of what it returns, with one component, go to has_slipped. It overwrites the system's
 * residual and `spare`. */
coppice_status submit_tie_forces(const loose_tie *tie, const solved_system *system, slab spare,
                                 solved_system *on_tie);

/* Whether the force that one x leaves on the tie, or that rounding could hide there, would move it
 * by over a hundredth of x. */
static inline bool has_slipped(const loose_tie *tie, const solution_sizes *sizes)
{
    const double *of = sizes->of;
    double force = of[LARGEST_RESIDUAL] + DBL_EPSILON / 4 * of[LARGEST_B];
    return force > 0.01 * tie->stiffness * of[LARGEST_X];
}

coppice_status refuse_loose_tie(void);

#endif
