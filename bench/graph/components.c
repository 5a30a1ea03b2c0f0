/* Components, against Tarjan's algorithm and a union-find. */
#include "bench/graph/contest.h"

#include "tests/support/job.h"

#include <coppice/components.h>

#include <stdlib.h>

typedef struct frame {
    int32_t vertex;
    int32_t index; /* of its visit */
    uint32_t next_arc;
} frame;

/* As in Pearce's variant, one word for each vertex serves the whole search, so an arc costs one
 * access out of cache: 0 before its visit, then the lowest index that it reaches, and the negated
 * index of its component's root, which as an unsigned number is above them all, in the end. */
typedef struct search {
    const plain_graph *graph;
    uint32_t *marks;
    frame *frames;
    int32_t *open;
    int32_t open_count;
    int32_t visits;
} search;

static void close_vertex(search *state, frame top)
{
    if (state->marks[top.vertex] != (uint32_t)top.index) {
        state->open[state->open_count++] = top.vertex;
        return;
    }
    while (state->open_count > 0 &&
           state->marks[state->open[state->open_count - 1]] >= (uint32_t)top.index) {
        state->marks[state->open[--state->open_count]] = -(uint32_t)top.index;
    }
    state->marks[top.vertex] = -(uint32_t)top.index;
}

static frame visit(search *state, int32_t vertex)
{
    state->marks[vertex] = (uint32_t)++state->visits;
    return (frame){vertex, state->visits, state->graph->offsets[vertex]};
}

static void search_from(search *state, int32_t root)
{
    const int32_t *heads = state->graph->heads;
    uint32_t *marks = state->marks;
    frame *top = state->frames;
    *top = visit(state, root);
    while (true) {
        uint32_t low = marks[top->vertex];
        uint32_t arc = top->next_arc;
        uint32_t end = state->graph->offsets[top->vertex + 1];
        for (; arc < end && marks[heads[arc]] != 0; arc++) {
            low = marks[heads[arc]] < low ? marks[heads[arc]] : low;
        }
        marks[top->vertex] = low;
        if (arc < end) {
            top->next_arc = arc; /* it is read again, for what the search found there */
            *++top = visit(state, heads[arc]);
        } else {
            close_vertex(state, *top);
            if (top == state->frames) {
                return;
            }
            top--;
        }
    }
}

/* Both give each vertex a number under the count of vertices that only its component has. */
static void *tarjan(const plain_graph *graph)
{
    size_t n = graph->vertices;
    search state = {graph, job_allocate(n, sizeof(uint32_t)), job_allocate(n, sizeof(frame)),
                    .open = job_allocate(n, sizeof(int32_t))};
    for (int32_t v = 0; v < graph->vertices; v++) {
        if (state.marks[v] == 0) {
            search_from(&state, v);
        }
    }
    for (size_t v = 0; v < n; v++) {
        state.marks[v] = ~state.marks[v];
    }
    free(state.frames);
    free(state.open);
    return state.marks;
}

static void *union_find(const plain_graph *graph)
{
    int32_t *parents = job_allocate(graph->vertices, sizeof *parents);
    for (int32_t v = 0; v < graph->vertices; v++) {
        parents[v] = v;
    }
    for (int32_t v = 0; v < graph->vertices; v++) {
        int32_t mine = root_of(parents, v);
        for (uint32_t arc = graph->offsets[v]; arc < graph->offsets[v + 1]; arc++) {
            int32_t theirs = root_of(parents, graph->heads[arc]);
            int32_t higher = theirs > mine ? theirs : mine;
            mine = theirs > mine ? mine : theirs;
            parents[higher] = mine;
        }
    }
    for (int32_t v = 0; v < graph->vertices; v++) {
        parents[v] = parents[parents[v]];
    }
    return parents;
}

static void *find_components(coppice_graph *graph, int weak)
{
    coppice_components *found = NULL;
    coppice_components_options options = {.size = sizeof options, .weak = weak};
    require(coppice_components_find(graph, &options, &found));
    return found;
}

static void *find_strong(coppice_graph *graph)
{
    return find_components(graph, 0);
}

static void *find_weak(coppice_graph *graph)
{
    return find_components(graph, 1);
}

static void release(void *result)
{
    coppice_components_free(result);
}

static bool agrees(void *result, const plain_graph *graph, const void *answer)
{
    coppice_integers labels = host_integers(graph->vertices);
    require(coppice_components_get_labels(result, &labels));
    const int32_t *groups = answer;
    int32_t *first_of = job_allocate(graph->vertices, sizeof *first_of);
    bool is_same = true;
    for (int32_t v = 0; v < graph->vertices; v++) {
        first_of[groups[v]] = first_of[groups[v]] > 0 ? first_of[groups[v]] : v + 1;
        is_same &= ((const int32_t *)labels.values)[v] == first_of[groups[v]];
    }
    free(first_of);
    free(labels.values);
    return is_same;
}

const contest strong_contest = {"scc", "Tarjan", find_strong, release, tarjan, agrees};
const contest weak_contest = {"weak", "union-find", find_weak, release, union_find, agrees};
