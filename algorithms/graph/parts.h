/* Cutting the buckets into parts: each owner's share of the work, in as few parts as will fit.
 * Every rank works out the same cut from the plan, without a message. */
#ifndef ALGORITHMS_GRAPH_PARTS_H
#define ALGORITHMS_GRAPH_PARTS_H

#include "algorithms/graph/plan.h"

/* Collective. Cuts the graph into parts, and describes their blocks. */
coppice_status cut_into_parts(const build_plan *plan);

#endif
