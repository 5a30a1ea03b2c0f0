/* A separator from breadth-first search: a layer far from the rim, or no vertex at all where the
 * graph falls apart. On stencils with few neighbours the layers are diagonal, and much smaller than
 * what coarsening finds. */
#ifndef CODELETS_DISSECTION_LAYERS_H
#define CODELETS_DISSECTION_LAYERS_H

#include "codelets/dissection/multilevel.h"

/* Whether a part of that weight is long for such a separator, even in two dimensions. */
static inline bool is_thin(double cost, int32_t weight)
{
    enum { LEAST_SLENDERNESS = 8 };
    return LEAST_SLENDERNESS * cost * cost < weight;
}

/* Leave the best layer in `state`, unrefined. A first search, of the coarsest level, looks for
 * components. `is_thorough` takes the layers of a second, of the finest level from the far end of
 * the first. A long thin part needs none if the first finds a layer as light as its `border`. */
coppice_status separate_by_layers(const hierarchy *images, bool is_thorough, int32_t border,
                                  refinement *state);

#endif
