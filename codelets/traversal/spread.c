#include "codelets/traversal/spread.h"

/* The ring cannot overflow: a piece of the bitmap adds at most 512 vertices, to a queue that is at
 * most half full. */
enum { QUEUE = 2048, PIECE_WORDS = 16, LEAST_PENDING = 16, LOOK_AHEAD = 4 };

/* One member's vertices to visit, in a ring. */
typedef struct front {
    search_view view;
    arc_lists lists;
    index_range part;
    tally counts;
    uint32_t head;
    uint32_t tail;
    int32_t queue[QUEUE];
} front;

static void leave_pending(front *own, int32_t vertex)
{
    set_bit(own->view.pending, vertex);
    own->counts.pending++;
}

/* Ask in three stages for the memory that later visits need, as atomic operations do not overlap
 * their misses. */
SHARED_RULE void look_ahead(search_rule rule, const front *own)
{
    if (own->tail - own->head <= 3 * LOOK_AHEAD) {
        return;
    }
    const int32_t *offsets = own->lists.offsets;
    int32_t far = own->queue[(own->head + 3 * LOOK_AHEAD) % QUEUE] - own->part.first;
    int32_t middle = own->queue[(own->head + 2 * LOOK_AHEAD) % QUEUE] - own->part.first;
    int32_t near = own->queue[(own->head + LOOK_AHEAD) % QUEUE] - own->part.first;
    __builtin_prefetch(&offsets[far]);
    __builtin_prefetch(&own->lists.neighbours[offsets[middle]]);
    int32_t end = offsets[near + 1] < offsets[near] + 16 ? offsets[near + 1] : offsets[near] + 16;
    for (int32_t arc = offsets[near]; arc < end && rule != RULE_REACH; arc++) {
        __builtin_prefetch(&own->view.value[own->lists.neighbours[arc]]);
        if (rule == RULE_LEVEL || rule == RULE_COLOUR) {
            __builtin_prefetch(&own->view.extra[own->lists.neighbours[arc]]);
        }
    }
}

/* What it finds joins the queue while that has fewer than `room` vertices. */
SHARED_RULE void visit_next(search_rule rule, front *own, uint32_t room)
{
    look_ahead(rule, own);
    const search_view view = own->view;
    int32_t vertex = own->queue[own->head++ % QUEUE];
    const int32_t *offsets = &own->lists.offsets[vertex - own->part.first];
    const int32_t *end = &own->lists.neighbours[offsets[1]];
    offer made = make_offer(rule, &view, vertex);
    note_offer(rule, &view, vertex, made, &own->counts);
    own->counts.work += (unsigned)(offsets[1] - offsets[0]);
    for (const int32_t *head = &own->lists.neighbours[offsets[0]]; head < end; head++) {
        if (!take_offer(rule, &view, *head, made)) {
            continue;
        }
        if (is_within(own->part, *head) && own->tail - own->head < room) {
            own->queue[own->tail++ % QUEUE] = *head;
        } else {
            leave_pending(own, *head);
        }
    }
}

SHARED_RULE void spread(search_rule rule, front *own, team_member member)
{
    for (index_range piece = {0}; next_piece(words_of(own->part), member, PIECE_WORDS, &piece);) {
        for (int32_t word = piece.first; word < piece.end; word++) {
            uint32_t bits = take_bits(&own->view.pending[word]) & bits_below(own->part.end, word);
            for (; bits != 0; bits &= bits - 1) {
                own->queue[own->tail++ % QUEUE] = 32 * word + __builtin_ctz(bits);
            }
        }
        /* Some stay queued, to look ahead at. */
        for (uint32_t end = own->tail; own->head != end && own->tail - own->head > QUEUE / 16;) {
            visit_next(rule, own, own->counts.work < CORE_QUOTA ? QUEUE / 2 : 0);
        }
    }
    /* All that it took from the bitmap are visited, whatever the quota, so every task advances. */
    for (uint32_t end = own->tail; own->head != end;) {
        visit_next(rule, own, QUEUE);
    }
    while (own->head != own->tail && own->counts.work < CORE_QUOTA) {
        visit_next(rule, own, QUEUE);
    }
    while (own->head != own->tail) {
        leave_pending(own, own->queue[own->head++ % QUEUE]);
    }
}

static void spread_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const spread_arguments *given = arguments;
    front own = {view_search(given->rule, given->own, data),
                 lists_in(data[1], given->shape.vertices), .part = vertices_of(given->shape)};
#define SPREAD(rule) spread(rule, &own, given->member)
    SWITCH_RULE(given->rule, SPREAD)
    add_to_tally(own.view.total, own.counts);
}

static const coppice_codelet spread_codelet = {.name = "spread", spread_cpu, IF_CUDA(spread_cuda)};

void submit_spread(coppice_context *context, const search_state *state, coppice_block *lists,
                   part_shape shape, int32_t vertices, int64_t pending, int launches)
{
    spread_arguments given = {state->rule, state->own, shape, vertices, .launches = launches};
    double visited = (double)pending * (1 + (double)shape.out_arcs / shape.vertices);
    coppice_task work = {&spread_codelet, COPPICE_ARGUMENTS(given),
                         .cost = {.bytes = 32 * visited + shape.vertices / 8.0}};
    set_search_operands(&work, state, (coppice_operand){lists, COPPICE_READ});
    submit_team(context, work, &given.member, pending, LEAST_PENDING);
}
