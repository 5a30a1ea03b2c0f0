/* The connected components of a matrix. Those of its pattern are the trees of its elimination
 * forest, and cost nothing to find. Stored zeros can part them further. */
#ifndef ALGORITHMS_REFINEMENT_COMPONENTS_H
#define ALGORITHMS_REFINEMENT_COMPONENTS_H

#include "algorithms/matrix/residual.h"

/* The component of every row. A row on its own, such as one that fixes a value, is never singular
 * and hides nothing. So it is not counted, and goes with component 0. */
typedef struct component_numbers {
    int32_t *of_row;
    int32_t count;
} component_numbers;

/* The forest is in postorder, and its column j is row permutation[j] of the matrix. A failure
 * leaves `components` as it was. */
coppice_status list_components(store *home, const partition *rows, const int32_t *permutation,
                               const int32_t *first_descendant, row_components *components);

/* Collective; waits. Gives every rank the components of the matrix without its stored zeros. It has
 * no tasks, as it serves only a solution that is close to being refused. */
coppice_status number_by_values(const matrix_values *a, arena *memory, component_numbers *numbers);

typedef struct component_batch {
    component_numbers all;
    int32_t first;
    int32_t most;
} component_batch;

/* Those of the batch, and all other rows as one more. The store's status tells of a failure. */
row_components select_components(store *home, const partition *rows, component_batch batch);

#endif
