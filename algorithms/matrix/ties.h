/* A load that shows whether the ties of a matrix are loose; see codelets/verdict/ties.h. */
#ifndef ALGORITHMS_MATRIX_TIES_H
#define ALGORITHMS_MATRIX_TIES_H

#include "algorithms/matrix/residual.h"

/* Collective. The values have been inspected, and products with one column prepared. `load` becomes
 * random forces on the ties that have `ratio` times their neighbours' stiffness, or all zeros.
 * Unless they are loose, A x = load has a solution of modest size. It overwrites `spare`.
 * If `least_pivot` is not NULL, the open stage fails where the ties may be loose. */
void submit_tie_load(const matrix_values *a, double ratio, coppice_block *least_pivot, slab load,
                     slab spare);

/* Collective; waits. Whether any row fails to sum to zero. If none does, the whole is free to
 * shift, which that load cannot tell from a loose tie. It overwrites the system's vectors;
 * `results` are those of measure_solution. */
bool has_support(const solved_system *system, coppice_block *const *results);

/* In a task graph, coppice_end repeats it. */
coppice_status refuse_loose_tie(coppice_context *context);

#endif
