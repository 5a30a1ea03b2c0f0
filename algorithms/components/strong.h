/* Strong components. A search forward and backward from a hub takes the giant component, if
 * there is one. Trimming takes what hangs between cycles. Then colouring searches all that is
 * left at once. At any step the walk may give the rest to Tarjan's algorithm on one core; see
 * traversal/remainder.h. */
#ifndef ALGORITHMS_COMPONENTS_STRONG_H
#define ALGORITHMS_COMPONENTS_STRONG_H

#include "algorithms/components/components.h"

/* Collective. The first rounds from the hub, which show whether the graph is deep or shattered. */
coppice_status start_strong_search(traversal *walk, bool *should_contract);

/* The rest, on the same walk. */
leader_search finish_strong_search;

#endif
