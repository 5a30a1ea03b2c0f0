/* symbolic/ works out from a matrix's pattern where its factor has entries: the ordering, the
 * elimination tree, the column counts, and this assembly tree. It sees no values, and serves any
 * factorisation with a symmetric pattern.
 *
 * A node is a supernode: consecutive columns that are stored as one dense panel. Its *front* has
 * those `pivots`, then the later rows that it `updates`. The tasks that build the tree have no CUDA
 * form: each is a walk in which a node depends on its children. */
#ifndef ALGORITHMS_SYMBOLIC_TREE_H
#define ALGORITHMS_SYMBOLIC_TREE_H

#include "algorithms/symbolic/elimination.h"

/* What a subtree takes. Memory is counted in elements, and two indices count as one. */
typedef struct subtree_weight {
    double flops;
    double columns;
    double factor;
    double indices;
    double updates; /* bound on those of two adjacent levels */
    double widest;  /* update */
} subtree_weight;

typedef struct tree_node {
    int32_t pivots; /* 0 for a node that only joins its children */
    int32_t updates;
    int32_t parent;
    int32_t first_child;
    int32_t next_sibling;
    bool is_tiled; /* above the cut; see algorithms/fronts/plan.h */
    subtree_weight weight;

    /* Once the tree is numbered. */
    int32_t first_column;
    int32_t first_descendant;
    int32_t *rows; /* that it updates, ascending */
} tree_node;

typedef struct assembly_tree {
    coppice_context *context;
    int32_t n;     /* columns */
    int32_t count; /* nodes */
    int32_t root;
    tree_node *nodes; /* with room for the nodes that the cut adds */
    lineage shape;    /* without those, until the tree is numbered */
} assembly_tree;

/* In a numbered tree, among the tiled nodes and the roots of the subtrees; -1 before the first. */
static inline int32_t previous_top_node(const assembly_tree *tree, int32_t node)
{
    return (tree->nodes[node].is_tiled ? node : tree->nodes[node].first_descendant) - 1;
}

/* Of a pass over all nodes, for loop_grain. */
static inline int64_t node_work(const assembly_tree *tree)
{
    return 32L * tree->count;
}

/* A column is that pivot of that node. */
typedef struct column_home {
    int32_t node;
    int32_t pivot;
} column_home;

/* Merge columns into supernodes, and small supernodes into their parents at the price of some
 * stored zeros. Children come before parents, heaviest first among siblings, under a single root.
 * The tree has its context already. */
coppice_status find_supernodes(const elimination *columns, arena *memory, assembly_tree *tree,
                               column_home *homes);

/* Set a node's weight from its own shape and its children's weights. */
void weigh_node(assembly_tree *tree, int32_t number);

/* Of a symmetric elimination. Other kinds take a multiple, which would change no mapping. */
double front_flops(double pivots, double updates);

/* Of a node without its children. */
subtree_weight own_weight(double pivots, double updates);
void add_weight(subtree_weight *sum, subtree_weight child);

/* Renumber the nodes in postorder, and the columns with them: permutation[k] becomes the vertex
 * that is column k, and `position` its inverse. */
coppice_status number_tree(assembly_tree *tree, const elimination *columns,
                           const column_home *homes, arena *memory, int32_t *permutation,
                           int32_t *position);

/* Find each node's rows, and with them the exact size of a joining node. */
coppice_status find_rows(assembly_tree *tree, lists lower, arena *memory);

/* Set place_in_front[r] for each row r of the node's front. */
void mark_front(const tree_node *node, int32_t *place_in_front);

#endif
