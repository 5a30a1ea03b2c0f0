/* Ordering a part that is not dissected further. Minimum degree is a chain of dependent choices, so
 * it has no CUDA implementation. */
#ifndef CODELETS_DISSECTION_LEAF_H
#define CODELETS_DISSECTION_LEAF_H

#include "codelets/dissection/part.h"

/* Constrained minimum degree: the separators around the leaf count, but are eliminated later. Its
 * vertices take the places from `first`. */
void order_leaf(const dissection *job, const int32_t *names, int32_t count, int32_t first);

/* For a part of any size that has no good separator: minimum degree on the part alone. */
coppice_status order_by_degree(const dissection *job, const graph_piece *piece);

#endif
