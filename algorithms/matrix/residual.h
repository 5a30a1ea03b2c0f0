/* How well a vector solves a system whose values have been inspected.
 * The calls that submit are collective. */
#ifndef ALGORITHMS_MATRIX_RESIDUAL_H
#define ALGORITHMS_MATRIX_RESIDUAL_H

#include "algorithms/matrix/matrix.h"
#include "codelets/verdict/verdict.h"

/* A component_list for each part of the rows. */
typedef struct row_components {
    coppice_block **numbers; /* may be NULL if the window has one result */
    component_window window;
} row_components;

#define ONE_COMPONENT ((row_components){NULL, {0, 1, true}})

typedef struct solved_system {
    const matrix_values *a;
    slab b;
    slab x;
    slab residual;
    row_components components;
    coppice_block *const *scales; /* of the equilibrated matrix, by part; or NULL */
    trust factor;
    bool is_unsymmetric; /* so those go on with the scales of the columns */
} solved_system;

void submit_residual(const solved_system *system);

/* The block of each local part becomes its sizes. `correction` may be NULL. */
void submit_part_sizes(const solved_system *system, const slab *correction,
                       coppice_block *const *results);

/* The same; then waits, and `sizes` become those over all parts. */
void measure_solution(const solved_system *system, const slab *correction,
                      coppice_block *const *results, solution_sizes *sizes);

/* The same for one column, which stands for b, x and the residual. */
solution_sizes measure_column(const matrix_values *a, slab v, coppice_block *const *results);

/* The block of each local part becomes the sums of energy_sums.h. This rank has a copy of `sizes`.
 */
void submit_part_energies(const solved_system *system, coppice_block *sizes,
                          coppice_block *const *results);

/* The status and the message for one of verdict.h, in the form of a stage's outcome. */
coppice_status explain_verdict(void *unused, int64_t found);

#endif
