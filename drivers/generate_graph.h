/* coppice generate, for a graph. */
#ifndef DRIVERS_GENERATE_GRAPH_H
#define DRIVERS_GENERATE_GRAPH_H

#include "drivers/command.h"

/* Collective. */
coppice_status write_generated_graph(command *run);

#endif
