/* Fill a batch with the arcs of consecutive slots of a generated graph. */
#ifndef CODELETS_GRAPH_DRAW_H
#define CODELETS_GRAPH_DRAW_H

#include "codelets/graph/recipe.h"

/* A GPU counts the arcs of this many tiles in `scratch`, before it writes them. */
enum { DRAW_TILES = 1024, DRAW_SCRATCH_BYTES = DRAW_TILES * sizeof(int32_t) };

/* It takes as many slots as the batch has room for. `cliques` has the starts of a clique_finder. */
void submit_draw(coppice_context *context, const arc_batch *batch, coppice_block *scratch,
                 coppice_block *cliques, const graph_recipe *graph, int64_t first_slot);

typedef struct draw_arguments {
    graph_recipe graph;
    int64_t first_slot;
    int32_t slots;
} draw_arguments;

coppice_task_function draw_cuda;

#endif
