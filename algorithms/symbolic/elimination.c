/* From the parents to the postorder. Parents come after their children, so the sizes of the
 * subtrees place every column with no search. */
#include "algorithms/symbolic/elimination.h"

#include "algorithms/distribution/sort.h"
#include "runtime/tasks/pages.h"

#include <string.h>

/* The arrays are by place in the order, and have one more for a parent of the roots. */
typedef struct numberer {
    const int32_t *order;
    int32_t *position; /* by vertex */
    int32_t *parent;
    int32_t *size;
    int32_t *last_child;
    int32_t *sibling;
    int32_t *start; /* of its subtree: within its parent's, and then among all columns */
    uint8_t *is_open;
    uint8_t *is_top; /* it is a root, or its parent is open */
    elimination *result;
} numberer;

static coppice_status invert_order(void *object, portion part)
{
    const numberer *b = object;
    for (int32_t k = (int32_t)part.first; k < part.end; k++) {
        b->position[b->order[k]] = k;
        b->size[k] = 1;
        b->last_child[k] = NO_NODE;
    }
    return COPPICE_OK;
}

static inline void link_child(const numberer *b, int32_t k, int32_t parent)
{
    b->size[parent] += b->size[k];
    b->sibling[k] = b->last_child[parent];
    b->last_child[parent] = k;
}

/* Those of a parent that is not open lie in its portion. */
static coppice_status link_within(void *object, portion part)
{
    const numberer b = *(const numberer *)object;
    for (int32_t k = (int32_t)part.first; k < part.end; k++) {
        b.is_top[k] = b.parent[k] == NO_NODE || b.is_open[b.parent[k]];
        if (!b.is_top[k]) {
            link_child(&b, k, b.parent[k]);
        }
    }
    return COPPICE_OK;
}

static void link_top(const numberer *b, int32_t n)
{
    b->size[n] = b->start[n] = 0;
    b->last_child[n] = NO_NODE;
    const uint8_t *top = b->is_top;
    for (const uint8_t *at = top; (at = memchr(at, true, (size_t)(top + n - at))) != NULL; at++) {
        int32_t k = (int32_t)(at - top);
        link_child(b, k, b->parent[k] == NO_NODE ? n : b->parent[k]);
    }
}

static coppice_status place_children(void *object, portion part)
{
    const numberer *b = object;
    for (int64_t k = part.first; k < part.end; k++) {
        int32_t count = 0;
        for (int32_t c = b->last_child[k]; c != NO_NODE; c = b->sibling[c]) {
            b->start[c] = 0;
            count++;
        }
        if (count < 2) {
            continue;
        }
        /* sort_keys needs the second half. */
        uint64_t *keys = portion_scratch(part, 2 * (int64_t)count, sizeof *keys);
        if (keys == NULL) {
            return COPPICE_OUT_OF_MEMORY;
        }
        for (int32_t i = count - 1, c = b->last_child[k]; i >= 0; i--, c = b->sibling[c]) {
            keys[i] = (uint64_t)b->order[c] << 32U | (uint64_t)c;
        }
        sort_keys(keys, count);
        for (int32_t i = 0, taken = 0; i < count; i++) {
            b->start[(uint32_t)keys[i]] = taken;
            taken += b->size[(uint32_t)keys[i]];
        }
    }
    return COPPICE_OK;
}

/* Each of these two goes from the last, so that a parent's start is final before its children add
 * it. */
static void start_top(const numberer *b, int32_t n)
{
    const uint8_t *top = b->is_top;
    for (const uint8_t *at = top + n; (at = memrchr(top, true, (size_t)(at - top))) != NULL;) {
        int32_t parent = b->parent[at - top];
        b->start[at - top] += b->start[parent == NO_NODE ? n : parent];
    }
}

static coppice_status start_within(void *object, portion part)
{
    const numberer b = *(const numberer *)object;
    for (int64_t k = part.end - 1; k >= part.first; k--) {
        if (!b.is_top[k]) {
            b.start[k] += b.start[b.parent[k]];
        }
    }
    return COPPICE_OK;
}

/* A root is the last column of its subtree. */
static int32_t number_of(const numberer *b, int32_t k)
{
    return k == NO_NODE ? NO_NODE : b->start[k] + b->size[k] - 1;
}

static coppice_status number_columns(void *object, portion part)
{
    const numberer *b = object;
    for (int32_t k = (int32_t)part.first; k < part.end; k++) {
        int32_t j = b->position[b->order[k]] = number_of(b, k);
        b->result->vertex[j] = b->order[k];
        b->result->tree.first[j] = b->start[k];
        b->result->tree.parent[j] = number_of(b, b->parent[k]);
    }
    return COPPICE_OK;
}

static coppice_status find_postorder(lists graph, int64_t grain, numberer *b)
{
    static const host_loop inverting = HOST_LOOP("invert order", invert_order);
    static const host_loop placing = HOST_LOOP("place children", place_children);
    static const host_loop linking = HOST_LOOP("link children", link_within);
    static const host_loop starting = HOST_LOOP("start subtrees", start_within);
    static const host_loop numbering = HOST_LOOP("number columns", number_columns);
    int32_t n = graph.count;
    int64_t light_grain = loop_grain(graph.context, n + 1L, 4L * n);
    TRY(run_loop(graph.context, &inverting, b, n, light_grain));
    TRY(find_parents(graph, b->order, b->position, grain, b->parent, b->is_open));
    TRY(run_loop(graph.context, &linking, b, n, grain));
    link_top(b, n);
    TRY(run_loop(graph.context, &placing, b, n + 1L, light_grain));
    start_top(b, n);
    TRY(run_loop(graph.context, &starting, b, n, grain));
    return run_loop(graph.context, &numbering, b, n, light_grain);
}

elimination elimination_for(int32_t n, arena *memory)
{
    return (elimination){{n, NEW_UNSET(memory, int32_t, n), NEW_UNSET(memory, int32_t, n)},
                         .vertex = NEW_UNSET(memory, int32_t, n),
                         .counts = NEW_UNSET(memory, int32_t, n),
                         .later_neighbours = NEW_UNSET(memory, int32_t, n)};
}

coppice_status eliminate_in_portions(lists graph, const int32_t *order, int64_t grain,
                                     arena *memory, elimination *result)
{
    int32_t n = graph.count;
    *result = elimination_for(n, memory);
    arena temporary = {0};
    numberer b = {.order = order,
                  .position = NEW_UNSET(&temporary, int32_t, n),
                  .parent = NEW_UNSET(&temporary, int32_t, n),
                  .size = NEW_UNSET(&temporary, int32_t, n + 1L),
                  .last_child = NEW_UNSET(&temporary, int32_t, n + 1L),
                  .sibling = NEW_UNSET(&temporary, int32_t, n),
                  .start = NEW_UNSET(&temporary, int32_t, n + 1L),
                  .is_open = NEW_UNSET(&temporary, uint8_t, n),
                  .is_top = NEW_UNSET(&temporary, uint8_t, n),
                  .result = result};
    coppice_status status = CLAIM_PAGES(graph.context, memory, &temporary);
    status = status == COPPICE_OK ? find_postorder(graph, grain, &b) : status;
    status = status == COPPICE_OK ? count_columns(graph, b.position, grain, result) : status;
    arena_release(&temporary);
    return status;
}

coppice_status eliminate(lists graph, const int32_t *order, arena *memory, elimination *result)
{
    return eliminate_in_portions(graph, order, grain_of_rows(graph), memory, result);
}
