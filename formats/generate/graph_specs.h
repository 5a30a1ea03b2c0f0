/* From the spec of a graph to the recipe that draws its arcs. */
#ifndef FORMATS_GENERATE_GRAPH_SPECS_H
#define FORMATS_GENERATE_GRAPH_SPECS_H

#include "codelets/graph/recipe.h"

#define GRAPH_SPECS "rmat:S[:D], random:S[:D], ssca2:S, grid:N, dag:S[:D] and feeder:N"

coppice_status read_graph_spec(const char *spec, uint64_t seed, graph_recipe *graph);

/* Close to the number of its arcs, and if anything above. */
double expected_arcs(const graph_recipe *graph);

/* Fills in graph->clique_count, and returns the starts for a clique_finder, or NULL without memory.
 * Serial: each start follows from the one before, and there are few beside the arcs. */
const int32_t *draw_cliques(graph_recipe *graph, arena *memory);

#endif
