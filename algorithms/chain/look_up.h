/* Reading the table where it lies, so that no rank needs all of it. Both calls are collective. */
#ifndef ALGORITHMS_CHAIN_LOOK_UP_H
#define ALGORITHMS_CHAIN_LOOK_UP_H

#include "algorithms/chain/table.h"

/* These wait, and give every rank their answer for the span (i, j). `ends` starts at vertex i, and
 * counts from there. */
coppice_status look_up_cost(const chain_table *table, int32_t i, int32_t j, exact_cost *least);
coppice_status look_up_order(const chain_table *table, int32_t i, int32_t j, int32_t *ends);

#endif
