#include "tests/traversal/answers.h"

#include <stdlib.h>

int_list new_list(int count)
{
    return (int_list){count, job_allocate((size_t)count + 1, sizeof(int))};
}

/* A linked list of arcs for each vertex, from 1, with 0 at the end. */
typedef struct adjacency {
    int vertices;
    int count;
    int *first;
    int *next;
    int *head;
} adjacency;

enum { ALONG = 1, AGAINST = 2 };

static void link_arc(adjacency *lists, int from, int to)
{
    lists->head[++lists->count] = to;
    lists->next[lists->count] = lists->first[from];
    lists->first[from] = lists->count;
}

static adjacency adjacency_of(const entry_list *arcs, int ways)
{
    adjacency lists = {arcs->rows, 0, new_list(arcs->rows).values, new_list(2 * arcs->count).values,
                       new_list(2 * arcs->count).values};
    for (const entry *arc = arcs->entries; arc < arcs->entries + arcs->count; arc++) {
        if (arcs->symmetric || ways & ALONG) {
            link_arc(&lists, arc->row, arc->column);
        }
        if (arcs->symmetric || ways & AGAINST) {
            link_arc(&lists, arc->column, arc->row);
        }
    }
    return lists;
}

static void free_adjacency(adjacency *lists)
{
    free(lists->first);
    free(lists->next);
    free(lists->head);
}

/* Depth first; appends the vertices to `finished`, and uses up their lists. */
static void explore(adjacency *lists, int root, bool *is_seen, int *path, int_list *finished)
{
    int depth = is_seen[root] ? -1 : 0;
    path[0] = root;
    is_seen[root] = true;
    while (depth >= 0) {
        int arc = lists->first[path[depth]];
        if (arc == 0) {
            finished->values[finished->count++] = path[depth--];
            continue;
        }
        lists->first[path[depth]] = lists->next[arc];
        if (!is_seen[lists->head[arc]]) {
            is_seen[lists->head[arc]] = true;
            path[++depth] = lists->head[arc];
        }
    }
}

/* Kosaraju's algorithm. */
static int_list labels_of(const entry_list *arcs, bool is_weak)
{
    int n = arcs->rows;
    adjacency along = adjacency_of(arcs, is_weak ? ALONG | AGAINST : ALONG);
    adjacency against = adjacency_of(arcs, is_weak ? ALONG | AGAINST : AGAINST);
    bool *is_seen = job_allocate(2 * (size_t)n + 1, sizeof *is_seen);
    int *path = new_list(n).values;
    int_list finished = {0, new_list(n).values};
    int_list members = new_list(n);
    int_list labels = new_list(n);
    for (int v = 0; v < n; v++) {
        explore(&along, v, is_seen, path, &finished);
    }
    for (int i = n - 1; i >= 0; i--) {
        members.count = 0;
        explore(&against, finished.values[i], is_seen + n, path, &members);
        int first = n;
        for (int m = 0; m < members.count; m++) {
            first = members.values[m] < first ? members.values[m] : first;
        }
        for (int m = 0; m < members.count; m++) {
            labels.values[members.values[m]] = first;
        }
    }
    free_adjacency(&along);
    free_adjacency(&against);
    free(is_seen);
    free(path);
    free(finished.values);
    free(members.values);
    return labels;
}

static int_list sizes_of(int_list labels, int_list numbers)
{
    int_list sizes = {0, new_list(labels.count).values};
    for (int v = 0; v < labels.count; v++) {
        numbers.values[v] =
            labels.values[v] == v ? sizes.count++ : numbers.values[labels.values[v]];
        sizes.values[numbers.values[v]]++;
    }
    return sizes;
}

/* Kahn's algorithm. What a cycle leads to has the level -1. */
static int_list levels_of(const entry_list *arcs)
{
    adjacency along = adjacency_of(arcs, ALONG);
    int *waiting = new_list(arcs->rows).values;
    int_list queue = {0, new_list(arcs->rows).values};
    int_list levels = new_list(arcs->rows);
    for (int arc = 1; arc <= along.count; arc++) {
        waiting[along.head[arc]]++;
    }
    for (int v = 0; v < arcs->rows; v++) {
        levels.values[v] = waiting[v] == 0 ? 0 : -1;
        queue.values[queue.count] = v;
        queue.count += waiting[v] == 0;
    }
    for (int i = 0; i < queue.count; i++) {
        for (int arc = along.first[queue.values[i]]; arc != 0; arc = along.next[arc]) {
            if (--waiting[along.head[arc]] == 0) {
                levels.values[along.head[arc]] = levels.values[queue.values[i]] + 1;
                queue.values[queue.count++] = along.head[arc];
            }
        }
    }
    free_adjacency(&along);
    free(waiting);
    free(queue.values);
    return levels;
}

static int compare_pairs(const void *a, const void *b)
{
    const int *x = a;
    const int *y = b;
    return x[0] != y[0] ? x[0] - y[0] : x[1] - y[1];
}

static int_list order_of(int_list levels)
{
    int *pairs = new_list(2 * levels.count).values;
    for (int v = 0, *pair = pairs; v < levels.count; v++) {
        *pair++ = levels.values[v];
        *pair++ = v;
    }
    qsort(pairs, (size_t)levels.count, 2 * sizeof *pairs, compare_pairs);
    for (int i = 0; i < levels.count; i++) {
        pairs[i] = pairs[2 * i + 1];
    }
    return (int_list){levels.count, pairs};
}

static int lowest_unsorted_predecessor(const adjacency *against, int_list levels, int vertex)
{
    int lowest = levels.count;
    for (int arc = against->first[vertex]; arc != 0; arc = against->next[arc]) {
        int other = against->head[arc];
        lowest = levels.values[other] < 0 && other < lowest ? other : lowest;
    }
    return lowest;
}

/* The one that the manual promises. */
static int_list cycle_of(const entry_list *arcs, int_list levels)
{
    int vertex = 0;
    while (vertex < arcs->rows && levels.values[vertex] >= 0) {
        vertex++;
    }
    adjacency against = adjacency_of(arcs, AGAINST);
    int *after = new_list(arcs->rows).values; /* from 1 */
    int_list cycle = {0, new_list(arcs->rows).values};
    /* On its second lap the walk has left the way in behind. */
    for (bool was_new = true; vertex < arcs->rows && was_new;) {
        int before = lowest_unsorted_predecessor(&against, levels, vertex);
        was_new = after[before] != vertex + 1;
        after[before] = vertex + 1;
        vertex = before;
    }
    if (vertex < arcs->rows) {
        int first = vertex;
        for (int v = after[vertex] - 1; v != vertex; v = after[v] - 1) {
            first = v < first ? v : first;
        }
        for (int v = first; cycle.count == 0 || v != first; v = after[v] - 1) {
            cycle.values[cycle.count++] = v;
        }
    }
    free_adjacency(&against);
    free(after);
    return cycle;
}

static void condense(const entry_list *arcs, answers *all)
{
    const int *numbers = all->of[NUMBERS].values;
    int *pairs = new_list(2 * arcs->count).values;
    for (int k = 0, *pair = pairs; k < arcs->count; k++) {
        *pair++ = numbers[arcs->entries[k].row];
        *pair++ = numbers[arcs->entries[k].column];
    }
    qsort(pairs, (size_t)arcs->count, 2 * sizeof *pairs, compare_pairs);
    entry_list condensed = {.rows = all->of[STRONG_SIZES].count};
    int_list ends = {0, new_list(2 * arcs->count).values};
    for (const int *pair = pairs; pair < pairs + 2L * arcs->count; pair += 2) {
        if (pair[0] != pair[1] && (pair == pairs || compare_pairs(pair, pair - 2) != 0)) {
            add_entry(&condensed, pair[0], pair[1], 1);
            ends.values[ends.count++] = pair[0];
            ends.values[ends.count++] = pair[1];
        }
    }
    all->of[CONDENSED_ARCS] = (int_list){job_rank() == 0 ? ends.count : 0, ends.values};
    int_list levels = levels_of(&condensed);
    all->of[CONDENSED_LEVELS] = new_list(arcs->rows);
    for (int v = 0; v < arcs->rows; v++) {
        all->of[CONDENSED_LEVELS].values[v] = levels.values[numbers[v]];
    }
    all->of[CONDENSED_ORDER] = order_of(all->of[CONDENSED_LEVELS]);
    free(levels.values);
    free(pairs);
    free_entries(&condensed);
}

answers expected_answers(const entry_list *arcs)
{
    answers all = {.of = {[STRONG_LABELS] = labels_of(arcs, false),
                          [WEAK_LABELS] = labels_of(arcs, true),
                          [NUMBERS] = new_list(arcs->rows),
                          [LEVELS] = levels_of(arcs)}};
    all.of[WEAK_SIZES] = sizes_of(all.of[WEAK_LABELS], all.of[NUMBERS]);
    all.of[STRONG_SIZES] = sizes_of(all.of[STRONG_LABELS], all.of[NUMBERS]);
    all.of[CYCLE] = cycle_of(arcs, all.of[LEVELS]);
    all.of[LEVELS].count = all.of[CYCLE].count > 0 ? 0 : arcs->rows;
    all.of[ORDER] = order_of(all.of[LEVELS]);
    condense(arcs, &all);
    return all;
}
