/* This room makes matrices, graphs and networks from a spec such as rmat:20. generators.c hands
 * a matrix's spec to stencils.h or to this header. Each generator gives the same for a spec and
 * a seed, and a matrix can be made in shares without the rest.
 *
 * This header turns the spec of a graph into the recipe that draws its arcs. Tasks draw a
 * coppice_graph from it (algorithms/graph/generate.h), and a serial loop the same arcs as a
 * matrix. */
#ifndef FORMATS_GENERATE_GRAPH_SPECS_H
#define FORMATS_GENERATE_GRAPH_SPECS_H

#include "algorithms/graph/generate.h"
#include "formats/matrix/arrays.h"

#define GRAPH_SPECS "rmat:S[:D], random:S[:D], ssca2:S, grid:N, dag:S[:D] and feeder:N"

/* It refuses a spec that is not a graph's. The recipe lacks its cliques until draw_cliques. */
coppice_status read_graph_spec(const char *spec, uint64_t seed, graph_recipe *graph);

/* Share `part` of `parts`, which the caller has checked, of its slots as a matrix. */
coppice_status generate_graph_matrix(const char *spec, uint64_t seed, int part, int parts,
                                     triplets *list);

#endif
