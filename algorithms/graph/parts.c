#include "algorithms/graph/parts.h"

#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

static span span_of_bucket(const build_plan *plan, int bucket)
{
    int64_t first = (int64_t)bucket << plan->buckets.shift;
    return (span){smaller(INT64_C(1) << plan->buckets.shift, plan->graph->vertices - first),
                  plan->totals[OUTGOING][bucket], plan->totals[INCOMING][bucket]};
}

/* Owners are chosen by the time that a pass over the lists takes. */
static double work_of(span size)
{
    return (double)(2 * size.vertices + size.out_arcs + size.in_arcs);
}

static void extend_or_add_part(coppice_graph *graph, int32_t first, span size, int owner)
{
    if (graph->part_count > 0 && graph->parts[graph->part_count - 1].owner == owner) {
        part_shape last = graph->parts[graph->part_count - 1].shape;
        span joined = {last.vertices + size.vertices, last.out_arcs + size.out_arcs,
                       last.in_arcs + size.in_arcs};
        if (fits_a_part(graph, joined)) {
            graph->part_count--;
            first = last.first;
            size = joined;
        }
    }
    graph->parts[graph->part_count++] = (graph_part){
        .shape = {first, (int32_t)size.vertices, (int32_t)size.out_arcs, (int32_t)size.in_arcs},
        .owner = owner};
}

static coppice_status choose_parts(const build_plan *plan)
{
    coppice_graph *graph = plan->graph;
    const coppice_context *context = graph->home.context;
    double total = work_of((span){graph->vertices, graph->arcs, graph->arcs});
    double done = 0;
    int owner = 0;
    double shares = share_of_graph(graph, 0, (double)graph->arcs);
    for (int k = 0; k < plan->buckets.count; k++) {
        span size = span_of_bucket(plan, k);
        /* A bucket goes to the owner whose share of the work has the bucket's middle. */
        while (owner + 1 < coppice_owner_count(context) &&
               done + work_of(size) / 2 > shares * total) {
            shares += share_of_graph(graph, ++owner, (double)graph->arcs);
        }
        done += work_of(size);
        TRY(check_bucket(graph, k << plan->buckets.shift, size, owner));
        extend_or_add_part(graph, k << plan->buckets.shift, size, owner);
    }
    return COPPICE_OK;
}

static void describe_blocks(coppice_graph *graph, graph_part *part)
{
    store *home = &graph->home;
    part_shape shape = part->shape;
    part->out = block_create(home, part->owner, list_bytes(shape.vertices, shape.out_arcs));
    part->in = graph->is_symmetric
                   ? part->out
                   : block_create(home, part->owner, list_bytes(shape.vertices, shape.in_arcs));
    part->numbers = block_create(home, part->owner, (int64_t)graph->number_bytes * shape.out_arcs);
    if (graph->weights.type != WEIGHTS_ONE) {
        part->weights = block_create(home, part->owner,
                                     (int64_t)weight_bytes(graph->weights.type) * shape.out_arcs);
    }
}

/* With hubs, an owner's share can be far from the estimate of require_room. */
static double host_bytes_to_build(const coppice_graph *graph)
{
    const coppice_context *context = graph->home.context;
    double bytes = 0;
    double of_owner = 0;
    for (int p = 0; p < graph->part_count; p++) {
        const graph_part *part = &graph->parts[p];
        of_owner += bytes_to_build(
            graph, (span){part->shape.vertices, part->shape.out_arcs, part->shape.in_arcs});
        if (p + 1 == graph->part_count || part[1].owner != part->owner) {
            bytes += owner_is_local(context, part->owner)
                         ? bytes_on_host(context, part->owner, of_owner)
                         : 0;
            of_owner = 0;
        }
    }
    return bytes;
}

coppice_status cut_into_parts(const build_plan *plan)
{
    coppice_graph *graph = plan->graph;
    coppice_context *context = graph->home.context;
    graph->parts = NEW(&graph->home.memory, graph_part, plan->buckets.count);
    TRY(agree(context, graph->parts == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK));
    TRY(choose_parts(plan));
    for (int p = 0; p < graph->part_count; p++) {
        describe_blocks(graph, &graph->parts[p]);
    }
    TRY(agree(context, store_status(&graph->home)));
    return require_memory(context, "building the graph", host_bytes_to_build(graph));
}
