/* A hub adds a row to the fronts between its ties and its own column. So it goes as early as it can
 * without joining two subtrees of the rest: after the lowest column that has each of its ties as a
 * descendant or an ancestor. Scattered ties send it to the root, and a patch keeps it nearby. */
#include "algorithms/symbolic/hubs.h"

#include "algorithms/distribution/sort.h"
#include "codelets/integers.h"

#include <string.h>

typedef struct hub_placer {
    lists graph;
    const hub_set *hubs;
    const elimination *rest;
    int32_t *column_of; /* by row */
    int32_t *rows;      /* of the hubs, the shortest first */
    int32_t *columns;   /* by hub: that of its first tie, and then the one that it follows */
    int32_t *above;     /* by column: a shortcut to an ancestor */
    uint64_t *keys;     /* a column or a length, and under it a hub or a row */
} hub_placer;

static uint64_t key_of(int64_t high, int32_t low)
{
    return (uint64_t)high << 32U | (uint32_t)low;
}

/* The row breaks ties, as the numbers of the hubs depend on the schedule. */
static uint64_t rank_of_hub(lists graph, int32_t row)
{
    return key_of(list_length(graph, row), row);
}

static void list_hubs(const hub_placer *p)
{
    for (int32_t j = 0, count = 0; j < p->graph.count; j++) {
        int32_t row = p->rest->vertex[j];
        p->column_of[row] = j;
        if (is_hub(p->hubs, row)) {
            p->keys[count++] = rank_of_hub(p->graph, row);
        }
    }
    sort_keys(p->keys, p->hubs->count);
    for (int32_t h = 0; h < p->hubs->count; h++) {
        p->rows[h] = (int32_t)(uint32_t)p->keys[h];
    }
}

/* Find each hub's first tie, and its last that is no ancestor of that. Of two hubs that are tied,
 * the longer gets the last column for both, since it could join any two subtrees. */
static coppice_status span_ties(void *object, portion part)
{
    const hub_placer *p = object;
    lists graph = p->graph;
    for (int32_t h = (int32_t)part.first; h < part.end; h++) {
        const int32_t *ties = graph.items + graph.starts[p->rows[h]];
        const int32_t *end = graph.items + graph.starts[p->rows[h] + 1];
        int32_t first = graph.count - 1;
        bool goes_last = false;
        for (const int32_t *tie = ties; tie < end; tie++) {
            if (is_hub(p->hubs, *tie)) {
                goes_last |= rank_of_hub(graph, *tie) < rank_of_hub(graph, p->rows[h]);
            } else {
                first = (int32_t)smaller(first, p->column_of[*tie]);
            }
        }
        int32_t last = first = goes_last ? graph.count - 1 : first;
        for (const int32_t *tie = ties; tie < end; tie++) {
            int32_t j = p->column_of[*tie];
            last = j > last && p->rest->tree.first[j] > first && !is_hub(p->hubs, *tie) ? j : last;
        }
        p->columns[h] = first;
        p->keys[h] = key_of(last, h);
    }
    return COPPICE_OK;
}

/* The lowest ancestor of j from `least` on, which may not fall from call to call; or, if its tree
 * ends before that, the last column. */
static int32_t ancestor_from(const hub_placer *p, int32_t j, int32_t least)
{
    int32_t top = j;
    while (top < least) {
        top = p->above[top] != NO_NODE ? p->above[top] : p->graph.count - 1;
    }
    while (j != NO_NODE && j < least) {
        int32_t next = p->above[j];
        p->above[j] = top;
        j = next;
    }
    return top;
}

/* A hub's ties in later separators join all the fronts on the way to them. So it waits for its last
 * tie if they outnumber the rows that the front has anyway. */
static coppice_status await_long_ties(void *object, portion part)
{
    const hub_placer *p = object;
    lists graph = p->graph;
    for (int32_t h = (int32_t)part.first; h < part.end; h++) {
        int32_t column = p->columns[h];
        int32_t last = column;
        int32_t later = 0;
        for (int64_t e = graph.starts[p->rows[h]]; e < graph.starts[p->rows[h] + 1]; e++) {
            int32_t j = is_hub(p->hubs, graph.items[e]) ? column : p->column_of[graph.items[e]];
            later += j > column ? rows_of_vertex(graph, graph.items[e]) : 0;
            last = (int32_t)larger(last, j);
        }
        p->keys[h] = key_of(later < p->rest->counts[column] ? column : last, h);
    }
    return COPPICE_OK;
}

static coppice_status find_places(hub_placer *p)
{
    static const host_loop spanning = HOST_LOOP("span ties", span_ties);
    static const host_loop awaiting = HOST_LOOP("place hubs", await_long_ties);
    lists graph = p->graph;
    int32_t count = p->hubs->count;
    int64_t ties = graph.starts[graph.count] - p->hubs->rest.starts[graph.count];
    int64_t grain = loop_grain(graph.context, count, ties);
    list_hubs(p);
    TRY(run_loop(graph.context, &spanning, p, count, grain));
    /* By their last ties, as ancestor_from requires. */
    sort_keys(p->keys, count);
    memcpy(p->above, p->rest->tree.parent, (size_t)graph.count * sizeof *p->above);
    for (const uint64_t *key = p->keys; key < p->keys + count; key++) {
        int32_t *column = &p->columns[(uint32_t)*key];
        *column = ancestor_from(p, *column, (int32_t)(*key >> 32U));
    }
    TRY(run_loop(graph.context, &awaiting, p, count, grain));
    sort_keys(p->keys, count);
    return COPPICE_OK;
}

static void write_order(const hub_placer *p, int32_t *order)
{
    const uint64_t *key = p->keys;
    for (int32_t j = 0; j < p->graph.count; j++) {
        if (!is_hub(p->hubs, p->rest->vertex[j])) {
            *order++ = p->rest->vertex[j];
        }
        for (; key < p->keys + p->hubs->count && *key >> 32U == (uint64_t)j; key++) {
            *order++ = p->rows[(uint32_t)*key];
        }
    }
}

static int32_t count_local_hubs(const hub_placer *p)
{
    int32_t count = 0;
    for (const int32_t *j = p->columns; j < p->columns + p->hubs->count; j++) {
        count += *j < p->graph.count - 1 &&
                 subtree_size(p->rest->tree, *j) < p->graph.count - p->graph.count / 4;
    }
    return count;
}

coppice_status place_hubs(lists graph, const hub_set *hubs, const elimination *rest, int32_t *order,
                          int32_t *local)
{
    arena memory = {0};
    hub_placer p = {graph,
                    hubs,
                    rest,
                    .column_of = NEW_UNSET(&memory, int32_t, graph.count),
                    .rows = NEW_UNSET(&memory, int32_t, hubs->count),
                    .columns = NEW_UNSET(&memory, int32_t, hubs->count),
                    .above = NEW_UNSET(&memory, int32_t, graph.count),
                    .keys = NEW_UNSET(&memory, uint64_t, 2L * hubs->count)};
    coppice_status status = memory.failed ? COPPICE_OUT_OF_MEMORY : find_places(&p);
    if (status == COPPICE_OK) {
        write_order(&p, order);
        *local = count_local_hubs(&p);
    }
    arena_release(&memory);
    return status;
}
