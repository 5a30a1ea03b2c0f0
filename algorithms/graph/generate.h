/* A graph from the recipe of a generator. Each rank draws the share of the slots that suits its
 * speed, and the graph does not depend on the shares. */
#ifndef ALGORITHMS_GRAPH_GENERATE_H
#define ALGORITHMS_GRAPH_GENERATE_H

#include "codelets/graph/recipe.h"
#include <coppice/graph.h>

/* Collective; waits, and ends the public call. `status` is this rank's so far, and the recipe is
 * read only if that is a success. */
coppice_status generate_graph(coppice_context *context, coppice_status status,
                              const graph_recipe *recipe, bool is_undirected,
                              coppice_graph **graph);

/* Close to the number of its arcs, and if anything above. */
double expected_arcs(const graph_recipe *graph);

/* Fills in graph->clique_count, and returns the starts for a clique_finder, or NULL without memory.
 * Serial: each start follows from the one before, and there are few beside the arcs. */
const int32_t *draw_cliques(graph_recipe *graph, arena *memory);

#endif
