#include "codelets/paths/whole.h"

static void join_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const join_arguments *given = arguments;
    int32_t *lists = data[0];
    arc_lists part = lists_in(data[1], given->shape.vertices);
    for (int32_t v = 0; v < offsets_to_join(given); v++) {
        lists[given->shape.first + v] = given->first_arc + part.offsets[v];
    }
    size_t arcs = (size_t)given->shape.out_arcs;
    memcpy(lists + neighbours_start(given->vertices) + given->first_arc, part.neighbours, 4 * arcs);
    size_t bytes = (size_t)weight_bytes(given->type);
    if (bytes > 0) {
        memcpy((char *)data[2] + bytes * (size_t)given->first_arc, data[3], bytes * arcs);
    }
}

static const coppice_codelet join_codelet = {.name = "join_parts", join_cpu, IF_CUDA(join_cuda)};

void submit_join(coppice_context *context, const path_graph *whole, const graph_part *part,
                 int32_t first_arc)
{
    join_arguments given = {part->shape, first_arc, whole->vertices, whole->type};
    submit_task(context, &(coppice_task){
                             &join_codelet,
                             {{whole->lists, COPPICE_CONCURRENT},
                              {part->out, COPPICE_READ},
                              {part->weights != NULL ? whole->weights : NULL, COPPICE_CONCURRENT},
                              {part->weights, COPPICE_READ}},
                             COPPICE_ARGUMENTS(given),
                             .cost = {.bytes = 16.0 * part->shape.out_arcs}});
}

static void sample_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    for (uint32_t i = 0; i < SAMPLED_LENGTHS; i++) {
        ((double *)data[0])[i] = sampled_length(arguments, data[1], i);
    }
}

static const coppice_codelet sample_codelet = {
    .name = "sample_lengths", sample_cpu, IF_CUDA(length_sample_cuda)};

void submit_length_sample(coppice_context *context, coppice_block *sample, const path_graph *graph)
{
    submit_task(context, &(coppice_task){&sample_codelet,
                                         {{sample, COPPICE_WRITE}, {graph->weights, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(*graph)});
}
