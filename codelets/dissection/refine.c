/* A pass moves vertices from the middle to one side only, and each move pulls neighbours from the
 * other side into the middle. So the separator travels as a front, no vertex moves twice, and the
 * best place that it passed is kept. */
#include "codelets/dissection/refine.h"

enum { MOST_PASSES = 12 };

/* Factors of the cost: the rise that ends a pass, and the fall that earns another. */
static const double HOPELESS = 1.5;
static const double WORTH_A_PASS = 1.004;

static void queue_middle(const level *graph, const refinement *state, int from, bucket_queue *queue)
{
    open_queue(queue, state->links, state->cut.weights[MIDDLE] / state->middle_count);
    const uint8_t *sides = state->cut.sides;
    for (int32_t k = 0; k < state->middle_count; k++) {
        int32_t v = state->middle[k];
        int32_t loss = -graph->weights[v];
        for (int32_t arc = graph->firsts[v]; arc < graph->ends[v]; arc++) {
            loss +=
                graph->weights[graph->heads[arc]] & -(int32_t)(sides[graph->heads[arc]] == from);
        }
        queue->links[v].loss = loss;
        enqueue(queue, v);
    }
}

static inline void pull_into_middle(const level *graph, uint8_t *sides, int from, int32_t vertex,
                                    bucket_queue *queue)
{
    int32_t weight = graph->weights[vertex];
    int32_t loss = -weight;
    sides[vertex] = MIDDLE;
    for (int32_t arc = graph->firsts[vertex], end = graph->ends[vertex]; arc < end; arc++) {
        int32_t head = graph->heads[arc];
        loss += graph->weights[head] & -(int32_t)(sides[head] == from);
        if (sides[head] == MIDDLE) {
            dequeue(queue, head);
            queue->links[head].loss -= weight;
            enqueue(queue, head);
        }
    }
    queue->links[vertex].loss = loss;
    enqueue(queue, vertex);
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
static double pass(const level *graph, refinement *state, int to, int32_t patience)
{
    int from = 1 - to;
    uint8_t *sides = state->cut.sides;
    bucket_queue queue;
    queue_middle(graph, state, from, &queue);
    progress now = {.listed = state->middle_count};
    memcpy(now.weights, state->cut.weights, sizeof now.weights);
    progress best = now;
    double first_cost = separator_cost(now.weights);
    double best_cost = first_cost;
    int32_t limit = state->middle_count < patience / 3 ? 3 * state->middle_count : patience;
    while (queue.filled != 0 && now.moved - best.moved < limit) {
        int32_t v = take_cheapest(&queue);
        sides[v] = (uint8_t)to;
        state->moved[now.moved++] = v;
        now.weights[to] += graph->weights[v];
        now.weights[from] -= queue.links[v].loss + graph->weights[v];
        now.weights[MIDDLE] += queue.links[v].loss;
        for (int32_t arc = graph->firsts[v], end = graph->ends[v]; arc < end; arc++) {
            if (sides[graph->heads[arc]] == from) {
                state->middle[now.listed++] = graph->heads[arc];
                pull_into_middle(graph, sides, from, graph->heads[arc], &queue);
            }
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
    /* Listing writes one beyond the last. */
    return (refinement){.cut.sides = NEW_UNSET(memory, uint8_t, vertices),
                        .middle = NEW_UNSET(memory, int32_t, (int64_t)vertices + 1),
                        .links = NEW_UNSET(memory, queue_link, vertices),
                        .moved = NEW_UNSET(memory, int32_t, vertices)};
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
