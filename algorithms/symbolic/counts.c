/* Column counts, after Gilbert, Ng and Peyton: row i of L is a subtree, which adds its weight at
 * each of its leaves, and takes that away where two consecutive leaves' paths meet and above i. A
 * count is the sum over descendants.
 *
 * Tasks count small subtrees outright. For the columns above those, the top, a small subtree is one
 * leaf of each row that leaves it. So the tasks report these rows, and those of which a column of
 * the top may be a leaf; and the calling thread finishes the top without reading the graph. */
#include "algorithms/symbolic/elimination.h"

#include "codelets/integers.h"

#include <stdlib.h>

/* For each column of the top, or root of a small subtree: its complement, then its rows. */
typedef struct report {
    int32_t *words;
    int64_t count;
    int64_t capacity;
} report;

/* The latest columns of a row that a task has seen, counted from 1. */
typedef struct sighting {
    int32_t neighbour;
    int32_t leaf;
} sighting;

typedef struct counter {
    lists graph;
    const int32_t *position;
    int64_t grain;
    elimination columns;
    int32_t *above; /* a shortcut to the lowest ancestor that is not finished */
    report *reports;
} counter;

static int32_t find_root(int32_t *above, int32_t j)
{
    while (above[j] != NO_NODE) {
        int32_t next = above[j];
        above[j] = above[next] != NO_NODE ? above[next] : next;
        j = next;
    }
    return j;
}

static int32_t rows_of_column(const counter *c, int32_t j)
{
    return c->graph.weights != NULL ? c->graph.weights[c->columns.vertex[j]] : 1;
}

/* Less the rows of j itself, which its parent lacks. */
static void finish_column(const counter *c, int32_t j)
{
    int32_t parent = c->above[j] = c->columns.tree.parent[j];
    if (parent != NO_NODE) {
        c->columns.counts[parent] += c->columns.counts[j] - rows_of_column(c, j);
    }
}

static bool make_room(report *found, int64_t count)
{
    if (found->count + count <= found->capacity) {
        return true;
    }
    found->capacity = 2 * (found->count + count);
    int32_t *words = reallocate(found->words, found->capacity, sizeof *words);
    found->words = words != NULL ? words : found->words;
    return words != NULL;
}

/* Column j, among the columns `first` to `last` that are reported as one. */
static inline void count_leaves(const counter *c, int32_t j, int32_t first, int32_t last,
                                sighting *seen, report *found)
{
    int32_t vertex = c->columns.vertex[j];
    int32_t descendants_from = c->columns.tree.first[j];
    int32_t later = 0;
    int32_t leaves = 0;
    /* Earlier neighbours pass for j itself, which saves a branch that cannot be predicted. */
    seen[j].neighbour = j + 1;
    for (int64_t e = c->graph.starts[vertex]; e < c->graph.starts[vertex + 1]; e++) {
        int32_t i = c->position[c->graph.items[e]];
        int32_t weight = rows_of_vertex(c->graph, c->graph.items[e]);
        later += weight & -(int32_t)(i > j);
        sighting *row = &seen[i > j ? i : j];
        /* No descendant of j has this row, so j is a leaf of it. If the leaf before lies outside
         * these columns, the two paths meet in the top. */
        if (row->neighbour <= descendants_from) {
            leaves += weight;
            if (row->leaf > first) {
                c->columns.counts[find_root(c->above, row->leaf - 1)] -= weight;
            } else if (i > last) {
                found->words[found->count++] = i;
            }
            row->leaf = j + 1;
        }
        row->neighbour = j + 1;
    }
    c->columns.counts[j] += leaves + (descendants_from == j ? rows_of_vertex(c->graph, vertex) : 0);
    c->columns.later_neighbours[vertex] = later;
}

/* A small subtree, or one column of the top. */
static coppice_status count_together(const counter *c, int32_t first, int32_t last, sighting *seen,
                                     report *found)
{
    if (!make_room(found, 1)) {
        return COPPICE_OUT_OF_MEMORY;
    }
    found->words[found->count++] = ~last;
    for (int32_t j = first; j <= last; j++) {
        c->columns.counts[j] = 0;
        c->above[j] = NO_NODE;
    }
    for (int32_t j = first; j <= last; j++) {
        fetch_lists_ahead(c->graph, c->columns.vertex, j, c->graph.count);
        const int64_t *range = c->graph.starts + c->columns.vertex[j];
        if (!make_room(found, range[1] - range[0])) {
            return COPPICE_OUT_OF_MEMORY;
        }
        count_leaves(c, j, first, last, seen, found);
        if (j < last) {
            finish_column(c, j);
        }
    }
    return COPPICE_OK;
}

static coppice_status count_portion(void *object, portion part)
{
    const counter c = *(const counter *)object;
    lineage tree = c.columns.tree;
    sighting *seen = portion_scratch(part, tree.count, sizeof *seen);
    coppice_status status = seen == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
    report found = {0};
    for (int32_t j = (int32_t)part.first; j < part.end && status == COPPICE_OK; j++) {
        bool is_top = subtree_size(tree, j) > c.grain;
        if (is_top || tops_small_subtree(tree, j, c.grain)) {
            status = count_together(&c, is_top ? j : tree.first[j], j, seen, &found);
        }
    }
    c.reports[part.number] = found;
    return status;
}

/* `last_leaf` is by row, counted from 1. */
static void count_top(const counter *c, report found, int32_t *last_leaf)
{
    for (int64_t w = 0; w < found.count;) {
        int32_t j = ~found.words[w++];
        for (; w < found.count && found.words[w] >= 0; w++) {
            int32_t i = found.words[w];
            if (last_leaf[i] != 0) {
                c->columns.counts[find_root(c->above, last_leaf[i] - 1)] -= rows_of_column(c, i);
            }
            last_leaf[i] = j + 1;
        }
        finish_column(c, j);
    }
}

/* In the order of the columns, so that the rounding does not depend on the portions. */
static void add_up_columns(const counter *c, elimination *columns)
{
    int64_t entries = 0;
    double flops = 0;
    for (int32_t j = 0; j < c->graph.count; j++) {
        for (int64_t count = columns->counts[j], end = count - rows_of_column(c, j); count > end;
             count--) {
            entries += count;
            flops += (double)(count * count);
        }
    }
    columns->entries = entries;
    columns->flops = flops;
}

coppice_status count_columns(lists graph, const int32_t *position, int64_t grain,
                             elimination *columns)
{
    static const host_loop counting = HOST_LOOP("count columns", count_portion);
    int64_t portions = divide_up(graph.count, grain);
    arena temporary = {0};
    int32_t *last_leaf = NEW(&temporary, int32_t, graph.count);
    counter c = {.graph = graph,
                 .position = position,
                 .grain = grain,
                 .columns = *columns,
                 .above = NEW_UNSET(&temporary, int32_t, graph.count),
                 .reports = NEW(&temporary, report, portions)};
    coppice_status status = temporary.failed
                                ? COPPICE_OUT_OF_MEMORY
                                : run_loop(graph.context, &counting, &c, graph.count, grain);
    /* In the order of the portions, since the top must be finished in postorder. */
    for (int64_t p = 0; p < portions && c.reports != NULL; p++) {
        if (status == COPPICE_OK) {
            count_top(&c, c.reports[p], last_leaf);
        }
        free(c.reports[p].words);
    }
    if (status == COPPICE_OK) {
        add_up_columns(&c, columns);
    }
    arena_release(&temporary);
    return status;
}
