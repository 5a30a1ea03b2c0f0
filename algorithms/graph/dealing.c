#include "algorithms/graph/dealing.h"

#include "codelets/array/slice.h"
#include "codelets/graph/sort.h"
#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

/* Of each core or GPU: one is dealt while the other is placed. */
enum { BATCHES_PER_ROUND = 2 };

/* What one batch has for one part. */
typedef struct consignment {
    struct consignment *next;
    int64_t batch;
    int part;
    int32_t first_record;
    int32_t records;
    coppice_block *parcel; /* the records alone, if they go to another owner */
} consignment;

typedef struct dealing {
    const list_build *build;
    coppice_context *context;
    int64_t first_local;
    coppice_block **dealt; /* for each local batch; later rounds reuse those of the first */
    coppice_block *workspace;
} dealing;

static int64_t round_size(const coppice_context *context, int rank)
{
    const owner_info *first = owner_at(context, first_owner_of(context, rank));
    return (int64_t)BATCHES_PER_ROUND *
           (first->gpu >= 0 ? owners_of_rank(context, rank) : first->workers);
}

static int64_t record_bytes(const list_build *build)
{
    return 4 * (int64_t)record_words(&build->form);
}

static int32_t slots_of(const list_build *build, int64_t batch)
{
    return build->plan->batches[batch].found->arcs * (build->form.way == BOTH_WAYS ? 2 : 1);
}

static int32_t records_in(const list_build *build, int64_t batch, bucket_range buckets)
{
    int32_t records = 0;
    for (int k = buckets.first; k < buckets.first + buckets.count; k++) {
        records +=
            records_for(&build->plan->batches[batch], build->form.buckets, build->form.way, k);
    }
    return records;
}

static coppice_status prepare(dealing *work)
{
    const list_build *build = work->build;
    int rank = coppice_context_rank(work->context);
    work->first_local = build->plan->firsts[rank];
    const counted_batch *local = build->plan->batches + work->first_local;
    int64_t count = build->plan->firsts[rank + 1] - work->first_local;
    int64_t slots = 0;
    for (int64_t b = 0; b < count; b++) {
        slots = larger(slots, slots_of(build, work->first_local + b));
    }
    work->dealt = NEW(&build->home->memory, coppice_block *, count);
    for (int64_t b = 0; b < count && work->dealt != NULL; b++) {
        int64_t earlier = b - round_size(work->context, rank);
        work->dealt[b] =
            earlier >= 0 && local[earlier].owner == local[b].owner
                ? work->dealt[earlier]
                : block_create(build->home, local[b].owner, slots * record_bytes(build));
    }
    bool has_gpu = owner_at(work->context, first_owner_of(work->context, rank))->gpu >= 0;
    work->workspace = local_scratch(build->home, has_gpu ? sort_workspace_bytes(slots) : 0);
    return agree(work->context,
                 work->dealt == NULL ? COPPICE_OUT_OF_MEMORY : store_status(build->home));
}

/* Appends those of one batch that leave or reach this rank. */
static consignment **list_consignments(const dealing *work, store *round, int64_t batch,
                                       consignment **end)
{
    const list_build *build = work->build;
    const coppice_graph *graph = build->plan->graph;
    int sender = build->plan->batches[batch].owner;
    for (int32_t p = 0, first = 0; p < graph->part_count; p++) {
        int receiver = graph->parts[p].owner;
        int32_t records = records_in(build, batch, buckets_of(build, &graph->parts[p]));
        if (records > 0 &&
            (owner_is_local(work->context, sender) || owner_is_local(work->context, receiver))) {
            consignment *added = NEW(&round->memory, consignment, 1);
            if (added == NULL) {
                break;
            }
            *added =
                (consignment){.batch = batch, .part = p, .first_record = first, .records = records};
            if (sender != receiver) {
                added->parcel = block_create(round, sender, records * record_bytes(build));
            }
            *end = added;
            end = &added->next;
        }
        first += records;
    }
    return end;
}

static void submit_batch(const dealing *work, int64_t batch)
{
    const list_build *build = work->build;
    int64_t b = batch - work->first_local;
    const arc_batch *arcs = &build->plan->local[b];
    deal_arguments how = {
        .form = build->form,
        .slots = slots_of(build, batch),
        .records = records_in(build, batch, (bucket_range){0, build->form.buckets.count})};
    submit_deal(work->context, work->dealt[b], arcs, build->plan->surveys[b], work->workspace, how);
    /* Only the first direction stores weights; the incoming lists need the ends once more. */
    if (arcs->weights != NULL) {
        block_discard(arcs->weights);
    }
    if (build->form.way != OUTGOING) {
        block_discard(arcs->ends);
    }
}

static void submit_consignment(const dealing *work, const consignment *sent)
{
    const list_build *build = work->build;
    const counted_batch *batch = &build->plan->batches[sent->batch];
    const graph_part *part = &build->plan->graph->parts[sent->part];
    coppice_block *records = sent->parcel;
    if (owner_is_local(work->context, batch->owner)) {
        coppice_block *dealt = work->dealt[sent->batch - work->first_local];
        if (sent->parcel == NULL) {
            records = dealt;
        } else {
            submit_slice(work->context, sent->parcel, dealt,
                         sent->first_record * record_bytes(build),
                         sent->records * record_bytes(build));
        }
    }
    if (owner_is_local(work->context, part->owner)) {
        submit_place(
            work->context, &build->parts[sent->part], records,
            (place_arguments){.form = build->form,
                              .first_vertex = part->shape.first,
                              .vertices = part->shape.vertices,
                              .arcs = arcs_of(build, part),
                              .first_record = sent->parcel != NULL ? 0 : sent->first_record,
                              .records = sent->records,
                              .row = row_of_batch(buckets_of(build, part), sent->batch),
                              .first_number =
                                  batch->first_entry * (build->form.way == BOTH_WAYS ? 2 : 1)});
    } else {
        block_transfer(sent->parcel, owner_at(work->context, part->owner)->rank, 0);
    }
    if (sent->parcel != NULL) {
        block_discard(sent->parcel);
    }
}

/* Sender and receiver list their consignments in the same order, which is how the transfers
 * match. */
static coppice_status submit_round(const dealing *work, store *round, int64_t number)
{
    const build_plan *plan = work->build->plan;
    consignment *all = NULL;
    consignment **end = &all;
    for (int rank = 0; rank < coppice_context_ranks(work->context); rank++) {
        int64_t size = round_size(work->context, rank);
        int64_t first = plan->firsts[rank] + number * size;
        for (int64_t b = first; b < smaller(first + size, plan->firsts[rank + 1]); b++) {
            end = list_consignments(work, round, b, end);
        }
    }
    TRY(agree(work->context, store_status(round)));
    /* A batch's consignments are consecutive, and it is dealt just before the first. */
    int64_t latest = -1;
    for (const consignment *sent = all; sent != NULL; sent = sent->next) {
        if (sent->batch != latest &&
            owner_is_local(work->context, plan->batches[sent->batch].owner)) {
            submit_batch(work, sent->batch);
        }
        latest = sent->batch;
        submit_consignment(work, sent);
    }
    return COPPICE_OK;
}

coppice_status deal_to_parts(const list_build *build)
{
    coppice_context *context = build->home->context;
    dealing work = {.build = build, .context = context};
    coppice_status status = prepare(&work);
    int64_t rounds = 0;
    for (int rank = 0; rank < coppice_context_ranks(context); rank++) {
        int64_t batches = build->plan->firsts[rank + 1] - build->plan->firsts[rank];
        rounds = larger(rounds, divide_up(batches, round_size(context, rank)));
    }
    for (int64_t number = 0; number < rounds && status == COPPICE_OK; number++) {
        store round = {.context = context};
        status = submit_round(&work, &round, number);
        store_release(&round);
    }
    int64_t local = build->plan->firsts[coppice_context_rank(context) + 1] - work.first_local;
    for (int64_t b = 0; b < local && status == COPPICE_OK; b++) {
        block_discard(work.dealt[b]);
    }
    coppice_status settled = settle(context);
    return status != COPPICE_OK ? status : settled;
}
