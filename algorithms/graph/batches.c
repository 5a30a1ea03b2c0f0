/* The sizes and owners of batches, and the memory that a build will need. */
#include "algorithms/graph/plan.h"

#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <math.h>

enum { BATCHES_PER_CORE = 16, SMALLEST_BATCH = 1 << 14, LARGEST_BATCH = 1 << 23 };

/* The most that a deal task takes: the batch, its records both ways, and their workspace. */
enum { TASK_BYTES_PER_ARC = 96 };

/* Every algorithm keeps arrays over all vertices at each owner. A graph without room for them would
 * be refused only after a long build. */
enum { MOST_GRAPH_VERTICES = 500000000, WORK_BYTES_PER_VERTEX = 24 };

int32_t batch_capacity(const coppice_context *context, int64_t arcs)
{
    int rank = coppice_context_rank(context);
    const owner_info *first = owner_at(context, first_owner_of(context, rank));
    int batches =
        first->gpu >= 0 ? owners_of_rank(context, rank) : BATCHES_PER_CORE * first->workers;
    int64_t capacity = smaller(larger(divide_up(arcs, batches), SMALLEST_BATCH), LARGEST_BATCH);
    return (int32_t)smaller(capacity, task_memory_limit(context) / TASK_BYTES_PER_ARC);
}

void reserve_batches(batch_list *list, int64_t most)
{
    list->batches = NEW(&list->home->memory, arc_batch, most);
}

void add_batch(batch_list *list, int32_t capacity, weight_type type)
{
    if (list->batches == NULL) {
        return;
    }
    int owner = local_owner_in_turn(list->home->context, list->count);
    arc_batch *batch = &list->batches[list->count++];
    *batch = (arc_batch){.capacity = capacity, .type = type};
    batch->ends =
        block_create(list->home, owner, BATCH_HEADER_BYTES + capacity * (int64_t)sizeof(arc_ends));
    if (type != WEIGHTS_ONE) {
        batch->weights = block_create(list->home, owner, (int64_t)capacity * weight_bytes(type));
    }
}

coppice_block *local_scratch(store *from, int64_t bytes)
{
    return block_create(from, first_local_owner(from->context), bytes);
}

double bytes_of_lists(const coppice_graph *graph, double vertices, double out_arcs, double in_arcs)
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
        double building = batch_bytes / owners_of_rank(context, rank) + 4 * arcs * where->share;
        double working = where->gpu < 0 && where->share > 0
                             ? WORK_BYTES_PER_VERTEX * (double)graph->vertices
                             : 0;
        bytes += bytes_on_host(context, owner, lists * where->share + fmax(building, working));
    }
    return require_memory(context, "building the graph", bytes);
}
