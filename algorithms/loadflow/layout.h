/* A network's values, in the order and the units of the sweeps. */
#ifndef ALGORITHMS_LOADFLOW_LAYOUT_H
#define ALGORITHMS_LOADFLOW_LAYOUT_H

#include "algorithms/loadflow/tree.h"

/* Fill the block of a feeder of the tree's shape. */
coppice_status lay_out_feeder(const coppice_network *network, const supply_tree *tree,
                              const feeder *net, arena *memory);

#endif
