#include "codelets/traversal/serial.h"

/* Returns a neighbour that has become ready, or -1, and stacks any others. */
static inline int32_t release_neighbours(const search_view *view, arc_lists lists, int32_t vertex,
                                         int32_t above, int32_t **stack)
{
    int32_t ready = -1;
    for (int32_t arc = lists.offsets[vertex], end = lists.offsets[vertex + 1]; arc < end; arc++) {
        int32_t next = lists.neighbours[arc];
        view->extra[next] = view->extra[next] > above ? view->extra[next] : above;
        if (--view->value[next] != 0) {
            continue;
        }
        if (ready >= 0) {
            *(*stack)++ = ready;
        }
        ready = next;
    }
    return ready;
}

static void kahn_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    int32_t vertices = *(const int32_t *)arguments;
    arc_lists lists = lists_in(data[1], vertices);
    const search_view view = {.closed = data[2], .value = data[3], .extra = data[4]};
    int32_t *stack = data[5];
    tally done = {0};
    for (int32_t word = 0; word < bitmap_words(vertices); word++) {
        /* The word is read again after each chain, which may have closed more of its vertices. */
        for (uint32_t open = ~view.closed[word] & bits_below(vertices, word); open != 0;
             open &= (open - 1) & ~view.closed[word]) {
            int32_t vertex = 32 * word + __builtin_ctz(open);
            for (vertex = view.value[vertex] == 0 ? vertex : -1; vertex >= 0; done.found++) {
                int32_t above = view.extra[vertex] + 1;
                view.closed[vertex / 32] |= bit_of(vertex);
                note_best(&done, (unsigned)above);
                vertex = release_neighbours(&view, lists, vertex, above, &stack);
                vertex = vertex < 0 && stack != data[5] ? *--stack : vertex;
            }
        }
    }
    add_to_tally(data[0], done);
}

static void reverse(int32_t *first, int32_t *end)
{
    for (; end - first > 1; first++) {
        int32_t swapped = *--end;
        *end = *first;
        *first = swapped;
    }
}

static void walk_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    (void)arguments;
    int32_t *walk = data[1];
    int32_t *predecessors = data[2];
    int32_t vertex = 0;
    while (has_bit(data[3], vertex)) {
        vertex++;
    }
    int32_t end = 0;
    /* A vertex that the walk has passed holds its place in the walk, inverted. */
    while (predecessors[vertex] >= 0) {
        int32_t before = predecessors[vertex];
        predecessors[vertex] = ~end;
        walk[end++] = vertex;
        vertex = before;
    }
    int32_t start = ~predecessors[vertex];
    int32_t lowest = 0;
    for (int32_t i = 0; i < end - start; i++) {
        walk[i] = walk[start + i];
        lowest = walk[i] < vertex ? i : lowest;
        vertex = walk[i] < vertex ? walk[i] : vertex;
    }
    /* The walk ran against the arcs. These turn it round, and bring its lowest vertex first. */
    reverse(walk, walk + lowest + 1);
    reverse(walk + lowest + 1, walk + end - start);
    add_to_tally(data[0], (tally){.found = (unsigned)(end - start)});
}

static const coppice_codelet kahn_codelet = {.name = "kahn", .cpu = kahn_cpu};
static const coppice_codelet walk_codelet = {.name = "cycle walk", .cpu = walk_cpu};

static coppice_cost chasing(const coppice_block *data)
{
    return (coppice_cost){.bytes = 16.0 * (double)coppice_block_bytes(data)};
}

void submit_kahn(coppice_context *context, const search_state *state, remainder_lists graph,
                 coppice_block *scratch)
{
    submit_task(context, &(coppice_task){&kahn_codelet,
                                         {{state->tally, COPPICE_READ_WRITE},
                                          {graph.lists, COPPICE_READ},
                                          {state->closed, COPPICE_READ_WRITE},
                                          {state->value, COPPICE_READ_WRITE},
                                          {state->extra, COPPICE_READ_WRITE},
                                          {scratch, COPPICE_WRITE}},
                                         COPPICE_ARGUMENTS(graph.vertices),
                                         .cost = chasing(graph.lists)});
}

void submit_cycle_walk(coppice_context *context, coppice_block *counts, coppice_block *cycle,
                       coppice_block *predecessors, coppice_block *closed)
{
    submit_task(context, &(coppice_task){&walk_codelet,
                                         {{counts, COPPICE_READ_WRITE},
                                          {cycle, COPPICE_WRITE},
                                          {predecessors, COPPICE_READ_WRITE},
                                          {closed, COPPICE_READ}},
                                         .cost = chasing(cycle)});
}
