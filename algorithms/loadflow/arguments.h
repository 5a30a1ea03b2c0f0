/* Checking what a caller describes. Each call copies the caller's struct to ours, whose arrays
 * are still the caller's. None is collective: the solver calls them on rank 0, and then agrees. */
#ifndef ALGORITHMS_LOADFLOW_ARGUMENTS_H
#define ALGORITHMS_LOADFLOW_ARGUMENTS_H

#include <coppice/loadflow.h>

/* Without the limits that `options`, which have been accepted, ignore. */
coppice_status accept_network(const coppice_network *given, const coppice_loadflow_options *options,
                              coppice_network *network);

/* With the defaults filled in. */
coppice_status accept_flow_options(const coppice_loadflow_options *given,
                                   coppice_loadflow_options *options);

/* With the number of columns of each table filled in. */
coppice_status accept_scenarios(const coppice_scenarios *given, int64_t buses,
                                coppice_scenarios *scenarios);

#endif
