#include "algorithms/cholesky/tree.h"

#include <stdlib.h>

/* So few zeros cost less than one more supernode. */
enum { FREE_ZEROS = 24 };

/* Merging a child this wide would make it wait for its siblings' subtrees. */
enum { WIDE_CHILD = 128 };

/* A supernode while merging goes on. */
typedef struct group {
    int32_t pivots;
    int32_t updates;
    int32_t parent;
    int32_t first_child;
    int32_t next_sibling;
    int32_t descendants; /* in columns, with its own */
    int32_t number;      /* in the tree */
    bool is_merged;      /* into its parent */
    double zeros;
} group;

typedef struct ranked {
    double key;
    int32_t node;
} ranked;

static int by_falling_key(const void *first, const void *second)
{
    const ranked *a = first;
    const ranked *b = second;
    return a->key != b->key ? (a->key < b->key) - (a->key > b->key) : a->node - b->node;
}

/* Runs of columns in which each has the structure of the one before, less that one. */
static int32_t find_chains(const elimination *columns, int32_t *children, int32_t *group_of)
{
    for (int32_t j = 0; j < columns->n; j++) {
        if (columns->parent[j] != NO_NODE) {
            children[columns->parent[j]]++;
        }
    }
    int32_t count = 0;
    for (int32_t j = 0; j < columns->n; j++) {
        bool continues = children[j] == 1 && columns->counts[j - 1] == columns->counts[j] + 1;
        count += !continues;
        group_of[j] = count - 1;
    }
    return count;
}

static void describe_chains(const elimination *columns, const int32_t *group_of, group *groups,
                            int32_t count)
{
    for (int32_t j = 0; j < columns->n; j++) {
        group *chain = &groups[group_of[j]];
        chain->pivots++;
        chain->descendants++;
        chain->updates = columns->counts[j] - 1;
        chain->parent = columns->parent[j] == NO_NODE ? NO_NODE : group_of[columns->parent[j]];
        chain->first_child = NO_NODE;
    }
    for (int32_t g = 0; g < count; g++) {
        if (groups[g].parent != NO_NODE) {
            group *parent = &groups[groups[g].parent];
            groups[g].next_sibling = parent->first_child;
            parent->first_child = g;
            parent->descendants += groups[g].descendants;
        }
    }
}

/* Narrow panels waste the machine, so they may take many zeros; wide ones only a few. */
static double allowed_zeros(double pivots, double updates)
{
    double entries = pivots * (pivots + 1) / 2 + pivots * updates;
    return entries * (pivots <= 16 ? 0.4 : pivots <= 48 ? 0.15 : 0.03);
}

static void merge_children(group *groups, group *parent, ranked *children)
{
    int32_t count = 0;
    for (int32_t c = parent->first_child; c != NO_NODE; c = groups[c].next_sibling) {
        children[count++] = (ranked){groups[c].updates, c};
    }
    qsort(children, (size_t)count, sizeof *children, by_falling_key);
    int32_t below = parent->descendants - parent->pivots;
    for (int32_t c = 0; c < count; c++) {
        group *child = &groups[children[c].node];
        double added = (double)child->pivots * (parent->pivots + parent->updates - child->updates);
        double zeros = parent->zeros + child->zeros + added;
        bool has_rivals = below - child->descendants > child->descendants / 8;
        if ((child->pivots < WIDE_CHILD || !has_rivals) &&
            (added == 0 || (added <= FREE_ZEROS && parent->pivots < 16) ||
             zeros <= allowed_zeros(parent->pivots + child->pivots, parent->updates))) {
            child->is_merged = true;
            parent->pivots += child->pivots;
            parent->zeros = zeros;
        }
    }
}

static void build_nodes(group *groups, int32_t count, assembly_tree *tree)
{
    for (int32_t g = count - 1, next = tree->count - 1; g >= 0; g--) {
        group *kept = &groups[g];
        int32_t parent = kept->parent == NO_NODE ? tree->root : groups[kept->parent].number;
        kept->number = kept->is_merged ? parent : --next;
        if (!kept->is_merged) {
            tree->nodes[next] =
                (tree_node){kept->pivots, kept->updates, parent, .first_child = NO_NODE};
        }
    }
    tree->nodes[tree->root] =
        (tree_node){.parent = NO_NODE, .first_child = NO_NODE, .next_sibling = NO_NODE};
}

/* Links each node to its parent, after putting its own children in order. */
static void link_by_weight(assembly_tree *tree, ranked *children)
{
    tree_node *nodes = tree->nodes;
    for (int32_t v = 0; v < tree->count; v++) {
        int32_t count = 0;
        for (int32_t c = nodes[v].first_child; c != NO_NODE; c = nodes[c].next_sibling) {
            children[count++] = (ranked){nodes[c].weight.flops, c};
        }
        qsort(children, (size_t)count, sizeof *children, by_falling_key);
        nodes[v].first_child = NO_NODE;
        while (count-- > 0) {
            nodes[children[count].node].next_sibling = nodes[v].first_child;
            nodes[v].first_child = children[count].node;
        }
        weigh_node(tree, v);
        if (nodes[v].parent != NO_NODE) {
            nodes[v].next_sibling = nodes[nodes[v].parent].first_child;
            nodes[nodes[v].parent].first_child = v;
        }
    }
    /* The joining root is needed only for a forest. */
    int32_t first = nodes[tree->root].first_child;
    if (nodes[first].next_sibling == NO_NODE) {
        nodes[first].parent = NO_NODE;
        tree->root = first;
        tree->count--;
    }
}

static coppice_status amalgamate(const elimination *columns, arena *temporary, arena *memory,
                                 assembly_tree *tree, int32_t *node_of)
{
    int32_t *child_counts = NEW(temporary, int32_t, columns->n);
    if (child_counts == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    int32_t count = find_chains(columns, child_counts, node_of);
    group *groups = NEW(temporary, group, count);
    ranked *children = NEW(temporary, ranked, count);
    if (temporary->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    describe_chains(columns, node_of, groups, count);
    int32_t kept = 0;
    for (int32_t g = 0; g < count; g++) {
        merge_children(groups, &groups[g], children);
    }
    for (int32_t g = 0; g < count; g++) {
        kept += !groups[g].is_merged;
    }
    /* A joining node has two children or more, so there are fewer of them than of leaves. */
    *tree =
        (assembly_tree){columns->n, kept + 1, kept, NEW(memory, tree_node, 2 * (int64_t)kept + 1)};
    if (tree->nodes == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    build_nodes(groups, count, tree);
    link_by_weight(tree, children);
    for (int32_t j = 0; j < columns->n; j++) {
        node_of[j] = groups[node_of[j]].number;
    }
    return COPPICE_OK;
}

coppice_status find_supernodes(const elimination *columns, arena *memory, assembly_tree *tree,
                               int32_t *node_of)
{
    arena temporary = {0};
    coppice_status status = amalgamate(columns, &temporary, memory, tree, node_of);
    arena_release(&temporary);
    return status;
}
