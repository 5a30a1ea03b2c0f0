/* coppice generate, for a graph. */
#ifndef DRIVERS_GRAPH_GENERATE_H
#define DRIVERS_GRAPH_GENERATE_H

#include "drivers/command.h"

/* Collective. */
coppice_status write_generated_graph(command *run);

#endif
