/* A wide network on cores, when there are too few scenarios to occupy them. Each wide level is a
 * team's, and a run of narrow ones a single task. The host waits after every iteration, to see
 * whether it has converged. */
#ifndef ALGORITHMS_LOADFLOW_LEVELS_H
#define ALGORITHMS_LOADFLOW_LEVELS_H

#include "algorithms/loadflow/call.h"

/* Collective. One scenario after another, each by all the cores of rank 0. */
coppice_status solve_by_levels(flow_call *call);

#endif
