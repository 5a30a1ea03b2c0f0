/* The closer test of a solution that has grown large, by tasks alone. */
#ifndef ALGORITHMS_FACTORS_EXAMINATION_H
#define ALGORITHMS_FACTORS_EXAMINATION_H

#include "algorithms/distribution/results.h"
#include "algorithms/matrix/residual.h"

typedef struct window_results {
    solution_sizes *measured; /* room for the host to read the sizes */
    part_results sizes;
    part_results energy;
    part_results correction_energy;
} window_results;

/* For one number of columns. Start it with its store. */
typedef struct examiner {
    store *home;
    coppice_block *component_count; /* NULL while no loose part is looked for */
    bool has_energy;
    bool may_retry;             /* see verdict.h */
    bool has_loose_scales;      /* the same */
    coppice_block *drift;       /* of the scales; NULL if that is not judged */
    bool *has_failed;           /* is set by a failure, unless it is NULL */
    window_results results[31]; /* for windows of 2^k components, once they are needed */
} examiner;

/* Small rows must be judged by their own scale if the triangles may differ. */
static inline verdict_arguments verdict_arguments_of(const examiner *with,
                                                     const solved_system *system)
{
    return (verdict_arguments){system->x.columns,
                               system->components.window,
                               system->is_unsymmetric || system->a->matrix->symmetry != NULL,
                               system->factor,
                               with->has_energy,
                               with->drift != NULL,
                               with->may_retry,
                               system->is_unsymmetric,
                               with->has_loose_scales};
}

/* A correction of x, and the residual that it was solved for. */
typedef struct correction {
    slab residual;
    slab step;
} correction;

/* Collective. Before the calls below: make room for the results of the system's window, whose width
 * is a power of two. */
coppice_status prepare_results(examiner *with, const solved_system *system);

/* Collective. By column, and then by component. `step` may be NULL. */
coppice_block *submit_total_sizes(examiner *with, const solved_system *system, const slab *step);

/* The same for the host, which waits. */
const solution_sizes *read_sizes(examiner *with, const solved_system *system, const slab *step);

/* Collective, and only submits. Adds the step to the columns of x whose errors call for it. */
coppice_status add_where_needed(examiner *with, solved_system system, slab step);

/* Collective. Submits a stage that fails unless x can be relied on in the system's window. `last`
 * is unused if energies are not examined. `least_pivot` is NULL unless
 * the window may end with several components as one; the stage then fails too if one of them could
 * be loose. */
void submit_examination(examiner *with, const solved_system *system, const correction *last,
                        coppice_block *least_pivot);

#endif
