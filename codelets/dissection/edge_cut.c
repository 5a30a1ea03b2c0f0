/* As in refining a separator, a pass moves vertices one way only, and keeps the best cut it saw. */
#include "codelets/dissection/edge_cut.h"

#include "codelets/dissection/buckets.h"

enum { MOST_PASSES = 8 };

/* Each vertex's loss, in its link, is always up to date. */
typedef struct edge_cut {
    const level *graph;
    refinement *state;
    queue_link *links;
    int32_t *across; /* by vertex: the strength of its arcs to the other side */
    int32_t weights[2];
    int64_t strength;
    int32_t scale; /* of the losses */
} edge_cut;

static inline int32_t strength_of(const level *graph, int32_t arc)
{
    return graph->strengths != NULL ? graph->strengths[arc] : 1;
}

/* Random edges cross in proportion to the product of the sides, so that counts twice. */
static double cost_of_cut(const edge_cut *cut)
{
    double product = (double)cut->weights[0] * cut->weights[1];
    return product > 0 ? (double)cut->strength / product / product : INFINITY;
}

static edge_cut survey_edges(const level *graph, refinement *state)
{
    edge_cut cut = {graph, state, state->spare, .across = state->middle};
    const uint8_t *sides = state->cut.sides;
    int64_t all = 0;
    for (int32_t v = 0; v < graph->count; v++) {
        int32_t total = 0;
        int32_t across = 0;
        for (int32_t arc = graph->firsts[v]; arc < graph->ends[v]; arc++) {
            total += strength_of(graph, arc);
            across += strength_of(graph, arc) & -(int32_t)(sides[graph->heads[arc]] != sides[v]);
        }
        cut.across[v] = across;
        cut.links[v].loss = total - across - across;
        cut.weights[sides[v]] += graph->weights[v];
        cut.strength += sides[v] == 0 ? across : 0;
        all += total;
    }
    cut.scale = (int32_t)(all / graph->count / 2);
    return cut;
}

/* The queue, if there is one, holds the vertices on this one's side that touch the other. */
static void change_side(edge_cut *cut, int32_t v, bucket_queue *queue)
{
    const level *graph = cut->graph;
    uint8_t *sides = cut->state->cut.sides;
    queue_link *links = cut->links;
    int from = sides[v];
    sides[v] = (uint8_t)(1 - from);
    cut->weights[from] -= graph->weights[v];
    cut->weights[1 - from] += graph->weights[v];
    cut->strength += links[v].loss;
    cut->across[v] += links[v].loss;
    links[v].loss = -links[v].loss;
    for (int32_t arc = graph->firsts[v]; arc < graph->ends[v]; arc++) {
        int32_t head = graph->heads[arc];
        bool is_queued = queue != NULL && sides[head] == from;
        if (is_queued && cut->across[head] > 0) {
            dequeue(queue, head);
        }
        int32_t gain = sides[head] == from ? strength_of(graph, arc) : -strength_of(graph, arc);
        cut->across[head] += gain;
        links[head].loss -= 2 * gain;
        if (is_queued) {
            enqueue(queue, head);
        }
    }
}

/* Returns whether the cost fell. */
static bool move_from(edge_cut *cut, int from, int32_t patience)
{
    refinement *state = cut->state;
    bucket_queue queue;
    open_queue(&queue, cut->links, cut->scale);
    for (int32_t v = 0; v < cut->graph->count; v++) {
        if (cut->across[v] > 0 && state->cut.sides[v] == from) {
            enqueue(&queue, v);
        }
    }
    double best_cost = cost_of_cut(cut);
    int32_t kept = 0;
    int32_t moved = 0;
    while (queue.filled != 0 && moved - kept < patience) {
        change_side(cut, state->moved[moved++] = take_cheapest(&queue), &queue);
        if (cost_of_cut(cut) < best_cost) {
            best_cost = cost_of_cut(cut);
            kept = moved;
        }
    }
    while (moved > kept) {
        change_side(cut, state->moved[--moved], NULL);
    }
    return kept > 0;
}

static void move_both_ways(edge_cut *cut, int32_t patience)
{
    int from = cut->weights[1] > cut->weights[0];
    /* The first pass may gain nothing, as the other way has not been tried. */
    for (int k = 0; k < MOST_PASSES && (move_from(cut, from, patience) || k == 0); k++) {
        from = 1 - from;
    }
}

double grow_edge_cut(const level *graph, int32_t start, refinement *state)
{
    memset(state->cut.sides, 1, (size_t)graph->count);
    state->cut.sides[start] = 0;
    edge_cut cut = survey_edges(graph, state);
    move_both_ways(&cut, graph->count);
    /* A stray vertex cuts no edge, but is no side. */
    return cut.strength > 0 ? cost_of_cut(&cut) : INFINITY;
}

void refine_edge_cut(const level *graph, refinement *state, int32_t patience)
{
    edge_cut cut = survey_edges(graph, state);
    move_both_ways(&cut, patience);
}

/* Of an edge's ends, the one with more edges of the cut for its weight. */
void cover_edge_cut(const level *graph, refinement *state)
{
    const int32_t *across = state->middle;
    uint8_t *sides = state->cut.sides;
    for (int32_t v = 0; v < graph->count; v++) {
        for (int32_t arc = graph->firsts[v]; across[v] > 0 && sides[v] == 0 && arc < graph->ends[v];
             arc++) {
            int32_t head = graph->heads[arc];
            if (sides[head] == 1) {
                bool takes_head = (int64_t)across[head] * graph->weights[v] >
                                  (int64_t)across[v] * graph->weights[head];
                sides[takes_head ? head : v] = MIDDLE;
            }
        }
    }
    survey_sides(graph, state);
}
