/* The automatic method factors only the symmetric core of a matrix that has one
 * (matrix/fixed_rows.h). The plan and the factor are then those of the core, and this is the way
 * from the caller's values and vectors to theirs. The calls are collective. */
#ifndef ALGORITHMS_DIRECT_CORE_H
#define ALGORITHMS_DIRECT_CORE_H

#include "algorithms/direct/solver.h"
#include "algorithms/factors/examination.h"
#include "algorithms/matrix/fixed_rows.h"

/* For one number of columns. */
typedef struct core_workspace {
    store home;
    step_room room;
    examiner examiner;
} core_workspace;

typedef struct symmetric_core {
    fixed_rows fixed;
    fixed_pattern pattern;
    core_workspace *workspaces[SLAB_WIDTH + 1];

    /* As a factorisation's, but for the solver's own pattern. */
    store home;
    pattern_fit fit;
    coppice_block **filled;

    /* Whose values it was found in. It is never followed. */
    const coppice_matrix *source;
    int64_t source_version;
} symmetric_core;

/* Waits. `values` are those of a matrix that is not symmetric, in the form of the solver's pattern.
 * The result is NULL unless they have a core that the solver can use. NULL may be freed. */
coppice_status find_core(const coppice_solver *solver, const coppice_matrix *source,
                         coppice_block *const *values, symmetric_core **found);
void free_core(symmetric_core *core);

/* As take_values, but it also waits outside a task graph. `values` become the matrix's, in the form
 * of the solver's pattern. */
coppice_status take_whole_values(coppice_solver *solver, coppice_matrix *matrix,
                                 coppice_block *const **values);

/* The same, and the core gets its share. */
coppice_status take_core_values(coppice_solver *solver, coppice_matrix *matrix);

/* Around a solve with the core: b becomes its load, and then x becomes A's solution. */
coppice_status start_core_solve(coppice_solver *solver, bool is_transposed, slab *b, slab x);
coppice_status finish_core_solve(symmetric_core *core, bool is_transposed, slab x);

/* Waits. From the core's orthonormal null vectors to A's. */
coppice_status extend_null_basis(coppice_solver *solver, coppice_vector *basis);

#endif
