/* Cutting the buckets into parts: each owner's share of the arcs, in as few parts as will fit. */
#include "algorithms/graph/plan.h"

#include "codelets/graph/sort.h"
#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/machine/settings.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

/* A part_shape that may be too large for a part. */
typedef struct span {
    int64_t vertices;
    int64_t out_arcs;
    int64_t in_arcs;
} span;

static span span_of_bucket(const build_plan *plan, int bucket)
{
    int64_t first = (int64_t)bucket << plan->buckets.shift;
    return (span){smaller(INT64_C(1) << plan->buckets.shift, plan->graph->vertices - first),
                  plan->totals[OUTGOING][bucket], plan->totals[INCOMING][bucket]};
}

static int64_t most_arcs(span size)
{
    return larger(size.out_arcs, size.in_arcs);
}

static int64_t list_bytes(int64_t vertices, int64_t arcs)
{
    return 4 * (neighbours_start((int32_t)vertices) + arcs);
}

/* With the vertex of each arc, which the sort needs. */
static double bytes_to_build(const coppice_graph *graph, span size)
{
    return bytes_of_lists(graph, (double)size.vertices, (double)size.out_arcs,
                          (double)size.in_arcs) +
           4 * (double)most_arcs(size);
}

static bool fits_a_part(const coppice_graph *graph, span size)
{
    int widest = (int)larger(graph->number_bytes, weight_bytes(graph->weights.type));
    return list_bytes(size.vertices, most_arcs(size)) <= BLOCK_LIMIT &&
           widest * size.out_arcs <= BLOCK_LIMIT &&
           bytes_to_build(graph, size) <= (double)task_memory_limit(graph->home.context) / 2;
}

/* One task sorts it. */
static coppice_status check_bucket(const build_plan *plan, int bucket, int owner)
{
    const coppice_graph *graph = plan->graph;
    span size = span_of_bucket(plan, bucket);
    bool is_gpu = owner_at(graph->home.context, owner)->gpu >= 0;
    int64_t workspace = is_gpu ? sort_workspace_bytes(most_arcs(size)) : 8 * most_arcs(size);
    if (workspace <= smaller(BLOCK_LIMIT, task_memory_limit(graph->home.context) / 2) &&
        fits_a_part(graph, size)) {
        return COPPICE_OK;
    }
    long long first = ((long long)bucket << plan->buckets.shift) + graph->base;
    return FAIL(workspace > BLOCK_LIMIT ? COPPICE_LIMIT_EXCEEDED : COPPICE_OUT_OF_MEMORY,
                "vertices %lld to %lld have %lld arcs in one direction, too many for %s", first,
                first + size.vertices - 1, (long long)most_arcs(size),
                workspace > BLOCK_LIMIT ? "a block of 2 GiB"
                                        : "one task within the GPU's memory budget");
}

/* Owners are chosen by the time that a pass over the lists takes. */
static double work_of(span size)
{
    return (double)(2 * size.vertices + size.out_arcs + size.in_arcs);
}

static void extend_or_add_part(coppice_graph *graph, int32_t first, span size, int owner,
                               int64_t arc_limit)
{
    if (graph->part_count > 0 && graph->parts[graph->part_count - 1].owner == owner) {
        part_shape last = graph->parts[graph->part_count - 1].shape;
        span joined = {last.vertices + size.vertices, last.out_arcs + size.out_arcs,
                       last.in_arcs + size.in_arcs};
        if (most_arcs(joined) <= arc_limit && fits_a_part(graph, joined)) {
            graph->part_count--;
            first = last.first;
            size = joined;
        }
    }
    graph->parts[graph->part_count++] = (graph_part){
        .shape = {first, (int32_t)size.vertices, (int32_t)size.out_arcs, (int32_t)size.in_arcs},
        .owner = owner};
}

static coppice_status choose_parts(const build_plan *plan, int64_t arc_limit)
{
    coppice_graph *graph = plan->graph;
    const coppice_context *context = graph->home.context;
    double total = work_of((span){graph->vertices, graph->arcs, graph->arcs});
    double done = 0;
    int owner = 0;
    double shares = owner_at(context, 0)->share;
    for (int k = 0; k < plan->buckets.count; k++) {
        span size = span_of_bucket(plan, k);
        while (owner + 1 < coppice_owner_count(context) &&
               done + work_of(size) / 2 > shares * total) {
            shares += owner_at(context, ++owner)->share;
        }
        done += work_of(size);
        TRY(check_bucket(plan, k, owner));
        extend_or_add_part(graph, k << plan->buckets.shift, size, owner, arc_limit);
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
    int arc_limit = INT32_MAX;
    coppice_status status = read_count("COPPICE_PART_ARCS", 1, INT32_MAX, &arc_limit);
    graph->parts = NEW(&graph->home.memory, graph_part, plan->buckets.count);
    TRY(agree(context, graph->parts == NULL ? COPPICE_OUT_OF_MEMORY : status));
    TRY(choose_parts(plan, (int64_t)lowest_of_all(context, (unsigned long long)arc_limit)));
    for (int p = 0; p < graph->part_count; p++) {
        describe_blocks(graph, &graph->parts[p]);
    }
    TRY(agree(context, store_status(&graph->home)));
    return require_memory(context, "building the graph", host_bytes_to_build(graph));
}
