/* A band's vertices are listed in place of the middle, and numbered in place of the moves. */
#include "codelets/dissection/band.h"

#include <stdlib.h>

enum {
    /* Its vertices have this added to their sides. */
    IN_BAND = 4,
    /* A vertex of a band costs ten times what coarsening it did, so the bands are a small part of
     * the graph. That is many layers in two dimensions, and none in a small graph of three. */
    GRAPH_OVER_ALLOWANCE = 28,
    MOST_LAYERS = 8,
    MOST_MOVES = 3,
    /* So that a network's nodes and words can be counted in 32 bits. */
    MOST_ARCS = 1 << 26
};

/* The factor by which the cost must fall. */
static const double WORTH_ANOTHER = 1.005;

static void add_vertex(const level *graph, refinement *state, int32_t vertex, band *around)
{
    state->cut.sides[vertex] += IN_BAND;
    state->moved[vertex] = around->shape.count;
    state->middle[around->shape.count++] = vertex;
    around->shape.room += graph->ends[vertex] - graph->firsts[vertex];
}

/* Breadth first, until it has taken the weight `reach` from each side, but never a whole side. */
static void widen(const level *graph, refinement *state, int64_t reach, band *around)
{
    memcpy(around->outside, state->cut.weights, sizeof around->outside);
    for (int32_t k = 0; k < state->middle_count; k++) {
        add_vertex(graph, state, state->middle[k], around);
    }
    int64_t room[2] = {reach, reach};
    for (int32_t k = 0;
         k < around->shape.count && (room[0] > 0 || room[1] > 0) && around->shape.room < MOST_ARCS;
         k++) {
        int32_t v = state->middle[k];
        for (int32_t arc = graph->firsts[v]; arc < graph->ends[v]; arc++) {
            int32_t head = graph->heads[arc];
            int side = state->cut.sides[head];
            if (side < MIDDLE && room[side] > 0 && graph->weights[head] < around->outside[side]) {
                room[side] -= graph->weights[head];
                around->outside[side] -= graph->weights[head];
                add_vertex(graph, state, head, around);
            }
        }
    }
}

static void lay_band(const level *graph, refinement *state, band *around)
{
    int64_t layer = state->cut.weights[MIDDLE];
    if (around->allowance >= layer && around->moves < MOST_MOVES) {
        int64_t reach =
            around->allowance < MOST_LAYERS * layer ? around->allowance : MOST_LAYERS * layer;
        around->allowance -= reach;
        widen(graph, state, reach, around);
    }
}

band first_band(const level *graph, refinement *state)
{
    const int32_t *weights = state->cut.weights;
    band around = {.allowance = ((int64_t)weights[0] + weights[1]) / GRAPH_OVER_ALLOWANCE};
    if (separator_cost(weights) < INFINITY) {
        lay_band(graph, state, &around);
    }
    return around;
}

/* Vertices that touch the rest of side 0 are the sources, and those that touch side 1 the sinks. */
flow_network build_network(const level *graph, const refinement *state, const band *around,
                           int32_t *words)
{
    const uint8_t *sides = state->cut.sides;
    flow_network net = network_in(words, around->shape);
    /* The links are free, and serve as a cursor into each list. */
    queue_link *filled = state->links;
    int32_t end = 0;
    for (int32_t k = 0; k < net.count; k++) {
        int32_t v = state->middle[k];
        net.weights[k] = graph->weights[v];
        net.roles[k] = 0;
        net.firsts[k] = filled[k].next = end;
        for (int32_t arc = graph->firsts[v]; arc < graph->ends[v]; arc++) {
            int32_t head = graph->heads[arc];
            if (sides[head] < IN_BAND) {
                net.roles[k] |= sides[head] == 0 ? IS_SOURCE : IS_SINK;
                continue;
            }
            int32_t other = state->moved[head];
            end++;
            /* The later end writes both arcs of an edge, when the starts of both lists are
             * known. */
            if (other < k) {
                int32_t here = filled[k].next++;
                int32_t there = filled[other].next++;
                net.heads[here] = other;
                net.heads[there] = k;
                net.twins[here] = there;
                net.twins[there] = here;
            }
        }
    }
    net.firsts[net.count] = end;
    return net;
}

/* Sets the weights to the best cut's, and returns its sides; NULL if neither is a gain. */
static const uint8_t *choose_cut(const level *graph, refinement *state, const uint8_t *cuts,
                                 const band *around)
{
    const uint8_t *best = NULL;
    for (int nearest = 0; nearest < 2; nearest++, cuts += around->shape.count) {
        int32_t weights[3] = {around->outside[0], around->outside[1], 0};
        for (int32_t k = 0; k < around->shape.count; k++) {
            weights[cuts[k]] += graph->weights[state->middle[k]];
        }
        if (separator_cost(weights) < separator_cost(state->cut.weights)) {
            memcpy(state->cut.weights, weights, sizeof weights);
            best = cuts;
        }
    }
    return best;
}

void move_band(const level *graph, refinement *state, const uint8_t *cuts, band *around)
{
    double before = separator_cost(state->cut.weights);
    const uint8_t *best = choose_cut(graph, state, cuts, around);
    uint8_t *sides = state->cut.sides;
    state->middle_count = 0;
    for (int32_t k = 0; k < around->shape.count; k++) {
        int32_t v = state->middle[k];
        sides[v] = best != NULL ? best[k] : sides[v] - IN_BAND;
        state->middle[state->middle_count] = v;
        state->middle_count += sides[v] == MIDDLE;
    }
    around->shape = (network_shape){0};
    around->moves++;
    if (WORTH_ANOTHER * separator_cost(state->cut.weights) < before) {
        lay_band(graph, state, around);
    }
}

coppice_status finish_bands(const level *graph, refinement *state, band *around)
{
    while (around->shape.count > 0) {
        int64_t network = network_words(around->shape);
        int64_t work = preflow_words(around->shape);
        int32_t *words = reallocate(NULL, network + work + around->shape.count, sizeof *words);
        if (words == NULL) {
            return COPPICE_OUT_OF_MEMORY;
        }
        uint8_t *cuts = (uint8_t *)&words[network + work];
        find_lightest_cuts(build_network(graph, state, around, words), &words[network], cuts);
        move_band(graph, state, cuts, around);
        free(words);
    }
    return COPPICE_OK;
}
