/* The cut between the subtrees and the tiled fronts above them. */
#include "algorithms/fronts/planner.h"

#include "codelets/integers.h"

#include <math.h>

/* On a GPU every element of a front looks at each child in turn. */
enum { MOST_CHILDREN = 24 };

/* A joining node may always have this many rows. */
enum { SMALL_JOIN = 256 };

double weight_microseconds(subtree_weight weight)
{
    return core_microseconds(
        TYPICAL_CORE, elimination_cost(weight.flops, array_bytes((int64_t)weight.factor, 1), 0));
}

static bool fits(subtree_weight weight, subtree_limits limits)
{
    double elements =
        weight.factor + weight.indices + weight.updates + weight.widest * weight.widest;
    return elements <= limits.elements && weight.columns <= limits.columns &&
           weight_microseconds(weight) <= limits.core_microseconds;
}

/* A link of a chain adds too little to its heaviest child for other workers to share. Cutting there
 * would only make a task of every link. */
static bool must_be_tiled(const assembly_tree *tree, const tree_node *node, subtree_limits limits)
{
    double heaviest = 0;
    for (int32_t c = node->first_child; c != NO_NODE; c = tree->nodes[c].next_sibling) {
        if (tree->nodes[c].is_tiled) {
            return true;
        }
        heaviest = fmax(heaviest, weight_microseconds(tree->nodes[c].weight));
    }
    if (weight_microseconds(node->weight) - heaviest < SHORTEST_TASK_US) {
        limits.core_microseconds = INFINITY;
    }
    return !fits(node->weight, limits);
}

/* Consecutive siblings that could have one joining node. */
typedef struct sibling_run {
    int32_t last;
    int32_t count;
    int32_t rows; /* at most */
    bool pays;
} sibling_run;

/* A narrow run has few children, and little more rows than the widest of them. A wide one is for a
 * crowd of children that share the rows of a border: it counts only if its update is smaller than
 * theirs together. */
static sibling_run longest_run(const assembly_tree *tree, int32_t first, bool is_wide,
                               subtree_limits limits)
{
    const tree_node *nodes = tree->nodes;
    const tree_node *parent = &nodes[nodes[first].parent];
    sibling_run run = {first, 1, nodes[first].updates, false};
    subtree_weight weight = nodes[first].weight;
    int32_t widest = nodes[first].updates;
    int64_t replaced = packed_size(widest);
    for (int32_t c = nodes[first].next_sibling;
         c != NO_NODE && !nodes[first].is_tiled && !nodes[c].is_tiled; c = nodes[c].next_sibling) {
        int64_t rows =
            smaller((int64_t)run.rows + nodes[c].updates, parent->pivots + parent->updates);
        widest = (int32_t)larger(widest, nodes[c].updates);
        add_weight(&weight, nodes[c].weight);
        subtree_weight joined = weight;
        add_weight(&joined, own_weight(0, (double)rows));
        joined.updates += (double)packed_size(rows);
        joined.indices += (double)rows * (run.count + 1) / 2;
        bool is_narrow =
            run.count < MOST_CHILDREN && rows <= larger(SMALL_JOIN, widest + widest / 4);
        if (!(is_wide || is_narrow) || !fits(joined, limits)) {
            break;
        }
        replaced += packed_size(nodes[c].updates);
        run = (sibling_run){c, run.count + 1, (int32_t)rows,
                            !is_wide || packed_size(rows) <= replaced};
    }
    return run;
}

typedef struct cutter {
    assembly_tree *tree;
    subtree_limits limits;
    atomic_int count; /* of nodes; the numbers of the joining ones do not last */
} cutter;

/* Returns whether it joined any. */
static bool join_children(cutter *cut, int32_t parent, bool is_wide)
{
    assembly_tree *tree = cut->tree;
    tree_node *nodes = tree->nodes;
    bool has_joined = false;
    for (int32_t *link = &nodes[parent].first_child; *link != NO_NODE;) {
        sibling_run run = longest_run(tree, *link, is_wide, cut->limits);
        if (!run.pays) {
            link = &nodes[run.last].next_sibling;
            continue;
        }
        int32_t joining = cut->count++;
        nodes[joining] =
            (tree_node){0, run.rows, parent, *link, .next_sibling = nodes[run.last].next_sibling};
        nodes[run.last].next_sibling = NO_NODE;
        for (int32_t c = *link; c != NO_NODE; c = nodes[c].next_sibling) {
            nodes[c].parent = joining;
        }
        weigh_node(tree, joining);
        *link = joining;
        link = &nodes[joining].next_sibling;
        has_joined = true;
    }
    return has_joined;
}

static bool has_many_children(const assembly_tree *tree, const tree_node *node)
{
    int count = 0;
    for (int32_t c = node->first_child; c != NO_NODE && count <= MOST_CHILDREN;
         c = tree->nodes[c].next_sibling) {
        count++;
    }
    return count > MOST_CHILDREN;
}

static coppice_status cut_nodes(void *object, portion part)
{
    cutter *cut = object;
    assembly_tree *tree = cut->tree;
    for (int32_t v = (int32_t)part.first; v < part.end; v++) {
        tree_node *node = &tree->nodes[v];
        while (has_many_children(tree, node) && join_children(cut, v, false)) {
        }
        weigh_node(tree, v);
        node->is_tiled = must_be_tiled(tree, node, cut->limits);
        while (node->is_tiled && join_children(cut, v, false)) {
        }
        if (node->is_tiled && has_many_children(tree, node)) {
            join_children(cut, v, true);
        }
    }
    return COPPICE_OK;
}

coppice_status cut_tree(assembly_tree *tree, subtree_limits limits)
{
    static const tree_climb cutting = TREE_CLIMB("cut tree", cut_nodes);
    cutter cut = {tree, limits, tree->count};
    TRY(climb_tree(tree->context, &cutting, &cut, tree->shape, node_work(tree)));
    tree->count = cut.count;
    return COPPICE_OK;
}
