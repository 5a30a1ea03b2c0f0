#include "codelets/graph/deal.h"

#include "codelets/graph/survey.h"

/* Inlined for each direction, so that the loop has no choices left. */
static inline void deal_slots(deal_arguments a, direction way, void *const *data)
{
    a.form.way = way;
    const int32_t *tails = (const int32_t *)((const survey *)data[2] + 1);
    const int32_t *heads = tails + a.form.buckets.count;
    int32_t next[MOST_BUCKETS];
    for (int32_t b = 0, total = 0; b < a.form.buckets.count; b++) {
        next[b] = total;
        total += (way != INCOMING ? tails[b] : 0) + (way != OUTGOING ? heads[b] : 0);
    }
    int32_t *records = data[0];
    const arc_ends *arcs = arcs_in(data[1]);
    const void *weights = data[4];
    int64_t words = record_words(&a.form);
    for (int32_t slot = 0; slot < a.slots; slot++) {
        arc_ends arc;
        if (orient_slot(way, arcs, slot, &arc)) {
            int32_t *record = records + words * next[arc.from >> a.form.buckets.shift]++;
            /* There are more streams than the hardware follows. */
            __builtin_prefetch(record + 16, 1);
            write_record(&a, record, arc, slot, weights);
        }
    }
}

static void deal_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const deal_arguments *a = arguments;
    if (a->form.way == OUTGOING) {
        deal_slots(*a, OUTGOING, data);
    } else if (a->form.way == INCOMING) {
        deal_slots(*a, INCOMING, data);
    } else {
        deal_slots(*a, BOTH_WAYS, data);
    }
}

static const coppice_codelet deal_codelet = {.name = "deal arcs", deal_cpu, IF_CUDA(deal_cuda)};

void submit_deal(coppice_context *context, coppice_block *dealt, const arc_batch *batch,
                 coppice_block *counts, coppice_block *workspace, deal_arguments how)
{
    /* Lists that store no weights must not ask for the batch's, which may be discarded by now. */
    how.given = how.form.type != WEIGHTS_ONE ? batch->type : WEIGHTS_ONE;
    submit_task(context,
                &(coppice_task){&deal_codelet,
                                {{dealt, COPPICE_WRITE},
                                 {batch->ends, COPPICE_READ},
                                 {counts, COPPICE_READ},
                                 {workspace, COPPICE_SCRATCH},
                                 {how.given != WEIGHTS_ONE ? batch->weights : NULL, COPPICE_READ}},
                                COPPICE_ARGUMENTS(how),
                                .cost = {.bytes = 64.0 * how.slots}});
}

place_memory memory_of_place(const place_arguments *a, void *const *data)
{
    return (place_memory){.neighbours = (int32_t *)data[0] + neighbours_start(a->vertices),
                          .vertices = data[1],
                          .shifts = (const int32_t *)data[2] + a->row,
                          .records = (const int32_t *)data[3] +
                                     (int64_t)a->first_record * record_words(&a->form),
                          .numbers = data[4],
                          .weights = data[5]};
}

static void place_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const place_arguments a = *(const place_arguments *)arguments;
    const place_memory at = memory_of_place(arguments, data);
    for (int32_t i = 0; i < a.records; i++) {
        place_record(&a, &at, i);
    }
}

static const coppice_codelet place_codelet = {.name = "place arcs", place_cpu, IF_CUDA(place_cuda)};

void submit_place(coppice_context *context, const open_lists *into, coppice_block *dealt,
                  place_arguments how)
{
    submit_task(context, &(coppice_task){&place_codelet,
                                         {{into->lists, COPPICE_CONCURRENT},
                                          {into->vertices, COPPICE_CONCURRENT},
                                          {into->table, COPPICE_READ},
                                          {dealt, COPPICE_READ},
                                          {into->numbers, COPPICE_CONCURRENT},
                                          {into->weights, COPPICE_CONCURRENT}},
                                         COPPICE_ARGUMENTS(how),
                                         .cost = {.bytes = 32.0 * how.records},
                                         .order = {.priority = 1}});
}
