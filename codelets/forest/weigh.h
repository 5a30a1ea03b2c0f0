/* Add edges of the forest to the ledger's weight and count. */
#ifndef CODELETS_FOREST_WEIGH_H
#define CODELETS_FOREST_WEIGH_H

#include "codelets/forest/pick.h"

/* Blocks: a part and the picked arcs, or else a list of edges. Whether the index has one. */
SHARED_RULE bool weigh_edge(const forest_view *view, int32_t index, exact_sum *sum)
{
    if (view->at[PICKED_ARCS] == NULL) {
        add_exactly(sum, edges_at(view, 1)[index].key.weight);
        return true;
    }
    int32_t arc = words_at(view, PICKED_ARCS)[index];
    add_exactly(sum, arc >= 0 ? weight_of(view, arc) : 0);
    return arc >= 0;
}

#endif
