/* The public calls that describe a graph, and free it. */
#include "algorithms/graph/graph.h"

#include "runtime/call.h"

#include <stdlib.h>

void coppice_graph_free(coppice_graph *graph)
{
    if (graph != NULL) {
        coppice_context *context = graph->home.context;
        start_freeing(context);
        store_release(&graph->home);
        free(graph);
        finish_freeing(context);
    }
}

int64_t coppice_graph_vertices(const coppice_graph *graph)
{
    return graph != NULL ? graph->vertices : 0;
}

int64_t coppice_graph_arcs(const coppice_graph *graph)
{
    return graph != NULL ? graph->arcs : 0;
}

int coppice_graph_index_base(const coppice_graph *graph)
{
    return graph != NULL ? graph->base : 0;
}

int64_t coppice_graph_bytes(const coppice_graph *graph)
{
    int64_t bytes = 0;
    for (int p = 0; graph != NULL && p < graph->part_count; p++) {
        const graph_part *part = &graph->parts[p];
        bytes += coppice_block_bytes(part->out) + coppice_block_bytes(part->numbers);
        bytes += part->in != part->out ? coppice_block_bytes(part->in) : 0;
        bytes += part->weights != NULL ? coppice_block_bytes(part->weights) : 0;
    }
    return bytes;
}
