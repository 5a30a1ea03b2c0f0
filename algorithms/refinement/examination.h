/* The closer test of a solution that has grown large, by tasks alone. */
#ifndef ALGORITHMS_REFINEMENT_EXAMINATION_H
#define ALGORITHMS_REFINEMENT_EXAMINATION_H

#include "algorithms/refinement/refinement.h"

/* Whether small rows must be judged by their own scale: the triangles may differ. */
static inline bool weighs_rows(const refinement *with)
{
    return with->a->matrix->symmetry != NULL;
}

/* A correction of x, and the residual that it was solved for. */
typedef struct correction {
    slab residual;
    slab step;
} correction;

/* Collective; waits. By column, and then by component. `step` may be NULL. */
const solution_sizes *read_sizes(const refinement *with, const solved_system *system,
                                 const slab *step);

/* Collective. Submits a stage that fails unless x can be relied on. `last` may be NULL if singular
 * systems are allowed. */
void submit_examination(const refinement *with, const solved_system *system,
                        const correction *last);

#endif
