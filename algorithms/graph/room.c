#include "algorithms/graph/room.h"

#include "codelets/graph/sort.h"
#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <math.h>

coppice_block *local_scratch(store *from, int64_t bytes)
{
    return block_create(from, first_local_owner(from->context), bytes);
}

/* The bytes that the blocks of so many vertices and arcs take. */
static double bytes_of_lists(const coppice_graph *graph, double vertices, double out_arcs,
                             double in_arcs)
{
    double outgoing =
        4 * vertices + (4 + graph->number_bytes + weight_bytes(graph->weights.type)) * out_arcs;
    return outgoing + (graph->is_symmetric ? 0 : 4 * (vertices + in_arcs));
}

/* What a GPU evicts stays on the host when it comes back, so in the end all of it is there. */
double bytes_on_host(const coppice_context *context, int owner, double bytes)
{
    const owner_info *where = owner_at(context, owner);
    return where->gpu < 0 || bytes > (double)where->memory ? bytes : 0;
}

/* A round of a search passes arrays over all vertices between its GPUs, and a few of those take
 * longer than a whole search of fewer arcs than this. */
static const double ARCS_FOR_A_GPU = 1 << 29;

double share_of_graph(const coppice_graph *graph, int owner, double arcs)
{
    const coppice_context *context = graph->home.context;
    double bytes = 32 * arcs + WORK_BYTES_PER_VERTEX * (double)graph->vertices;
    gpu_need gpus = {arcs / ARCS_FOR_A_GPU, bytes / (double)least_gpu_memory(context)};
    return share_among_few(context, owner, gpus);
}

coppice_status require_room(const coppice_graph *graph, double batch_bytes, double entries)
{
    coppice_context *context = graph->home.context;
    if (graph->vertices > MOST_GRAPH_VERTICES) {
        return FAIL(COPPICE_LIMIT_EXCEEDED, "the graph has %d vertices, over the limit of %d",
                    graph->vertices, MOST_GRAPH_VERTICES);
    }
    int rank = coppice_context_rank(context);
    double arcs = graph->is_symmetric ? 2 * entries : entries;
    /* The graph's types are not known yet: an arc takes a number. */
    double lists = bytes_of_lists(graph, graph->vertices, arcs, arcs) + 4 * arcs;
    double bytes = 0;
    for (int p = 0; p < owners_of_rank(context, rank); p++) {
        int owner = first_owner_of(context, rank) + p;
        const owner_info *where = owner_at(context, owner);
        double share = share_of_graph(graph, owner, arcs);
        double building = batch_bytes / owners_of_rank(context, rank) + 4 * arcs * share;
        double working = where->gpu < 0 && where->share > 0
                             ? WORK_BYTES_PER_VERTEX * (double)graph->vertices
                             : 0;
        bytes += bytes_on_host(context, owner, lists * share + fmax(building, working));
    }
    return require_memory(context, "building the graph", bytes);
}

static int64_t most_arcs(span size)
{
    return larger(size.out_arcs, size.in_arcs);
}

int64_t list_bytes(int64_t vertices, int64_t arcs)
{
    return 4 * (neighbours_start((int32_t)vertices) + arcs);
}

double bytes_to_build(const coppice_graph *graph, span size)
{
    return bytes_of_lists(graph, (double)size.vertices, (double)size.out_arcs,
                          (double)size.in_arcs) +
           4 * (double)most_arcs(size);
}

bool fits_a_part(const coppice_graph *graph, span size)
{
    int widest = (int)larger(graph->number_bytes, weight_bytes(graph->weights.type));
    return list_bytes(size.vertices, most_arcs(size)) <= BLOCK_LIMIT &&
           widest * size.out_arcs <= BLOCK_LIMIT &&
           bytes_to_build(graph, size) <= (double)task_memory_limit(graph->home.context) / 2;
}

coppice_status check_bucket(const coppice_graph *graph, int32_t first_vertex, span size, int owner)
{
    bool is_gpu = owner_at(graph->home.context, owner)->gpu >= 0;
    int64_t workspace = is_gpu ? sort_workspace_bytes(most_arcs(size)) : 8 * most_arcs(size);
    if (workspace <= smaller(BLOCK_LIMIT, task_memory_limit(graph->home.context) / 2) &&
        fits_a_part(graph, size)) {
        return COPPICE_OK;
    }
    long long first = (long long)first_vertex + graph->base;
    return FAIL(workspace > BLOCK_LIMIT ? COPPICE_LIMIT_EXCEEDED : COPPICE_OUT_OF_MEMORY,
                "vertices %lld to %lld have %lld arcs in one direction, too many for %s", first,
                first + size.vertices - 1, (long long)most_arcs(size),
                workspace > BLOCK_LIMIT ? "a block of 2 GiB"
                                        : "one task within the GPU's memory budget");
}
