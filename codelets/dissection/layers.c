#include "codelets/dissection/layers.h"

/* How far along the queue lists are fetched, for graphs whose numbers are scattered. */
enum { AHEAD = 6 };

typedef struct search {
    const level *graph;
    int32_t total;
    uint8_t *is_reached;
    int32_t *queue; /* with one spare element */
    int32_t reached;

    /* Of the latest search, as ranges of the queue. */
    int32_t weight;
    index_range last_layer;
    index_range best_layer;
    double best_cost;
} search;

static void search_from(search *s, int32_t start)
{
    const level graph = *s->graph;
    int32_t *restrict queue = s->queue;
    uint8_t *restrict is_reached = s->is_reached;
    index_range layer = {s->reached, s->reached + 1};
    queue[layer.first] = start;
    is_reached[start] = true;
    s->weight = 0;
    s->best_cost = INFINITY;
    s->best_layer = layer;
    for (int32_t end = layer.end; layer.first < end; layer = (index_range){layer.end, end}) {
        int32_t weight = 0;
        for (int32_t k = layer.first; k < layer.end; k++) {
            int32_t v = queue[k];
            if (k + 2 * AHEAD < end) {
                __builtin_prefetch(&graph.firsts[queue[k + 2 * AHEAD]]);
                __builtin_prefetch(&graph.heads[graph.firsts[queue[k + AHEAD]]]);
            }
            weight += graph.weights[v];
            for (int32_t arc = graph.firsts[v], stop = graph.ends[v]; arc < stop; arc++) {
                int32_t head = graph.heads[arc];
                /* Written in any case and kept only if new, which is why the queue has a spare
                 * element. */
                queue[end] = head;
                end += !is_reached[head];
                is_reached[head] = true;
            }
        }
        double offer =
            separator_cost((int32_t[]){s->weight, s->total - s->weight - weight, weight});
        if (offer < s->best_cost) {
            s->best_cost = offer;
            s->best_layer = layer;
        }
        s->weight += weight;
        s->last_layer = layer;
    }
    s->reached = layer.end;
}

static void set_side(const search *s, index_range range, int side, uint8_t *sides)
{
    for (int32_t k = range.first; k < range.end; k++) {
        sides[s->queue[k]] = (uint8_t)side;
    }
}

/* A few stray vertices, or clusters, are not worth a round of their own; they go with a side. */
static bool is_nearly_connected(const search *s)
{
    enum { MOST_STRAYS = 8 };
    return s->graph->count - s->reached <= MOST_STRAYS && s->weight > s->total / 2;
}

/* The first component has been searched. One that outweighs the rest gets a side to itself;
 * otherwise each goes to the lighter side. */
static void deal_components(search *s, uint8_t *sides)
{
    int32_t weights[2] = {0};
    for (int32_t first = 0, start = 0;; search_from(s, start)) {
        index_range component = {first, s->reached};
        if (s->weight > s->total / 2) {
            memset(sides, 1, (size_t)s->graph->count);
            set_side(s, component, 0, sides);
            return;
        }
        int side = weights[1] < weights[0];
        weights[side] += s->weight;
        set_side(s, component, side, sides);
        first = s->reached;
        if (first == s->graph->count) {
            return;
        }
        while (s->is_reached[start]) {
            start++;
        }
    }
}

/* A corner: of the farthest vertices, one with the fewest neighbours. */
static int32_t far_end(const search *s)
{
    const level *graph = s->graph;
    int32_t best = s->queue[s->last_layer.first];
    for (int32_t k = s->last_layer.first + 1; k < s->last_layer.end; k++) {
        int32_t v = s->queue[k];
        if (degree_of(graph, v) < degree_of(graph, best)) {
            best = v;
        }
    }
    return best;
}

static void search_afresh(search *s, const level *graph, int32_t start)
{
    s->graph = graph;
    s->reached = 0;
    memset(s->is_reached, 0, (size_t)graph->count);
    search_from(s, start);
}

/* Of the finest vertices that a coarsest one stands for, one with few neighbours. */
static int32_t corner_within(const hierarchy *images, int32_t vertex)
{
    for (int depth = images->depth - 1; depth >= 0; depth--) {
        const level *graph = &images->levels[depth];
        const int32_t *cluster_of = images->clusters[depth];
        int32_t best = -1;
        for (int32_t v = 0, count = graph->count; v < count; v++) {
            if (cluster_of[v] == vertex &&
                (best < 0 || degree_of(graph, v) < degree_of(graph, best))) {
                best = v;
            }
        }
        vertex = best;
    }
    return vertex;
}

static bool crosses_thin_part(const search *s, int32_t border)
{
    static const double FOR_UNEVEN_SIDES = 1.02;
    return s->best_cost <= FOR_UNEVEN_SIDES * border && is_thin(s->best_cost, s->total);
}

coppice_status separate_by_layers(const hierarchy *images, bool is_thorough, int32_t border,
                                  refinement *state)
{
    const level *finest = images->levels;
    const level *coarsest = &images->levels[images->depth];
    uint8_t *sides = state->cut.sides;
    arena memory = {0};
    search s = {.total = total_weight(coarsest),
                .is_reached = NEW_UNSET(&memory, uint8_t, finest->count),
                .queue = state->middle};
    if (memory.failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    search_afresh(&s, coarsest, 0);
    if (!is_nearly_connected(&s)) {
        deal_components(&s, sides);
    } else {
        bool suffices = coarsest == finest && crosses_thin_part(&s, border);
        if ((is_thorough && !suffices) || s.best_cost == INFINITY) {
            search_afresh(&s, finest, corner_within(images, far_end(&s)));
        }
        memset(sides, 1, (size_t)s.graph->count);
        set_side(&s, (index_range){0, s.best_layer.first}, 0, sides);
        set_side(&s, s.best_layer, MIDDLE, sides);
    }
    /* The sides are those of the level that was searched last. */
    for (int depth = (int)(s.graph - finest) - 1; depth >= 0; depth--) {
        project_sides(images, depth, s.is_reached, sides);
    }
    survey_sides(finest, state);
    arena_release(&memory);
    return COPPICE_OK;
}
