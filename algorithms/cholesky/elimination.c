#include "algorithms/cholesky/elimination.h"

#include <string.h>

static void invert(const int32_t *order, int32_t n, int32_t *position)
{
    for (int32_t k = 0; k < n; k++) {
        position[order[k]] = k;
    }
}

static void fill_with_no_node(int32_t *nodes, int32_t n)
{
    memset(nodes, 0xff, (size_t)n * sizeof *nodes);
}

/* Liu's algorithm: each earlier neighbour's present root becomes a child of the column. */
static void find_parents(lists graph, const int32_t *order, const int32_t *position,
                         int32_t *parent, int32_t *shortcut)
{
    fill_with_no_node(parent, graph.count);
    fill_with_no_node(shortcut, graph.count);
    for (int32_t k = 0; k < graph.count; k++) {
        for (int64_t e = graph.starts[order[k]]; e < graph.starts[order[k] + 1]; e++) {
            for (int32_t j = position[graph.items[e]]; j != NO_NODE && j < k;) {
                int32_t above = shortcut[j];
                shortcut[j] = k;
                parent[j] = above == NO_NODE ? k : parent[j];
                j = above;
            }
        }
    }
}

/* Parents come after their children, so subtree sizes place every column with no search. Siblings
 * go in the order of their vertices, so that all orderings with one tree give one result. `first`
 * gets each column's first descendant, by new number. */
static void postorder(const int32_t *position, const int32_t *parent, int32_t *size, int32_t *start,
                      int32_t *first, elimination *tree)
{
    int32_t n = tree->n;
    memset(size, 0, (size_t)n * sizeof *size);
    for (int32_t j = 0; j < n; j++) {
        size[j]++;
        if (parent[j] != NO_NODE) {
            size[parent[j]] += size[j];
        }
    }
    int32_t *taken = first; /* by the children placed so far; it starts as zeros */
    int32_t taken_by_roots = 0;
    for (int32_t v = 0; v < n; v++) {
        int32_t j = position[v];
        int32_t *siblings = parent[j] == NO_NODE ? &taken_by_roots : &taken[parent[j]];
        start[j] = *siblings;
        *siblings += size[j];
    }
    for (int32_t j = n - 1; j >= 0; j--) {
        start[j] += parent[j] == NO_NODE ? 0 : start[parent[j]];
    }
    for (int32_t v = 0; v < n; v++) {
        int32_t j = position[v];
        int32_t number = start[j] + size[j] - 1;
        first[number] = start[j];
        tree->vertex[number] = v;
        tree->parent[number] =
            parent[j] == NO_NODE ? NO_NODE : start[parent[j]] + size[parent[j]] - 1;
    }
}

static int32_t find_root(int32_t *above, int32_t j)
{
    while (above[j] != NO_NODE) {
        int32_t next = above[j];
        above[j] = above[next] != NO_NODE ? above[next] : next;
        j = next;
    }
    return j;
}

/* Gilbert, Ng and Peyton: row i of L is a subtree, which adds 1 at each of its leaves, and takes 1
 * away where two consecutive leaves' paths meet and above i. A count is the sum over descendants.
 */
static void count_columns(lists graph, const int32_t *position, const int32_t *first,
                          int32_t *last_neighbour, int32_t *last_leaf, int32_t *above,
                          elimination *tree)
{
    int32_t *counts = tree->counts;
    fill_with_no_node(last_neighbour, tree->n);
    fill_with_no_node(last_leaf, tree->n);
    fill_with_no_node(above, tree->n);
    for (int32_t j = 0; j < tree->n; j++) {
        counts[j] += first[j] == j;
        for (int64_t e = graph.starts[tree->vertex[j]]; e < graph.starts[tree->vertex[j] + 1];
             e++) {
            int32_t i = position[graph.items[e]];
            if (i > j && last_neighbour[i] < first[j]) {
                counts[j]++;
                if (last_leaf[i] != NO_NODE) {
                    counts[find_root(above, last_leaf[i])]--;
                }
                last_leaf[i] = j;
            }
            last_neighbour[i] = j;
        }
        above[j] = tree->parent[j];
        if (tree->parent[j] != NO_NODE) {
            counts[tree->parent[j]] += counts[j] - 1;
        }
        tree->entries += counts[j];
        tree->flops += (double)counts[j] * counts[j];
    }
}

coppice_status eliminate(lists graph, const int32_t *order, arena *memory, elimination *result)
{
    int32_t n = graph.count;
    *result = (elimination){.n = n,
                            .vertex = NEW(memory, int32_t, n),
                            .parent = NEW(memory, int32_t, n),
                            .counts = NEW(memory, int32_t, n)};
    arena temporary = {0};
    int32_t *position = NEW(&temporary, int32_t, n);
    int32_t *first = NEW(&temporary, int32_t, n);
    int32_t *work[3] = {NEW(&temporary, int32_t, n), NEW(&temporary, int32_t, n),
                        NEW(&temporary, int32_t, n)};
    bool failed = memory->failed || temporary.failed;
    if (!failed) {
        invert(order, n, position);
        find_parents(graph, order, position, work[0], work[1]);
        postorder(position, work[0], work[1], work[2], first, result);
        invert(result->vertex, n, position);
        count_columns(graph, position, first, work[0], work[1], work[2], result);
    }
    arena_release(&temporary);
    return failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
}
