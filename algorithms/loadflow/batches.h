/* Scenarios in batches, through a few sets of blocks for each owner, so that memory stays
 * bounded. Where an owner's tasks can reach the caller's arrays they use them as they are; for
 * any other owner, tasks on rank 0 stage the inputs and return the results. */
#ifndef ALGORITHMS_LOADFLOW_BATCHES_H
#define ALGORITHMS_LOADFLOW_BATCHES_H

#include "algorithms/loadflow/call.h"

/* Collective. Share the scenarios out among the owners, in batches. */
coppice_status solve_in_batches(flow_call *call);

#endif
