#include "codelets/paths/reweight.h"

/* The tree of the paths found so far is a ring in preorder, through a root above all vertices. */
typedef struct tree_node {
    int32_t before;
    int32_t after;
    int32_t depth; /* 0 for the root, and for a vertex whose potential is known to be stale */
    int32_t parent;
    int32_t arc; /* for enqueue_all */
    int32_t next_queued;
} tree_node;

enum { NOT_QUEUED = -1, LAST_QUEUED = -2 };

typedef struct reweight_arguments {
    path_graph graph;
    fixed_format format;
} reweight_arguments;

typedef struct relaxation {
    const path_graph *graph;
    arc_lists lists;
    const void *weights;
    fixed_format format;
    uint64_t *potentials;
    tree_node *nodes;
    int32_t first_queued;
    int32_t last_queued;
} relaxation;

static double weight_of(const relaxation *state, int32_t arc)
{
    return weight_at(state->weights, state->graph->type, arc);
}

static uint64_t *potential_of(const relaxation *state, int32_t vertex)
{
    return state->potentials + (int64_t)vertex * state->format.words;
}

static void enqueue(relaxation *state, int32_t vertex)
{
    if (state->nodes[vertex].next_queued == NOT_QUEUED) {
        state->nodes[vertex].next_queued = LAST_QUEUED;
        *(state->first_queued == LAST_QUEUED ? &state->first_queued
                                             : &state->nodes[state->last_queued].next_queued) =
            vertex;
        state->last_queued = vertex;
    }
}

/* Queue all vertices, each before the heads of its arcs that are not positive, unless those close a
 * cycle. One pass then settles an acyclic graph of such arcs, however deep. The search keeps its
 * stack in `parent` and `arc`. */
static void enqueue_all(relaxation *state)
{
    enum { UNSEEN = -3 };
    tree_node *nodes = state->nodes;
    const int32_t *offsets = state->lists.offsets;
    for (int32_t vertex = 0; vertex < state->graph->vertices; vertex++) {
        nodes[vertex] = (tree_node){.parent = -1, .arc = offsets[vertex], .next_queued = UNSEEN};
    }
    for (int32_t start = state->graph->vertices - 1; start >= 0; start--) {
        for (int32_t at = nodes[start].next_queued == UNSEEN ? start : -1; at >= 0;) {
            int32_t arc = nodes[at].arc++;
            nodes[at].next_queued = NOT_QUEUED;
            if (arc == offsets[at + 1]) {
                nodes[at].next_queued = state->first_queued;
                state->last_queued = state->first_queued == LAST_QUEUED ? at : state->last_queued;
                state->first_queued = at;
                at = nodes[at].parent;
            } else if (weight_of(state, arc) <= 0 &&
                       nodes[state->lists.neighbours[arc]].next_queued == UNSEEN) {
                nodes[state->lists.neighbours[arc]].parent = at;
                at = state->lists.neighbours[arc];
            }
        }
    }
}

static bool is_in_subtree(const tree_node *nodes, int32_t top, int32_t vertex)
{
    int32_t at = top;
    while (at != vertex && nodes[nodes[at].after].depth > nodes[top].depth) {
        at = nodes[at].after;
    }
    return at == vertex;
}

static void take_apart(tree_node *nodes, int32_t top)
{
    int32_t end = nodes[top].after;
    for (; nodes[end].depth > nodes[top].depth; end = nodes[end].after) {
        nodes[end].depth = 0;
    }
    nodes[nodes[top].before].after = end;
    nodes[end].before = nodes[top].before;
}

static void attach(tree_node *nodes, int32_t vertex, int32_t parent)
{
    int32_t after = nodes[parent].after;
    nodes[vertex] = (tree_node){parent, after, nodes[parent].depth + 1, parent,
                                .next_queued = nodes[vertex].next_queued};
    nodes[parent].after = nodes[after].before = vertex;
}

/* Of the cycle that the arc closes in the tree. */
static double cycle_weight(const relaxation *state, int32_t tail, int32_t arc)
{
    uint64_t offer[MOST_FIXED_WORDS];
    add_weight(state->format, offer, potential_of(state, tail), weight_of(state, arc));
    return rounded_difference(state->format, offer,
                              potential_of(state, state->lists.neighbours[arc]));
}

/* Returns an arc that closes a negative cycle, or -1. */
SHARED_RULE int32_t scan(relaxation *state, fixed_format format, int32_t tail)
{
    tree_node *nodes = state->nodes;
    uint64_t offer[MOST_FIXED_WORDS];
    for (int32_t arc = state->lists.offsets[tail]; arc < state->lists.offsets[tail + 1]; arc++) {
        int32_t head = state->lists.neighbours[arc];
        add_weight(format, offer, potential_of(state, tail), weight_of(state, arc));
        if (!is_below(format, offer, potential_of(state, head))) {
            continue;
        }
        if (nodes[head].depth > 0) {
            /* The arc lowers a vertex on the tail's own path, so it closes a negative cycle.
             * Otherwise all below the head are stale now. */
            if (is_in_subtree(nodes, head, tail)) {
                return arc;
            }
            take_apart(nodes, head);
        }
        attach(nodes, head, tail);
        memcpy(potential_of(state, head), offer, (size_t)format.words * sizeof *offer);
        enqueue(state, head);
    }
    return -1;
}

/* Whole weights take one word, and gain from a loop compiled for that. */
static int32_t scan_vertex(relaxation *state, int32_t tail)
{
    return state->format.words == 1
               ? scan(state, (fixed_format){state->format.unit, .words = 1}, tail)
               : scan(state, state->format, tail);
}

/* From its lowest vertex on. Returns its length. */
static int32_t write_cycle(const tree_node *nodes, int32_t tail, int32_t head, int32_t *cycle)
{
    int32_t length = nodes[tail].depth - nodes[head].depth + 1;
    int32_t lowest = head;
    for (int32_t at = tail; at != head; at = nodes[at].parent) {
        lowest = at < lowest ? at : lowest;
    }
    for (int32_t k = 0, at = tail; k < length; k++, at = nodes[at].parent) {
        cycle[(nodes[at].depth - nodes[lowest].depth + length) % length] = at;
    }
    return length;
}

/* Returns the longest. */
static double write_lengths(const relaxation *state, double *potentials, double *lengths)
{
    for (int32_t vertex = 0; vertex < state->graph->vertices; vertex++) {
        potentials[vertex] = rounded_difference(state->format, potential_of(state, vertex), NULL);
    }
    double longest = 0;
    for (int32_t tail = 0; tail < state->graph->vertices; tail++) {
        for (int32_t arc = state->lists.offsets[tail]; arc < state->lists.offsets[tail + 1];
             arc++) {
            double drop = potentials[tail] - potentials[state->lists.neighbours[arc]];
            /* Rounded potentials could leave a length a little below 0. */
            lengths[arc] = fmax(weight_of(state, arc) + drop, 0);
            longest = fmax(longest, lengths[arc]);
        }
    }
    return longest;
}

static void reweight_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const reweight_arguments *given = arguments;
    const path_graph *graph = &given->graph;
    int32_t root = graph->vertices;
    reweighting *outcome = data[0];
    tree_node *nodes = data[4];
    relaxation state = {graph, lists_in(data[6], root),    data[7], given->format, data[5],
                        nodes, .first_queued = LAST_QUEUED};
    memset(state.potentials, 0, (size_t)root * (size_t)given->format.words * sizeof(uint64_t));
    enqueue_all(&state);
    nodes[root] = (tree_node){.before = root, .after = root};
    for (int32_t vertex = 0; vertex < root; vertex++) {
        attach(nodes, vertex, root);
    }
    while (state.first_queued != LAST_QUEUED) {
        int32_t tail = state.first_queued;
        state.first_queued = nodes[tail].next_queued;
        nodes[tail].next_queued = NOT_QUEUED;
        /* A stale vertex will fall again and be queued anew, so a scan now would be in vain. */
        int32_t arc = nodes[tail].depth > 0 ? scan_vertex(&state, tail) : -1;
        if (arc >= 0) {
            *outcome = (reweighting){write_cycle(nodes, tail, state.lists.neighbours[arc], data[3]),
                                     .cycle_weight = cycle_weight(&state, tail, arc)};
            return;
        }
    }
    *outcome = (reweighting){.longest = write_lengths(&state, data[1], data[2])};
}

int64_t reweight_work_bytes(int32_t vertices)
{
    return (int64_t)sizeof(tree_node) * (vertices + 1LL);
}

static void span_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const path_graph *graph = arguments;
    weight_span span = EMPTY_SPAN;
    for (int32_t arc = 0; arc < graph->arcs; arc++) {
        widen_span(&span, weight_at(data[1], graph->type, arc));
    }
    *(weight_span *)data[0] = span;
}

static const coppice_codelet span_codelet = {.name = "weight_span", .cpu = span_cpu};
static const coppice_codelet reweight_codelet = {.name = "reweight", .cpu = reweight_cpu};

void submit_weight_span(coppice_context *context, coppice_block *span, const path_graph *graph)
{
    submit_task(context, &(coppice_task){&span_codelet,
                                         {{span, COPPICE_WRITE}, {graph->weights, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(*graph),
                                         .cost = {.bytes = 16.0 * graph->arcs}});
}

void submit_reweight(coppice_context *context, reweight_blocks blocks, const path_graph *graph,
                     fixed_format format)
{
    reweight_arguments given = {*graph, format};
    submit_task(context, &(coppice_task){&reweight_codelet,
                                         {{blocks.outcome, COPPICE_WRITE},
                                          {blocks.potentials, COPPICE_WRITE},
                                          {blocks.lengths, COPPICE_WRITE},
                                          {blocks.cycle, COPPICE_WRITE},
                                          {blocks.work, COPPICE_WRITE},
                                          {blocks.exact_potentials, COPPICE_WRITE},
                                          {graph->lists, COPPICE_READ},
                                          {graph->weights, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(given),
                                         .cost = {.bytes = 200.0 * graph->arcs}});
}
