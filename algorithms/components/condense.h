/* The graph of components: a vertex for each, and the arcs that cross between them. */
#ifndef ALGORITHMS_COMPONENTS_CONDENSE_H
#define ALGORITHMS_COMPONENTS_CONDENSE_H

#include "algorithms/components/components.h"

/* Collective. `found` has its numbers. With `keeps_repeats` the graph has an arc for each that
 * crosses, which saves building it twice more. */
coppice_status condense(const coppice_components *found, bool keeps_repeats,
                        coppice_graph **condensed);

#endif
