#include "codelets/graph/draw.h"

static void draw_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const draw_arguments a = *(const draw_arguments *)arguments;
    arc_ends *arcs = arcs_in(data[0]);
    uint8_t *weights = data[1];
    clique_finder cliques = {data[3], 0};
    int32_t count = 0;
    for (int64_t slot = a.first_slot; slot < a.first_slot + a.slots; slot++) {
        arc_ends arc = draw_arc(&a.graph, &cliques, slot);
        if (arc.from != arc.to) {
            arcs[count] = arc;
            weights[count++] = draw_weight(&a.graph, slot);
        }
    }
    *(int32_t *)data[0] = count;
}

static const coppice_codelet draw_codelet = {
    .name = "draw arcs", draw_cpu, IF_CUDA(draw_cuda), .counts_integers = true};

void submit_draw(coppice_context *context, const arc_batch *batch, coppice_block *scratch,
                 coppice_block *cliques, const graph_recipe *graph, int64_t first_slot)
{
    draw_arguments a = {*graph, first_slot, batch->capacity};
    submit_task(context, &(coppice_task){&draw_codelet,
                                         {{batch->ends, COPPICE_WRITE},
                                          {batch->weights, COPPICE_WRITE},
                                          {scratch, COPPICE_SCRATCH},
                                          {cliques, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(a),
                                         .cost = {.flops = 500.0 * a.slots}});
}
