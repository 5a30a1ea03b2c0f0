#include "codelets/paths/round.h"

enum {
    PIECE_WORDS = 512,
    QUEUED = 8192,
    /* A core follows what it lowers for so many arcs, and then leaves it to be shared out again. */
    FOLLOWED_ARCS = 40000,
    LEAST_ARCS = 2048, /* for a task */
    AHEAD = 16
};

round_job view_round(void *const *data, const void *arguments)
{
    const round_arguments *given = arguments;
    return (round_job){*given, {given->search, .cells = data[1]}, data[0], data[2], data[3]};
}

round_job view_part_round(void *const *data, const void *arguments)
{
    round_job job = view_round(data, arguments);
    job.search.lists = lists_in(data[3], job.given.range.end - job.given.range.first);
    job.search.weights = data[4];
    job.search.potentials = data[5];
    job.search.distances = data[6];
    return job;
}

round_job view_mailing(void *const *data, const void *arguments)
{
    return view_round((void *const[]){NULL, data[1], data[2], data[0]}, arguments);
}

static void first_round_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const round_job job = view_round(data, arguments);
    for (int32_t vertex = 0; vertex < job.given.search.table.pitch; vertex++) {
        start_vertex(&job, vertex);
    }
    *job.counts = (tally){0};
}

/* A ring of the vertices that this task is to visit. */
typedef struct visits {
    uint32_t taken;
    uint32_t added;
    int64_t arcs_to_follow;
    tally counts;
    int32_t vertices[QUEUED];
    label labels[QUEUED]; /* if it has fallen since, the vertex has a later visit coming */
} visits;

static inline void add_visit(visits *queue, int32_t vertex, label value)
{
    queue->vertices[queue->added % QUEUED] = vertex;
    queue->labels[queue->added++ % QUEUED] = value;
}

SHARED_RULE void visit_next(label_rule rule, const round_job *job, visits *queue)
{
    const search_job *search = &job->search;
    const int32_t *offsets = search->lists.offsets;
    const int32_t *heads = search->lists.neighbours;
    int32_t first = job->given.range.first;
    if (queue->added - queue->taken > AHEAD) {
        __builtin_prefetch(&offsets[queue->vertices[(queue->taken + AHEAD) % QUEUED] - first]);
        int32_t soon = offsets[queue->vertices[(queue->taken + AHEAD / 2) % QUEUED] - first];
        __builtin_prefetch(&heads[soon]);
        __builtin_prefetch((const char *)search->weights +
                           (int64_t)soon * weight_bytes(search->given.type));
    }
    int32_t tail = queue->vertices[queue->taken % QUEUED];
    label own = queue->labels[queue->taken++ % QUEUED];
    if (own != shared_label(rule, search->cells, tail)) {
        return;
    }
    bid made = bid_of(rule, search, tail, tail, own);
    int32_t end = offsets[tail - first + 1];
    queue->counts.work += (uint32_t)(end - offsets[tail - first]);
    for (int32_t arc = offsets[tail - first]; arc < end; arc++) {
        if (arc + AHEAD < end) {
            __builtin_prefetch((char *)search->cells + label_bytes(rule) * heads[arc + AHEAD]);
        }
        int32_t head = heads[arc];
        label offer = offer_to(rule, search, made,
                               length_at(rule, search->weights, search->given.type, arc), head);
        if (!lower_shared_label(rule, search->cells, head, offer)) {
            continue;
        }
        float key = key_of(rule, search, head, offer);
        if (key <= job->given.threshold && is_within(job->given.range, head) &&
            queue->arcs_to_follow > 0 && queue->added - queue->taken < QUEUED / 2) {
            queue->arcs_to_follow -= 1 + offsets[head - first + 1] - offsets[head - first];
            add_visit(queue, head, offer);
        } else {
            leave_pending(job, head, key, &queue->counts);
        }
    }
}

SHARED_RULE void run_round(label_rule rule, const round_job *job)
{
    visits queue;
    queue.taken = queue.added = 0;
    queue.arcs_to_follow = FOLLOWED_ARCS;
    queue.counts = (tally){0};
    for (index_range piece = {0};
         next_piece(words_of(job->given.range), job->given.member, PIECE_WORDS, &piece);) {
        for (int32_t word = piece.first; word < piece.end; word++) {
            for (uint32_t bits = (uint32_t)load_word((int32_t *)&job->pending[word]); bits != 0;
                 bits &= bits - 1) {
                int32_t vertex = 32 * word + __builtin_ctz(bits);
                if (take_if_near(rule, job, vertex, &queue.counts)) {
                    add_visit(&queue, vertex, shared_label(rule, job->search.cells, vertex));
                }
            }
            while (queue.added - queue.taken > QUEUED / 2) {
                visit_next(rule, job, &queue);
            }
        }
    }
    while (queue.taken != queue.added) {
        visit_next(rule, job, &queue);
    }
    add_to_tally(job->counts, queue.counts);
}

static void round_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const round_job job = view_part_round(data, arguments);
#define RUN_ROUND(rule) run_round(rule, &job)
    SWITCH_LABEL_RULE(job.given.search.table.rule, RUN_ROUND)
}

static void mailing_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const round_job job = view_mailing(data, arguments);
    *(mailed_offer *)job.extra = (mailed_offer){0};
    for (int32_t word = 0; word < bitmap_words(job.given.search.table.pitch); word++) {
        mail_word(&job, word);
    }
}

static void receipt_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const round_job job = view_round(data, arguments);
    for (index_range piece = {0};
         next_piece(job.given.range, job.given.member, LEAST_ARCS, &piece);) {
        for (int32_t index = piece.first; index < piece.end; index++) {
            receive_offer(&job, index);
        }
    }
}

static const coppice_codelet first_codelet = {
    .name = "path_start", first_round_cpu, IF_CUDA(first_round_cuda)};
static const coppice_codelet round_codelet = {.name = "path_round", round_cpu, IF_CUDA(round_cuda)};
static const coppice_codelet mailing_codelet = {
    .name = "mail_offers", mailing_cpu, IF_CUDA(mailing_cuda)};
static const coppice_codelet receipt_codelet = {
    .name = "take_offers", receipt_cpu, IF_CUDA(receipt_cuda)};

void submit_first_round(coppice_context *context, round_blocks blocks, coppice_block *listed,
                        round_arguments given)
{
    submit_task(context,
                &(coppice_task){&first_codelet,
                                {{blocks.tally, COPPICE_WRITE},
                                 {blocks.cells, COPPICE_WRITE},
                                 {blocks.pending, COPPICE_WRITE},
                                 {listed, COPPICE_READ}},
                                COPPICE_ARGUMENTS(given),
                                .cost = {.bytes = (double)coppice_block_bytes(blocks.cells)}});
}

void submit_path_round(coppice_context *context, round_blocks blocks, coppice_block *lists,
                       coppice_block *weights, round_arguments given, int64_t arcs)
{
    int64_t work = arcs + bitmap_words(given.range.end - given.range.first) / 8;
    submit_team(context,
                (coppice_task){&round_codelet,
                               {{blocks.tally, COPPICE_CONCURRENT},
                                {blocks.cells, COPPICE_CONCURRENT},
                                {blocks.pending, COPPICE_CONCURRENT},
                                {lists, COPPICE_READ},
                                {weights, COPPICE_READ},
                                {blocks.potentials, COPPICE_READ},
                                {blocks.distances, COPPICE_READ}},
                               COPPICE_ARGUMENTS(given),
                               .cost = {.bytes = 64.0 * (double)work}},
                &given.member, work, LEAST_ARCS);
}

void submit_mailing(coppice_context *context, coppice_block *letter, round_blocks blocks,
                    round_arguments given)
{
    submit_task(context, &(coppice_task){&mailing_codelet,
                                         {{letter, COPPICE_WRITE},
                                          {blocks.cells, COPPICE_READ},
                                          {blocks.pending, COPPICE_READ_WRITE}},
                                         COPPICE_ARGUMENTS(given),
                                         .cost = {.bytes = 64.0 * given.range.end}});
}

void submit_receipt(coppice_context *context, round_blocks blocks, coppice_block *letter,
                    round_arguments given)
{
    submit_team(context,
                (coppice_task){&receipt_codelet,
                               {{blocks.tally, COPPICE_CONCURRENT},
                                {blocks.cells, COPPICE_CONCURRENT},
                                {blocks.pending, COPPICE_CONCURRENT},
                                {letter, COPPICE_READ}},
                               COPPICE_ARGUMENTS(given),
                               .cost = {.bytes = 64.0 * given.range.end}},
                &given.member, given.range.end, 4 * (int64_t)LEAST_ARCS);
}
