#include "algorithms/graph/lists.h"

#include "algorithms/graph/dealing.h"
#include "codelets/graph/sort.h"
#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

enum { SORTS_PER_CORE = 8, SMALLEST_SORT = 1 << 14, LARGEST_SORT = 1 << 23 };

static int64_t total_of(const list_build *build, int bucket)
{
    return build->plan->totals[build->form.way == INCOMING ? INCOMING : OUTGOING][bucket];
}

static int64_t batch_count(const list_build *build)
{
    return build->plan->firsts[coppice_context_ranks(build->home->context)];
}

/* A shift takes a record from its place among its batch's to one behind those that earlier batches
 * have in the same bucket. That keeps the deal stable, in whatever order its tasks run. */
static void fill_table(const list_build *build, bucket_range buckets, int32_t *table)
{
    int32_t next[MOST_BUCKETS];
    table[0] = 0;
    for (int k = 0; k < buckets.count; k++) {
        next[k] = table[k];
        table[k + 1] = table[k] + (int32_t)total_of(build, buckets.first + k);
    }
    for (int64_t b = 0; b < batch_count(build); b++) {
        int32_t *shifts = table + row_of_batch(buckets, b);
        for (int32_t k = 0, before = 0; k < buckets.count; k++) {
            int32_t records = records_for(&build->plan->batches[b], build->form.buckets,
                                          build->form.way, buckets.first + k);
            shifts[k] = next[k] - before;
            next[k] += records;
            before += records;
        }
    }
}

static open_lists open_part(const list_build *build, const graph_part *part)
{
    bucket_range buckets = buckets_of(build, part);
    bool is_incoming = build->form.way == INCOMING;
    open_lists lists = {
        .lists = is_incoming ? part->in : part->out,
        .vertices = block_create(build->home, part->owner, 4 * (int64_t)arcs_of(build, part)),
        .numbers = is_incoming ? NULL : part->numbers,
        .weights = is_incoming ? NULL : part->weights,
        .table =
            block_create(build->home, part->owner, 4 * row_of_batch(buckets, batch_count(build)))};
    if (lists.table != NULL) {
        fill_table(build, buckets, block_open(lists.table, COPPICE_WRITE));
        block_close(lists.table);
    }
    return lists;
}

/* The arcs that one task should sort, unless a single bucket has more. */
static int64_t sort_size(const list_build *build, const graph_part *part)
{
    const coppice_context *context = build->home->context;
    const owner_info *where = owner_at(context, part->owner);
    int64_t tasks = where->gpu >= 0 ? 1 : SORTS_PER_CORE * where->workers;
    int64_t size =
        smaller(larger(divide_up(arcs_of(build, part), tasks), SMALLEST_SORT), LARGEST_SORT);
    return smaller(size, task_memory_limit(context) / 64);
}

static int64_t workspace_bytes(const list_build *build, const graph_part *part)
{
    bucket_range buckets = buckets_of(build, part);
    int64_t largest = 0;
    for (int k = 0; k < buckets.count; k++) {
        largest = larger(largest, total_of(build, buckets.first + k));
    }
    return owner_at(build->home->context, part->owner)->gpu >= 0
               ? sort_workspace_bytes(larger(largest, sort_size(build, part)))
               : 8 * largest;
}

static void submit_sorts(const list_build *build, int p, coppice_block *workspace)
{
    const graph_part *part = &build->plan->graph->parts[p];
    bucket_range buckets = buckets_of(build, part);
    int64_t size = sort_size(build, part);
    sort_arguments next = {.form = build->form, .vertices = part->shape.vertices};
    /* The placing tasks have ended, so these may join their team without a fence. */
    for (int k = 0; k < buckets.count; k++) {
        next.end_bucket++;
        next.end_arc += (int32_t)total_of(build, buckets.first + k);
        if (k + 1 == buckets.count ||
            next.end_arc - next.first_arc + total_of(build, buckets.first + k + 1) > size) {
            submit_sort(build->home->context, &build->parts[p], workspace, next);
            next.first_bucket = next.end_bucket;
            next.first_arc = next.end_arc;
        }
    }
    block_discard(build->parts[p].vertices);
}

coppice_status build_lists(const build_plan *plan, direction way)
{
    coppice_context *context = plan->home->context;
    const coppice_graph *graph = plan->graph;
    list_build build = {plan, plan->home, .form = {.way = way, .buckets = plan->buckets}};
    if (way != INCOMING) {
        build.form.number_bytes = graph->number_bytes;
        build.form.type = graph->weights.type;
    }
    build.parts = NEW(&plan->home->memory, open_lists, graph->part_count);
    int64_t bytes = 0;
    for (int p = 0; p < graph->part_count && build.parts != NULL; p++) {
        if (owner_is_local(context, graph->parts[p].owner)) {
            build.parts[p] = open_part(&build, &graph->parts[p]);
            bytes = larger(bytes, workspace_bytes(&build, &graph->parts[p]));
        }
    }
    coppice_block *workspace = local_scratch(plan->home, bytes);
    TRY(agree(context, build.parts == NULL ? COPPICE_OUT_OF_MEMORY : store_status(plan->home)));
    TRY(deal_to_parts(&build));
    for (int p = 0; p < graph->part_count; p++) {
        if (owner_is_local(context, graph->parts[p].owner)) {
            submit_sorts(&build, p, workspace);
        }
    }
    /* Between coppice_begin and coppice_end, too, the graph is whole or refused. */
    return settle(context);
}
