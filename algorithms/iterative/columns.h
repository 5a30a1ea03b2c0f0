/* Single columns of slabs that have the same parts. */
#ifndef ALGORITHMS_ITERATIVE_COLUMNS_H
#define ALGORITHMS_ITERATIVE_COLUMNS_H

#include "algorithms/vector/algebra.h"

/* Collective. Copies or adds one column to another. GATHER_REPLACE clears the rest of the slab. */
void submit_column(coppice_context *context, slab to, int32_t to_column, gather_mode mode,
                   slab from, int32_t from_column);

#endif
