/* This room reads distribution networks and their scenarios, serially. read.c tells a MATPOWER
 * case (matpower.c, on script.h) from a branch table (branch_table.c), and
 * scenario_file.c reads the loads.
 *
 * This header has the networks that the library makes. A format is one function that fills one.
 * All arrays come from its arena, so coppice_network_free is right after a failure at any step. */
#ifndef FORMATS_NETWORK_MADE_H
#define FORMATS_NETWORK_MADE_H

#include "formats/text/source.h"
#include "runtime/memory.h"

#include <coppice/network_io.h>

typedef struct made_network {
    coppice_network network; /* first, so that coppice_network_free finds the rest */
    arena memory;
} made_network;

coppice_status read_matpower_case(source *input, made_network *made);
coppice_status read_branch_table(source *input, const coppice_network_read_options *options,
                                 made_network *made);

#endif
