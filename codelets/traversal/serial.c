#include "codelets/traversal/serial.h"

enum { UNVISITED = 0, FINISHED = INT32_MAX };

/* Pearce's form, with one number per vertex. The path grows from the start of `stack`, and the
 * vertices that wait for their component's root from its end. */
typedef struct tarjan {
    arc_lists lists;
    int32_t *leaders;
    int32_t *lowest;  /* the earliest visit that a vertex is known to reach */
    int32_t *stack;
    int32_t *cursors; /* the next arc at each depth; negated once that vertex is not a root */
    int32_t vertices;
    int32_t visits;
} tarjan;

static int32_t finish_component(tarjan *search, int32_t root, int32_t waiting)
{
    for (; waiting < search->vertices &&
           search->lowest[search->stack[waiting]] >= search->lowest[root];
         waiting++) {
        search->leaders[search->stack[waiting]] = root;
        search->lowest[search->stack[waiting]] = FINISHED;
    }
    search->leaders[root] = root;
    search->lowest[root] = FINISHED;
    return waiting;
}

static void search_from(tarjan *search, int32_t vertex)
{
    const int32_t *offsets = search->lists.offsets;
    const int32_t *heads = search->lists.neighbours;
    int32_t *lowest = search->lowest;
    int32_t waiting = search->vertices;
    int32_t arc = offsets[vertex];
    bool is_root = true;
    lowest[vertex] = ++search->visits;
    for (int32_t depth = 0;;) {
        if (arc < offsets[vertex + 1] && lowest[heads[arc]] == UNVISITED) {
            search->stack[depth] = vertex;
            search->cursors[depth++] = is_root ? arc : ~arc;
            vertex = heads[arc];
            arc = offsets[vertex];
            is_root = true;
            lowest[vertex] = ++search->visits;
        } else if (arc < offsets[vertex + 1]) {
            int32_t reached = lowest[heads[arc++]];
            is_root = is_root && reached >= lowest[vertex];
            lowest[vertex] = reached < lowest[vertex] ? reached : lowest[vertex];
        } else {
            if (is_root) {
                waiting = finish_component(search, vertex, waiting);
            } else {
                search->stack[--waiting] = vertex;
            }
            if (depth-- == 0) {
                return;
            }
            vertex = search->stack[depth];
            is_root = search->cursors[depth] >= 0;
            arc = is_root ? search->cursors[depth] : ~search->cursors[depth];
        }
    }
}

static void tarjan_cpu(const worker *self, void *const *data, const void *arguments)
{
    (void)self;
    int32_t vertices = *(const int32_t *)arguments;
    tarjan search = {lists_in(data[2], vertices), data[0], data[3], data[4], data[5], vertices, 0};
    for (int32_t vertex = 0; vertex < vertices; vertex++) {
        search.lowest[vertex] = has_bit(data[1], vertex) ? FINISHED : UNVISITED;
    }
    for (int32_t vertex = 0; vertex < vertices; vertex++) {
        if (search.lowest[vertex] == UNVISITED) {
            search_from(&search, vertex);
        }
    }
}

static void kahn_cpu(const worker *self, void *const *data, const void *arguments)
{
    (void)self;
    int32_t vertices = *(const int32_t *)arguments;
    arc_lists lists = lists_in(data[1], vertices);
    uint32_t *closed = data[2];
    int32_t *counts = data[3];
    int32_t *levels = data[4];
    int32_t *queue = data[5];
    int32_t tail = 0;
    for (int32_t vertex = 0; vertex < vertices; vertex++) {
        if (counts[vertex] == 0 && !has_bit(closed, vertex)) {
            queue[tail++] = vertex;
        }
    }
    tally done = {0};
    for (int32_t head = 0; head < tail; head++) {
        int32_t vertex = queue[head];
        int32_t above = levels[vertex] + 1;
        closed[vertex / 32] |= bit_of(vertex);
        note_best(&done, (unsigned)above);
        for (int32_t arc = lists.offsets[vertex], end = lists.offsets[vertex + 1]; arc < end; arc++) {
            int32_t next = lists.neighbours[arc];
            levels[next] = levels[next] > above ? levels[next] : above;
            if (--counts[next] == 0) {
                queue[tail++] = next;
            }
        }
    }
    done.found = (unsigned)tail;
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

static void walk_cpu(const worker *self, void *const *data, const void *arguments)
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
    reverse(walk, walk + lowest + 1);
    reverse(walk + lowest + 1, walk + end - start);
    add_to_tally(data[0], (tally){.found = (unsigned)(end - start)});
}

static const codelet tarjan_codelet = {.name = "tarjan", .cpu = tarjan_cpu};
static const codelet kahn_codelet = {.name = "kahn", .cpu = kahn_cpu};
static const codelet walk_codelet = {.name = "cycle walk", .cpu = walk_cpu};

static cost chasing(const block *data)
{
    return (cost){.bytes = 16.0 * (double)block_bytes(data)};
}

void submit_tarjan(coppice_context *context, block *leaders, block *closed, remainder_lists graph,
                   block *const scratch[3])
{
    block_fence(leaders); /* which may have no content yet */
    submit(context, &(task){&tarjan_codelet,
                            {{leaders, CONCURRENT},
                             {closed, READ},
                             {graph.lists, READ},
                             {scratch[0], WRITE},
                             {scratch[1], WRITE},
                             {scratch[2], WRITE}},
                            ARGUMENTS(graph.vertices),
                            .cost = chasing(graph.lists)});
}

void submit_kahn(coppice_context *context, const search_state *state, remainder_lists graph,
                 block *scratch)
{
    submit(context, &(task){&kahn_codelet,
                            {{state->tally, READ_WRITE},
                             {graph.lists, READ},
                             {state->closed, READ_WRITE},
                             {state->value, READ_WRITE},
                             {state->extra, READ_WRITE},
                             {scratch, WRITE}},
                            ARGUMENTS(graph.vertices),
                            .cost = chasing(graph.lists)});
}

void submit_cycle_walk(coppice_context *context, block *counts, block *cycle, block *predecessors,
                       block *closed)
{
    submit(context,
           &(task){&walk_codelet,
                   {{counts, READ_WRITE}, {cycle, WRITE}, {predecessors, READ_WRITE}, {closed, READ}},
                   .cost = chasing(cycle)});
}
