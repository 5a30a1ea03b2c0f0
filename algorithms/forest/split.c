#include "algorithms/forest/split.h"

#include "codelets/forest/collect.h"
#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <stdlib.h>

enum {
    /* That many edges for each component gather most of a random graph in one. */
    EDGES_PER_COMPONENT = 2,
    /* The first stage reads all weights, which costs as much as rounds on this fraction of the
     * edges. Later ones read ever more labels too, so theirs grows, as far as memory allows. */
    ENTRIES_PER_EDGE = 64,
    FEWEST_ENTRIES_PER_EDGE = 16,
    /* A rest of up to that many batches is not worth another stage. */
    BATCHES_AT_ONCE = 3,
    SAMPLES = 1024,
    SAMPLES_PER_FULL_BATCH = 8,
    STAGE_BYTES_PER_EDGE = 48,
    STAGE_BYTES_PER_COMPONENT = 52
};

typedef struct stage_plan {
    edge_filter filter;
    int64_t capacity; /* of all batches together */
} stage_plan;

typedef struct edge_sample {
    forest_edge *edges;
    int64_t count;
    int32_t stride; /* arcs for each */
} edge_sample;

static int32_t samples_of(const graph_part *part, int32_t stride)
{
    return (int32_t)divide_up(part->shape.out_arcs, stride);
}

/* Every rank gets all of it, in `memory`. */
static coppice_status take_sample(growth *state, arena *memory, edge_sample *sample)
{
    traversal *walk = &state->walk;
    const coppice_graph *graph = walk->graph;
    int64_t wanted = larger(SAMPLES, SAMPLES_PER_FULL_BATCH * graph->entries / state->batch_limit);
    int32_t stride = (int32_t)divide_up(graph->arcs, wanted);
    coppice_block **drawn = NEW(memory, coppice_block *, graph->part_count);
    forest_edge *mine = NEW(memory, forest_edge, wanted + graph->part_count);
    for (int p = 0; !memory->failed && p < graph->part_count; p++) {
        drawn[p] = block_create(&walk->mail, graph->parts[p].owner,
                                samples_of(&graph->parts[p], stride) * (int64_t)sizeof *mine);
    }
    TRY(agree(walk->context, memory->failed ? COPPICE_OUT_OF_MEMORY : store_status(&walk->mail)));
    forest_step step = {FOREST_SAMPLE, .number = stride, .round = state->samplings++};
    for (int p = 0; p < graph->part_count; p++) {
        step.range.end = samples_of(&graph->parts[p], stride);
        submit_on_part(state->forest, &graph->parts[p], step,
                       BLOCKS({state->labels[walk->holder_of[p]], COPPICE_READ},
                              {drawn[p], COPPICE_CONCURRENT}));
    }
    int64_t count = 0;
    for (int p = 0; p < graph->part_count; p++) {
        if (owner_is_local(walk->context, graph->parts[p].owner)) {
            int32_t more = samples_of(&graph->parts[p], stride);
            read_block(drawn[p], &mine[count], more * sizeof *mine);
            count += more;
        }
    }
    parcels all;
    TRY(exchange_with_all(walk->context, settle(walk->context), mine, count, sizeof *mine, memory,
                          &all));
    *sample = (edge_sample){all.elements, all.starts[coppice_context_ranks(walk->context)], stride};
    store_recycle(&walk->mail);
    return COPPICE_OK;
}

/* The component with most of the sampled arcs, by Boyer and Moore's vote, or -1 if it has few. Any
 * answer is correct. */
static int32_t giant_in(edge_sample sample)
{
    int32_t leader = -1;
    for (int64_t k = 0, lead = 0; k < sample.count; k++) {
        leader = lead == 0 ? sample.edges[k].components[0] : leader;
        lead += sample.edges[k].components[0] == leader ? 1 : -1;
    }
    int64_t votes = 0;
    for (int64_t k = 0; k < sample.count; k++) {
        votes += sample.edges[k].components[0] == leader;
    }
    return votes > sample.count / 4 ? leader : -1;
}

static int compare_edges(const void *a, const void *b)
{
    edge_key first = ((const forest_edge *)a)->key;
    edge_key second = ((const forest_edge *)b)->key;
    return is_lighter(second, first) - is_lighter(first, second);
}

/* The number of samples that join two components, which come first afterwards. */
static int64_t sift_sample(edge_sample sample)
{
    int64_t alive = 0;
    for (int64_t k = 0; k < sample.count; k++) {
        if (sample.edges[k].components[0] != sample.edges[k].components[1]) {
            sample.edges[alive++] = sample.edges[k];
        }
    }
    return alive;
}

/* `caution` is 1, and doubles each time that the batches have overflowed. */
static coppice_status plan_stage(growth *state, double caution, arena *memory, stage_plan *plan)
{
    const coppice_graph *graph = state->walk.graph;
    *plan = (stage_plan){{{INFINITY, INT64_MAX}, .giant = -1}, graph->entries};
    double entries_per_edge =
        fmax(ldexp(ENTRIES_PER_EDGE, -2 * state->stages), FEWEST_ENTRIES_PER_EDGE);
    double wanted = fmax((double)EDGES_PER_COMPONENT * state->components,
                         (double)graph->entries / entries_per_edge);
    if ((double)graph->entries <= fmin(BATCHES_AT_ONCE * wanted, state->batch_limit)) {
        return COPPICE_OK;
    }
    edge_sample sample;
    TRY(take_sample(state, memory, &sample));
    plan->filter.giant = giant_in(sample);
    double edges_each = sample.stride / (graph->is_symmetric ? 2.0 : 1.0);
    double most = 0.75 * state->batch_limit / caution;
    int64_t taken = sift_sample(sample);
    plan->filter.expects_few_to_join = plan->filter.giant < 0 && taken < sample.count / 4;
    if ((double)taken * edges_each > fmin(BATCHES_AT_ONCE * wanted, most)) {
        /* Only the sample is ever sorted. Its threshold splits the edges in one pass over the
         * weights. */
        qsort(sample.edges, (size_t)taken, sizeof *sample.edges, compare_edges);
        taken = larger(1, (int64_t)(fmin(wanted, most) / edges_each));
        plan->filter.heaviest = sample.edges[taken - 1].key;
    }
    /* The samples taken, with four standard deviations to spare, and some more for a small
     * count. */
    double room = caution * edges_each * ((double)taken + 4 * sqrt((double)taken) + 8);
    plan->capacity = (int64_t)fmin(room, (double)smaller(graph->entries, state->batch_limit));
    return COPPICE_OK;
}

static coppice_status make_batches(growth *state, int64_t capacity)
{
    traversal *walk = &state->walk;
    double on_host = 0;
    for (int h = 0; h < walk->holder_count; h++) {
        int owner = walk->holders[h].owner;
        state->batches[h] = (edge_batch){
            .list.edges = block_create(&walk->mail, owner, capacity * (int64_t)sizeof(forest_edge)),
            .counted_before = reported_ledger(state, h)->collected};
        if (owner_is_local(walk->context, owner) && owner_at(walk->context, owner)->gpu < 0) {
            /* The root gets the others' edges too. */
            on_host += (h == 0 && walk->holder_count > 1 ? 3.0 : 1.0) * STAGE_BYTES_PER_EDGE *
                           (double)capacity +
                       STAGE_BYTES_PER_COMPONENT * (double)state->components;
        }
    }
    TRY(agree_on_blocks(walk, &walk->mail));
    return require_memory(walk->context, "the spanning forest", on_host);
}

static coppice_status collect(growth *state, stage_plan plan, bool *fits)
{
    const traversal *walk = &state->walk;
    TRY(make_batches(state, plan.capacity));
    bool marks_giant = plan.filter.giant >= 0 && !walk->graph->is_symmetric;
    for (int h = 0; marks_giant && h < walk->holder_count; h++) {
        int32_t vertices = walk->graph->vertices;
        submit_at_owner(
            state->forest,
            (forest_step){
                FOREST_MARK_GIANT, {0, bitmap_words(vertices)}, vertices, .filter = plan.filter},
            BLOCKS({state->giant[h], COPPICE_CONCURRENT}, {state->labels[h], COPPICE_READ}));
    }
    forest_step step = {FOREST_COLLECT, .number = (int32_t)plan.capacity, .filter = plan.filter};
    for (int p = 0; p < walk->graph->part_count; p++) {
        const graph_part *part = &walk->graph->parts[p];
        int h = walk->holder_of[p];
        step.range.end = (int32_t)divide_up(part->shape.out_arcs, RUN_ARCS);
        step.first_place = state->batches[h].counted_before;
        submit_on_part(state->forest, part, step,
                       BLOCKS({state->labels[h], COPPICE_READ},
                              {state->batches[h].list.edges, COPPICE_CONCURRENT},
                              {marks_giant ? state->giant[h] : NULL, COPPICE_READ}));
    }
    TRY(await_ledgers(state));
    int64_t total = 0;
    for (int h = 0; h < walk->holder_count; h++) {
        edge_batch *batch = &state->batches[h];
        int64_t count = (int64_t)(reported_ledger(state, h)->collected - batch->counted_before);
        batch->list.count = (int32_t)smaller(count, plan.capacity);
        total += count;
    }
    *fits = total <= plan.capacity;
    return COPPICE_OK;
}

coppice_status collect_lightest(growth *state, bool *are_all)
{
    bool fits = false;
    for (int overflows = 0; !fits; overflows++) {
        arena memory = {0};
        stage_plan plan;
        coppice_status status = plan_stage(state, ldexp(1, overflows), &memory, &plan);
        arena_release(&memory);
        TRY(status);
        TRY(collect(state, plan, &fits));
        *are_all = plan.filter.heaviest.weight == INFINITY;
    }
    state->stages++;
    return COPPICE_OK;
}
