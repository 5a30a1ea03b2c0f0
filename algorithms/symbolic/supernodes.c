/* Merging columns into supernodes, which makes the assembly tree. */
#include "algorithms/symbolic/tree.h"

#include "runtime/tasks/pages.h"

#include <stdlib.h>

/* So few zeros cost less than one more supernode. */
enum { FREE_ZEROS = 24 };

/* Merging a child this wide would make it wait for its siblings' subtrees. */
enum { WIDE_CHILD = 128 };

/* From so many children and rows, their updates cost far more than their columns. */
enum { CROWD = 24, WIDE_BORDER = 32 };

/* So few are sorted by insertion, which spares a call of qsort. */
enum { MOST_TO_INSERT = 8 };

/* While merging goes on, a supernode is known by its last column. */
typedef struct merger {
    const elimination *columns;
    /* By last column. 0 if the supernode has gone into its parent, and -s if into sibling s. */
    int32_t *pivots;
    double *zeros;   /* by last column: those that its panel stores */
    atomic_int kept; /* the supernodes that are left */

    assembly_tree *tree;
    int32_t *last_column; /* by node */
} merger;

typedef struct ranked {
    double key;
    int32_t node;
} ranked;

/* The node breaks ties, because qsort need not be stable. */
static int by_falling_key(const void *first, const void *second)
{
    const ranked *a = first;
    const ranked *b = second;
    return a->key != b->key ? (a->key < b->key) - (a->key > b->key) : a->node - b->node;
}

static void sort_ranked(ranked *children, int32_t count)
{
    if (count > MOST_TO_INSERT) {
        qsort(children, (size_t)count, sizeof *children, by_falling_key);
        return;
    }
    for (int32_t i = 1; i < count; i++) {
        ranked next = children[i];
        int32_t at = i;
        for (; at > 0 && by_falling_key(&children[at - 1], &next) > 0; at--) {
            children[at] = children[at - 1];
        }
        children[at] = next;
    }
}

/* Without their keys, in the member's scratch; NULL on failure. */
static ranked *list_children(lineage tree, int32_t v, portion part, int32_t *count)
{
    *count = 0;
    /* In a postorder the last child is v - 1, and each one before ends where the next begins. */
    for (int32_t c = v - 1; c >= tree.first[v]; c = tree.first[c] - 1) {
        ++*count;
    }
    ranked *children = portion_scratch(part, *count, sizeof *children);
    for (int32_t i = *count - 1, c = v - 1; i >= 0 && children != NULL;
         i--, c = tree.first[c] - 1) {
        children[i].node = c;
    }
    return children;
}

/* Whether column j has the structure of its only child, less that one. */
static bool continues_chain(const elimination *columns, int32_t j)
{
    return j > 0 && j < columns->tree.count &&
           columns->tree.first[j] == columns->tree.first[j - 1] &&
           columns->counts[j - 1] == columns->counts[j] + 1;
}

/* Narrow panels waste the machine, so they may take many zeros; wide ones only a few. */
static double allowed_zeros(double pivots, double updates)
{
    double entries = pivots * (pivots + 1) / 2 + pivots * updates;
    return entries * (pivots <= 16 ? 0.4 : pivots <= 48 ? 0.15 : 0.03);
}

static bool must_join(const elimination *columns, int32_t j)
{
    return columns->joins_parent != NULL && columns->joins_parent[j];
}

/* Into the chain of columns from `first` to `last`. Returns how many it took. */
static int32_t merge_children(const merger *m, int32_t first, int32_t last, ranked *children,
                              int32_t count)
{
    const elimination *columns = m->columns;
    for (int32_t i = 0; i < count; i++) {
        children[i].key =
            must_join(columns, children[i].node) ? INT32_MAX : columns->counts[children[i].node];
    }
    sort_ranked(children, count);
    int32_t below = subtree_size(columns->tree, first) - 1;
    int32_t pivots = last + 1 - first;
    int32_t updates = columns->counts[last] - 1;
    double zeros = 0;
    int32_t merged = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t c = children[i].node;
        /* Each of the child's columns gets a zero in every row of this front that it lacks. */
        double added = (double)m->pivots[c] * (pivots + updates - (columns->counts[c] - 1));
        double with_child = zeros + m->zeros[c] + added;
        int32_t descendants = subtree_size(columns->tree, c);
        bool has_rivals = below - descendants > descendants / 8;
        bool is_cheap = added == 0 || (added <= FREE_ZEROS && pivots < 16) ||
                        with_child <= allowed_zeros(pivots + m->pivots[c], updates);
        if (must_join(columns, c) || (is_cheap && (m->pivots[c] < WIDE_CHILD || !has_rivals))) {
            pivots += m->pivots[c];
            zeros = with_child;
            m->pivots[c] = 0;
            merged++;
        }
    }
    m->pivots[last] = pivots;
    m->zeros[last] = zeros;
    return merged;
}

/* Returns whether the zeros allow it. Both update `border` rows. */
static bool join_sibling(const merger *m, int32_t guest, int32_t host, int32_t border)
{
    double zeros = m->zeros[host] + m->zeros[guest] + (double)m->pivots[host] * m->pivots[guest];
    if (zeros > allowed_zeros(m->pivots[host] + m->pivots[guest], border)) {
        return false;
    }
    m->pivots[host] += m->pivots[guest];
    m->zeros[host] = zeros;
    m->pivots[guest] = -host;
    return true;
}

/* Joins neighbours among the children of column `parent` that update all its rows, as small blocks
 * with a common border do. Returns how many it took. */
static int32_t merge_siblings(const merger *m, int32_t parent)
{
    const elimination *columns = m->columns;
    const int32_t *first = columns->tree.first;
    int32_t border = columns->counts[parent];
    int32_t merged = 0;
    for (int32_t c = parent - 1, host = NO_NODE; c >= first[parent]; c = first[c] - 1) {
        if (m->pivots[c] == 0 || columns->counts[c] - 1 < border) {
            host = NO_NODE;
        } else if (host != NO_NODE && join_sibling(m, c, host, border)) {
            merged++;
        } else {
            host = c;
        }
    }
    return merged;
}

static coppice_status merge_chains(void *object, portion part)
{
    merger *m = object;
    int32_t kept = 0;
    for (int32_t last = (int32_t)part.first; last < part.end; last++) {
        if (continues_chain(m->columns, last + 1)) {
            m->pivots[last] = 0;
            continue;
        }
        int32_t first = last;
        while (continues_chain(m->columns, first)) {
            first--;
        }
        int32_t count = 0;
        ranked *children = list_children(m->columns->tree, first, part, &count);
        if (children == NULL) {
            return COPPICE_OUT_OF_MEMORY;
        }
        kept += 1 - merge_children(m, first, last, children, count);
        if (count >= CROWD && m->columns->counts[first] >= WIDE_BORDER) {
            kept -= merge_siblings(m, first);
        }
    }
    if (kept != 0) {
        m->kept += kept;
    }
    return COPPICE_OK;
}

/* `unplaced` is by node. */
static void number_nodes(const merger *m, int32_t *unplaced, column_home *homes)
{
    lineage columns = m->columns->tree;
    lineage nodes = m->tree->shape;
    int32_t next = m->kept;
    int32_t above_roots = next < nodes.count ? next : NO_NODE;
    nodes.parent[nodes.count - 1] = NO_NODE;
    nodes.first[nodes.count - 1] = 0;
    /* From the last, so that the parent or the sibling that a column went into has its node. */
    for (int32_t j = columns.count - 1; j >= 0; j--) {
        int32_t v = columns.parent[j] == NO_NODE ? above_roots : homes[columns.parent[j]].node;
        if (m->pivots[j] > 0) {
            nodes.parent[--next] = v;
            v = nodes.first[next] = next;
            m->last_column[v] = j;
            unplaced[v] = m->pivots[j];
        } else if (m->pivots[j] < 0) {
            v = homes[-m->pivots[j]].node;
        }
        homes[j] = (column_home){v, --unplaced[v]};
    }
    for (int32_t v = 0; v + 1 < nodes.count; v++) {
        int32_t *first = &nodes.first[nodes.parent[v]];
        *first = nodes.first[v] < *first ? nodes.first[v] : *first;
    }
}

static coppice_status link_by_weight(void *object, portion part)
{
    const merger *m = object;
    tree_node *nodes = m->tree->nodes;
    for (int32_t v = (int32_t)part.first; v < part.end; v++) {
        nodes[v] = (tree_node){
            .parent = m->tree->shape.parent[v], .first_child = NO_NODE, .next_sibling = NO_NODE};
        if (v < m->kept) {
            nodes[v].pivots = m->pivots[m->last_column[v]];
            nodes[v].updates = m->columns->counts[m->last_column[v]] - 1;
        }
        int32_t count = 0;
        ranked *children = list_children(m->tree->shape, v, part, &count);
        if (children == NULL) {
            return COPPICE_OUT_OF_MEMORY;
        }
        for (int32_t i = 0; i < count; i++) {
            children[i].key = nodes[children[i].node].weight.flops;
        }
        sort_ranked(children, count);
        while (count-- > 0) {
            nodes[children[count].node].next_sibling = nodes[v].first_child;
            nodes[v].first_child = children[count].node;
        }
        weigh_node(m->tree, v);
    }
    return COPPICE_OK;
}

coppice_status find_supernodes(const elimination *columns, arena *memory, assembly_tree *tree,
                               column_home *homes)
{
    static const tree_climb merging = TREE_CLIMB("merge supernodes", merge_chains);
    static const tree_climb linking = TREE_CLIMB("weigh supernodes", link_by_weight);
    int32_t n = tree->n = columns->tree.count;
    merger m = {columns, NEW_UNSET(memory, int32_t, n), NEW_UNSET(memory, double, n), .tree = tree};
    TRY(CLAIM_PAGES(tree->context, memory));
    TRY(climb_tree(tree->context, &merging, &m, columns->tree, 8L * n));
    /* A forest needs a joining root. */
    int32_t count = tree->count = m.kept + (columns->tree.first[n - 1] > 0);
    tree->root = count - 1;
    tree->shape =
        (lineage){count, NEW_UNSET(memory, int32_t, count), NEW_UNSET(memory, int32_t, count)};
    /* A joining node has two children or more, so there are fewer of them than of leaves. */
    tree->nodes = NEW_UNSET(memory, tree_node, 2 * (int64_t)m.kept + 1);
    m.last_column = NEW_UNSET(memory, int32_t, count);
    int32_t *unplaced = NEW_UNSET(memory, int32_t, count);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    number_nodes(&m, unplaced, homes);
    return climb_tree(tree->context, &linking, &m, tree->shape, node_work(tree));
}
