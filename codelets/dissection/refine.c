/* A pass moves vertices from the middle to one side only, and each move pulls neighbours from the
 * other side into the middle. So the separator travels as a front, no vertex moves twice, and the
 * best place that it passed is kept. */
#include "codelets/dissection/refine.h"

#include "codelets/dissection/buckets.h"

enum { MOST_PASSES = 12 };

/* Factors of the cost: the rise that ends a pass, and the fall that earns another. */
static const double HOPELESS = 1.5;
static const double WORTH_A_PASS = 1.004;

/* Spare words, beyond four for each vertex, so that a pass on a small graph seldom runs out. */
enum { LEAST_SPARE = 1 << 13 };

typedef struct offer {
    int32_t vertex;
    int32_t next;
} offer;

/* The middle's vertices by their rounded loss, the latest first, which lets a front cross a
 * plateau. Losses only fall, so a vertex is just offered again: by the turn of an earlier offer it
 * has moved. */
typedef struct move_queue {
    offer *offers;
    int32_t *losses; /* by vertex: what the middle would gain in weight if it moved */
    int32_t count;
    int32_t room;
    int shift;
    uint64_t filled; /* a bit for each bucket that has an offer */
    int32_t firsts[BUCKETS];
} move_queue;

static inline void make_offer(move_queue *restrict queue, int32_t vertex, int32_t loss)
{
    int bucket = bucket_for(loss, queue->shift);
    queue->losses[vertex] = loss;
    queue->offers[queue->count] = (offer){vertex, queue->firsts[bucket]};
    queue->firsts[bucket] = queue->count++;
    queue->filled |= 1ULL << bucket;
}

static inline int32_t take_offer(move_queue *queue)
{
    int bucket = __builtin_ctzll(queue->filled);
    offer taken = queue->offers[queue->firsts[bucket]];
    queue->firsts[bucket] = taken.next;
    queue->filled &= ~((uint64_t)(taken.next == NO_LINK) << bucket);
    return taken.vertex;
}

static void queue_middle(const level *graph, const refinement *state, int from, move_queue *queue)
{
    enum { AHEAD = 4 };
    queue->offers = state->spare;
    queue->losses = state->losses;
    queue->count = 0;
    queue->room = state->room;
    queue->shift = bucket_shift(state->cut.weights[MIDDLE] / state->middle_count);
    queue->filled = 0;
    memset(queue->firsts, 0xff, sizeof queue->firsts);
    const uint8_t *sides = state->cut.sides;
    for (int32_t k = 0; k < state->middle_count; k++) {
        if (k + AHEAD < state->middle_count) {
            __builtin_prefetch(&graph->heads[graph->firsts[state->middle[k + AHEAD]]]);
        }
        int32_t v = state->middle[k];
        int32_t loss = -graph->weights[v];
        for (int32_t arc = graph->firsts[v]; arc < graph->ends[v]; arc++) {
            loss +=
                graph->weights[graph->heads[arc]] & -(int32_t)(sides[graph->heads[arc]] == from);
        }
        make_offer(queue, v, loss);
    }
}

/* False if the queue may have no room for it. */
static inline bool pull_into_middle(const level *graph, uint8_t *sides, int from, int32_t vertex,
                                    move_queue *restrict queue)
{
    const int32_t *weights = graph->weights;
    const int32_t *heads = graph->heads;
    int32_t weight = weights[vertex];
    int32_t loss = -weight;
    sides[vertex] = MIDDLE;
    if (degree_of(graph, vertex) >= queue->room - queue->count) {
        return false;
    }
    /* Every neighbour is written, but only one in the middle is kept. */
    offer *restrict offers = queue->offers;
    int32_t end = queue->count;
    for (int32_t arc = graph->firsts[vertex], stop = graph->ends[vertex]; arc < stop; arc++) {
        int32_t head = offers[end].vertex = heads[arc];
        loss += weights[head] & -(int32_t)(sides[head] == from);
        end += sides[head] == MIDDLE;
    }
    while (queue->count < end) {
        int32_t head = offers[queue->count].vertex;
        make_offer(queue, head, queue->losses[head] - weight);
    }
    make_offer(queue, vertex, loss);
    return true;
}

/* How far a pass has come. The list of the middle grows by the vertices that are pulled in. */
typedef struct progress {
    int32_t moved;
    int32_t listed;
    int32_t weights[3];
} progress;

/* The moves are undone first: a vertex may have been pulled in and then moved, and belongs on
 * `from`. */
static void go_back(refinement *state, int from, progress now, progress best)
{
    uint8_t *sides = state->cut.sides;
    for (int32_t k = best.moved; k < now.moved; k++) {
        sides[state->moved[k]] = MIDDLE;
    }
    for (int32_t k = best.listed; k < now.listed; k++) {
        sides[state->middle[k]] = (uint8_t)from;
    }
    memcpy(state->cut.weights, best.weights, sizeof best.weights);
    int32_t kept = 0;
    for (int32_t k = 0; k < best.listed; k++) {
        state->middle[kept] = state->middle[k];
        kept += sides[state->middle[k]] == MIDDLE;
    }
    state->middle_count = kept;
}

/* Returns the factor by which the cost fell. */
static double pass(const level *given, refinement *state, int to, int32_t patience)
{
    /* A copy, which the writes to the sides cannot change. */
    const level *graph = &(level){given->count,   given->arcs,  given->firsts, given->ends,
                                  given->weights, given->heads, NULL};
    int32_t *middle = state->middle;
    int from = 1 - to;
    uint8_t *sides = state->cut.sides;
    move_queue queue;
    queue_middle(graph, state, from, &queue);
    progress now = {.listed = state->middle_count};
    memcpy(now.weights, state->cut.weights, sizeof now.weights);
    progress best = now;
    double first_cost = separator_cost(now.weights);
    double best_cost = first_cost;
    int32_t limit = state->middle_count < patience / 3 ? 3 * state->middle_count : patience;
    for (bool has_room = true; has_room && queue.filled != 0 && now.moved - best.moved < limit;) {
        int32_t v = take_offer(&queue);
        if (sides[v] != MIDDLE) {
            continue;
        }
        sides[v] = (uint8_t)to;
        state->moved[now.moved++] = v;
        now.weights[to] += graph->weights[v];
        now.weights[from] -= queue.losses[v] + graph->weights[v];
        now.weights[MIDDLE] += queue.losses[v];
        int32_t pulled = now.listed;
        for (int32_t arc = graph->firsts[v], end = graph->ends[v]; arc < end; arc++) {
            int32_t head = middle[now.listed] = graph->heads[arc];
            now.listed += sides[head] == from;
        }
        for (; pulled < now.listed; pulled++) {
            has_room &= pull_into_middle(graph, sides, from, middle[pulled], &queue);
        }
        double reached = separator_cost(now.weights);
        if (reached < best_cost) {
            best = now;
            best_cost = reached;
        } else if (reached > HOPELESS * best_cost) {
            break;
        }
    }
    go_back(state, from, now, best);
    return best.moved == 0 ? 1 : first_cost / best_cost;
}

void refine_by_moves(const level *graph, refinement *state, int32_t patience)
{
    /* To the lighter side first. */
    int to = state->cut.weights[1] < state->cut.weights[0];
    for (int k = 0; k < MOST_PASSES && state->middle_count > 0; k++, to = 1 - to) {
        if (pass(graph, state, to, patience) < WORTH_A_PASS && k > 0) {
            break;
        }
    }
}

refinement refinement_for(int32_t vertices, arena *memory)
{
    int64_t words = 4L * vertices + LEAST_SPARE;
    /* Listing writes one beyond the last. */
    return (refinement){.cut.sides = NEW_UNSET(memory, uint8_t, vertices),
                        .middle = NEW_SPARSE(memory, int32_t, vertices + 1L),
                        .losses = NEW_UNSET(memory, int32_t, vertices),
                        .moved = NEW_UNSET(memory, int32_t, vertices),
                        .spare = NEW_SPARSE(memory, int32_t, words),
                        .room = (int32_t)smaller(words / 2, INT32_MAX)};
}

void survey_sides(const level *graph, refinement *state)
{
    const uint8_t *sides = state->cut.sides;
    int32_t weights[3] = {0};
    for (int32_t v = 0; v < graph->count; v++) {
        for (int side = 0; side < 3; side++) {
            weights[side] += graph->weights[v] & -(int32_t)(sides[v] == side);
        }
    }
    memcpy(state->cut.weights, weights, sizeof weights);
    state->middle_count = 0;
    const uint8_t *end = sides + graph->count;
    for (const uint8_t *at = sides; (at = memchr(at, MIDDLE, (size_t)(end - at))) != NULL; at++) {
        state->middle[state->middle_count++] = (int32_t)(at - sides);
    }
}
