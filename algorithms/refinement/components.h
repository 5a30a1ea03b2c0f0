/* The connected components of a matrix, which are the trees of its elimination forest. */
#ifndef ALGORITHMS_REFINEMENT_COMPONENTS_H
#define ALGORITHMS_REFINEMENT_COMPONENTS_H

#include "algorithms/matrix/residual.h"

/* The forest is in postorder, and its column j is row permutation[j] of the matrix. A failure
 * leaves `components` as it was. */
coppice_status list_components(store *home, const partition *rows, const int32_t *permutation,
                               const int32_t *first_descendant, row_components *components);

#endif
