/* Reading METIS graph files. */
#ifndef FORMATS_METIS_H
#define FORMATS_METIS_H

#include "formats/arrays.h"

/* An entry (vertex, neighbour) for each listed neighbour, with the edge's weight or 1. */
coppice_status read_metis_graph(source *input, triplets *arcs);

#endif
