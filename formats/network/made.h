/* The networks that the library makes. */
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
