/* Keeps StarPU from measuring the bus. Its measurement resets every GPU, which frees all of the
 * program's device memory, and runs whenever its stored files are missing or describe another
 * machine. So each start hands it a fresh description, with the round rates of
 * runtime/speed/cost.h. */
#ifndef RUNTIME_MACHINE_BUS_H
#define RUNTIME_MACHINE_BUS_H

#include "runtime/machine/overrides.h"

#include <hwloc.h>

enum { BUS_FILES = 6 };

typedef struct bus_description {
    char folder[200]; /* StarPU cuts paths off at 256 characters */
    int pipes[BUS_FILES];
    int pipe_count;
} bus_description;

/* Point StarPU at the description. Start it as {0}; remove it once StarPU runs, or on failure. */
coppice_status describe_bus(hwloc_topology_t topology, bus_description *bus, overrides *changes);
void remove_bus_description(bus_description *bus);

#endif
