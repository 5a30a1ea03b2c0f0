/* From the spec of a graph to the recipe that draws its arcs. */
#ifndef FORMATS_GENERATE_GRAPH_SPECS_H
#define FORMATS_GENERATE_GRAPH_SPECS_H

#include "algorithms/graph/generate.h"
#include "formats/matrix/arrays.h"

#define GRAPH_SPECS "rmat:S[:D], random:S[:D], ssca2:S, grid:N, dag:S[:D] and feeder:N"

coppice_status read_graph_spec(const char *spec, uint64_t seed, graph_recipe *graph);

/* Share `part` of `parts`, which the caller has checked, of its slots as a matrix. */
coppice_status generate_graph_matrix(const char *spec, uint64_t seed, int part, int parts,
                                     triplets *list);

#endif
