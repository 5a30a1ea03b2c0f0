/* A network's values, in the order and the units of the sweeps. A bus's position is its index in
 * that order: the slacks come first, then level after level with each bus's children side by
 * side, then the unsupplied. So a parent always lies before its children. Powers are per unit of
 * the network's base, and taps and shifts are taken out by scaling the voltages behind them. */
#ifndef ALGORITHMS_LOADFLOW_LAYOUT_H
#define ALGORITHMS_LOADFLOW_LAYOUT_H

#include "algorithms/loadflow/tree.h"

/* Fill the block of a feeder of the tree's shape. */
coppice_status lay_out_feeder(const coppice_network *network, const supply_tree *tree,
                              const feeder *net, arena *memory);

#endif
