/* Choosing the search for a graph's components. Without directions strong components are weak
 * ones, which are cheaper. A deep or shattered graph is contracted first, where that works. */
#ifndef ALGORITHMS_COMPONENTS_FIND_H
#define ALGORITHMS_COMPONENTS_FIND_H

#include "algorithms/components/components.h"

/* Collective. As label_components. */
coppice_status find_components(const coppice_graph *graph, bool is_weak, coppice_components *found);

#endif
