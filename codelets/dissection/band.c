#include "codelets/dissection/band.h"

#include "codelets/dissection/flow.h"
#include "runtime/status.h"

#include <stdlib.h>

enum {
    /* A band's vertices have this added to their sides. */
    IN_BAND = 4,
    /* How far along the band lists are fetched, for graphs whose numbers are scattered. */
    AHEAD = 6
};

/* The factor by which the cost must fall. */
static const double WORTH_ANOTHER = 1.005;

/* Its vertices are listed in place of the middle, and numbered in place of the moves. Those that
 * touch the rest of side 0 are the sources, and those that touch side 1 the sinks. */
typedef struct band {
    const level *graph;
    refinement *state;
    flow_network net;
    int64_t room;       /* for arcs */
    int64_t reach[2];   /* the weight that it may still take from each side */
    int32_t outside[2]; /* the weight left on each side */
} band;

static void add_vertex(band *around, int32_t vertex)
{
    around->state->cut.sides[vertex] += IN_BAND;
    around->state->moved[vertex] = around->net.count;
    around->state->middle[around->net.count++] = vertex;
}

/* It never takes a whole side. */
static void take_neighbours(band *around, int32_t v)
{
    const level *graph = around->graph;
    for (int32_t arc = graph->firsts[v]; arc < graph->ends[v]; arc++) {
        int32_t head = graph->heads[arc];
        int side = around->state->cut.sides[head];
        if (side < MIDDLE && around->reach[side] > 0 &&
            graph->weights[head] < around->outside[side]) {
            around->reach[side] -= graph->weights[head];
            around->outside[side] -= graph->weights[head];
            add_vertex(around, head);
        }
    }
}

static void list_arcs(const band *around, int32_t k)
{
    const level *graph = around->graph;
    const uint8_t *sides = around->state->cut.sides;
    const int32_t *numbers = around->state->moved;
    int32_t *restrict heads = around->net.heads;
    int32_t v = around->state->middle[k];
    int32_t end = around->net.firsts[k];
    unsigned touched = 0;
    heads[end++] = k;
    /* Every arc is written, but only one within the band is kept. */
    for (int32_t arc = graph->firsts[v], stop = graph->ends[v]; arc < stop; arc++) {
        int32_t head = graph->heads[arc];
        heads[end] = numbers[head];
        end += sides[head] >= IN_BAND;
        touched |= 1U << sides[head];
    }
    around->net.roles[k] = touched & (IS_SOURCE | IS_SINK);
    around->net.firsts[k + 1] = end;
}

/* Breadth first from the middle. */
static coppice_status lay_band(band *around)
{
    const level *graph = around->graph;
    const int32_t *listed = around->state->middle;
    memcpy(around->outside, around->state->cut.weights, sizeof around->outside);
    around->net.count = around->net.firsts[0] = 0;
    for (int32_t k = 0; k < around->state->middle_count; k++) {
        add_vertex(around, listed[k]);
    }
    for (int32_t k = 0; k < around->net.count; k++) {
        if (k + 2 * AHEAD < around->net.count) {
            __builtin_prefetch(&graph->firsts[listed[k + 2 * AHEAD]]);
            __builtin_prefetch(&graph->ends[listed[k + 2 * AHEAD]]);
            __builtin_prefetch(&graph->heads[graph->firsts[listed[k + AHEAD]]]);
        }
        int64_t needed = around->net.firsts[k] + 1L + degree_of(graph, listed[k]);
        if (around->net.heads == NULL || needed > around->room) {
            around->room = 2 * needed + 8L * around->net.count;
            int32_t *heads = reallocate(around->net.heads, around->room, sizeof *heads);
            if (heads == NULL) {
                return COPPICE_OUT_OF_MEMORY;
            }
            around->net.heads = heads;
        }
        if (around->reach[0] > 0 || around->reach[1] > 0) {
            take_neighbours(around, listed[k]);
        }
        list_arcs(around, k);
    }
    return COPPICE_OK;
}

/* Sets the weights to the best cut's, and returns its sides; NULL if neither is a gain. */
static const uint8_t *choose_cut(const band *around, const uint8_t *cuts)
{
    refinement *state = around->state;
    const uint8_t *best = NULL;
    for (int nearest = 0; nearest < 2; nearest++, cuts += around->net.count) {
        int32_t weights[3] = {around->outside[0], around->outside[1], 0};
        for (int32_t k = 0; k < around->net.count; k++) {
            weights[cuts[k]] += around->graph->weights[state->middle[k]];
        }
        if (separator_cost(weights) < separator_cost(state->cut.weights)) {
            memcpy(state->cut.weights, weights, sizeof weights);
            best = cuts;
        }
    }
    return best;
}

static coppice_status cut_band(band *around, uint8_t *cuts)
{
    TRY(lay_band(around));
    TRY(find_smallest_cuts(around->net, cuts));
    refinement *state = around->state;
    const uint8_t *best = choose_cut(around, cuts);
    uint8_t *sides = state->cut.sides;
    state->middle_count = 0;
    for (int32_t k = 0; k < around->net.count; k++) {
        int32_t v = state->middle[k];
        sides[v] = best != NULL ? best[k] : sides[v] - IN_BAND;
        state->middle[state->middle_count] = v;
        state->middle_count += sides[v] == MIDDLE;
    }
    return COPPICE_OK;
}

coppice_status refine_by_bands(const level *graph, effort allowed, refinement *state)
{
    const int32_t *weights = state->cut.weights;
    int64_t allowance = (int64_t)(allowed.band_share * ((double)weights[0] + weights[1]));
    /* A network counts its arcs in 32 bits, with one more for each vertex. */
    bool fits = (int64_t)graph->arcs + graph->count < INT32_MAX;
    int32_t *spare = state->spare;
    uint8_t *bytes = (uint8_t *)(spare + graph->count + 1);
    band around = {graph, state, .net = {.firsts = spare, .roles = bytes}};
    coppice_status status = COPPICE_OK;
    double before = INFINITY;
    for (int k = 0;
         k < allowed.bands && fits && status == COPPICE_OK && allowance >= weights[MIDDLE] &&
         WORTH_ANOTHER * separator_cost(weights) < before;
         k++) {
        before = separator_cost(weights);
        allowance -= around.reach[0] = around.reach[1] =
            smaller(allowance, (int64_t)allowed.band_layers * weights[MIDDLE]);
        status = cut_band(&around, bytes + graph->count);
    }
    free(around.net.heads);
    return status;
}
