/* The parts of a graph joined into one, and a sample of its lengths. */
#ifndef CODELETS_PATHS_WHOLE_H
#define CODELETS_PATHS_WHOLE_H

#include "codelets/paths/labels.h"

typedef struct join_arguments {
    part_shape shape;
    int32_t first_arc;
    int32_t vertices; /* of the graph */
    weight_type type;
} join_arguments;

/* The part's last offset is the next part's first, which alone writes it. */
SHARED_RULE int32_t offsets_to_join(const join_arguments *given)
{
    return given->shape.vertices + (given->shape.first + given->shape.vertices == given->vertices);
}

void submit_join(coppice_context *context, const path_graph *whole, const graph_part *part,
                 int32_t first_arc);

enum { SAMPLED_LENGTHS = 256 };

/* Scattered by the golden ratio, as equal steps could fall in with the lists' pattern. */
SHARED_RULE double sampled_length(const path_graph *graph, const void *weights, uint32_t index)
{
    uint32_t fraction = index * 0x9e3779b9U;
    return weight_at(weights, graph->type, (int64_t)fraction * graph->arcs >> 32);
}

/* `sample` gets doubles. The graph has an arc. */
void submit_length_sample(coppice_context *context, coppice_block *sample, const path_graph *graph);

coppice_task_function join_cuda, length_sample_cuda;

#endif
