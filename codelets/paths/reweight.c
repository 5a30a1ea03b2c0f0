#include "codelets/paths/reweight.h"

/* The tree of the paths found so far is a ring in preorder, through a root above all vertices. */
typedef struct tree_node {
    int32_t before;
    int32_t after;
    int32_t depth; /* 0 for the root, and for a vertex whose potential is known to be stale */
    int32_t parent;
    int32_t arc; /* from the parent */
    int32_t next_queued;
} tree_node;

enum { NOT_QUEUED = -1, LAST_QUEUED = -2 };

typedef struct relaxation {
    const path_graph *graph;
    arc_lists lists;
    const void *weights;
    double *potentials;
    tree_node *nodes;
    int32_t first_queued;
    int32_t last_queued;
} relaxation;

static double weight_of(const relaxation *state, int32_t arc)
{
    return weight_at(state->weights, state->graph->type, arc);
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

static void attach(tree_node *nodes, int32_t vertex, int32_t parent, int32_t arc)
{
    int32_t after = nodes[parent].after;
    nodes[vertex] =
        (tree_node){parent, after, nodes[parent].depth + 1, parent, arc, nodes[vertex].next_queued};
    nodes[parent].after = nodes[after].before = vertex;
}

/* Summed with its rounding errors, since the potentials' own can make a cycle of zero look
 * negative. */
static double cycle_weight(const relaxation *state, int32_t tail, int32_t arc)
{
    long double sum = weight_of(state, arc);
    long double lost = 0;
    for (int32_t at = tail; at != state->lists.neighbours[arc]; at = state->nodes[at].parent) {
        long double weight = weight_of(state, state->nodes[at].arc);
        long double next = sum + weight;
        lost += fabsl(sum) >= fabsl(weight) ? sum - next + weight : weight - next + sum;
        sum = next;
    }
    return (double)(sum + lost);
}

/* Returns an arc that closes a negative cycle, or -1. */
static int32_t scan(relaxation *state, int32_t tail)
{
    tree_node *nodes = state->nodes;
    for (int32_t arc = state->lists.offsets[tail]; arc < state->lists.offsets[tail + 1]; arc++) {
        int32_t head = state->lists.neighbours[arc];
        double offer = state->potentials[tail] + weight_of(state, arc);
        bool is_in_tree = nodes[head].depth > 0;
        /* Rounding may absorb the gain that a stale vertex waits for, or a loop's weight. */
        if (offer > state->potentials[head] ||
            (offer == state->potentials[head] && is_in_tree && head != tail)) {
            continue;
        }
        if (is_in_tree && is_in_subtree(nodes, head, tail)) {
            if (cycle_weight(state, tail, arc) < 0) {
                return arc;
            }
            continue;
        }
        if (is_in_tree) {
            take_apart(nodes, head);
        }
        attach(nodes, head, tail, arc);
        state->potentials[head] = offer;
        enqueue(state, head);
    }
    return -1;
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
static double write_lengths(const relaxation *state, double *lengths)
{
    double longest = 0;
    for (int32_t tail = 0; tail < state->graph->vertices; tail++) {
        for (int32_t arc = state->lists.offsets[tail]; arc < state->lists.offsets[tail + 1];
             arc++) {
            double drop = state->potentials[tail] - state->potentials[state->lists.neighbours[arc]];
            lengths[arc] = fmax(weight_of(state, arc) + drop, 0);
            longest = fmax(longest, lengths[arc]);
        }
    }
    return longest;
}

static void reweight_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const path_graph *graph = arguments;
    int32_t root = graph->vertices;
    reweighting *outcome = data[0];
    tree_node *nodes = data[4];
    relaxation state = {graph, lists_in(data[5], root),    data[6], data[1],
                        nodes, .first_queued = LAST_QUEUED};
    enqueue_all(&state);
    nodes[root] = (tree_node){.before = root, .after = root};
    for (int32_t vertex = 0; vertex < root; vertex++) {
        state.potentials[vertex] = 0;
        attach(nodes, vertex, root, -1);
    }
    while (state.first_queued != LAST_QUEUED) {
        int32_t tail = state.first_queued;
        state.first_queued = nodes[tail].next_queued;
        nodes[tail].next_queued = NOT_QUEUED;
        int32_t arc = nodes[tail].depth > 0 ? scan(&state, tail) : -1;
        if (arc >= 0) {
            *outcome = (reweighting){write_cycle(nodes, tail, state.lists.neighbours[arc], data[3]),
                                     .cycle_weight = cycle_weight(&state, tail, arc)};
            return;
        }
    }
    *outcome = (reweighting){.longest = write_lengths(&state, data[2])};
}

int64_t reweight_work_bytes(int32_t vertices)
{
    return (int64_t)sizeof(tree_node) * (vertices + 1LL);
}

static const coppice_codelet reweight_codelet = {.name = "reweight", .cpu = reweight_cpu};

void submit_reweight(coppice_context *context, reweight_blocks blocks, const path_graph *graph)
{
    coppice_submit(context, &(coppice_task){&reweight_codelet,
                                            {{blocks.outcome, COPPICE_WRITE},
                                             {blocks.potentials, COPPICE_WRITE},
                                             {blocks.lengths, COPPICE_WRITE},
                                             {blocks.cycle, COPPICE_WRITE},
                                             {blocks.work, COPPICE_WRITE},
                                             {graph->lists, COPPICE_READ},
                                             {graph->weights, COPPICE_READ}},
                                            COPPICE_ARGUMENTS(*graph),
                                            .cost = {.bytes = 200.0 * graph->arcs}});
}
