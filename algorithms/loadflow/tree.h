/* From a network's closed branches to a forest by levels. A breadth-first search from all slacks
 * gives each supplied bus the one branch that feeds it. Any other closed branch between supplied
 * buses closes a loop, which the sweeps compensate for. */
#ifndef ALGORITHMS_LOADFLOW_TREE_H
#define ALGORITHMS_LOADFLOW_TREE_H

#include "codelets/loadflow/feeder.h"

#include <coppice/loadflow.h>

enum { IS_SLACK = -1, UNSUPPLIED = -2 };

/* The arrays are rank 0's. */
typedef struct supply_tree {
    feeder_shape shape;
    int32_t *feeding; /* by bus: its branch, or one of the above */
    int32_t *order;   /* all buses, by level; the unsupplied are among level 0 */
    int32_t *levels;  /* by bus */
} supply_tree;

/* Collective; `network` is rank 0's, and every rank gets the shape. */
coppice_status find_supply_tree(coppice_context *context, const coppice_network *network,
                                arena *memory, supply_tree *tree);

static inline int32_t other_end(const coppice_network *network, int32_t branch, int32_t bus)
{
    return network->from[branch] == bus ? network->to[branch] : network->from[branch];
}

#endif
