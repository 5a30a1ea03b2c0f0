/* The closer test of a solution that has grown large, by tasks alone. */
#ifndef ALGORITHMS_DIRECT_EXAMINATION_H
#define ALGORITHMS_DIRECT_EXAMINATION_H

#include "algorithms/direct/refinement.h"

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

/* Collective. Before the next two: make room for the results of the system's window, whose width is
 * a power of two. */
coppice_status prepare_results(const refinement *with, const solved_system *system);

/* Collective; waits. By column, and then by component. `step` may be NULL. */
const solution_sizes *read_sizes(const refinement *with, const solved_system *system,
                                 const slab *step);

/* Collective. Submits a stage that fails unless x can be relied on in the system's window. `last`
 * may be NULL if singular systems are allowed. `least_pivot` is NULL unless the window may end with
 * several components as one; the stage then fails too if one of them could be loose. */
void submit_examination(const refinement *with, const solved_system *system, const correction *last,
                        coppice_block *least_pivot);

#endif
