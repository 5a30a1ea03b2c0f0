/* What the subtrees of the assembly tree cost. */
#include "algorithms/symbolic/tree.h"

#include <math.h>

double front_flops(double pivots, double updates)
{
    return pivots * (pivots * pivots / 3 + pivots * updates + updates * updates) +
           pivots * (pivots + updates);
}

subtree_weight own_weight(double pivots, double updates)
{
    double order = pivots + updates;
    /* The panel is stored whole, with the part above its diagonal. The indices are an estimate for
     * the node's record and its lists of rows. */
    return (subtree_weight){front_flops(pivots, updates), pivots, order * pivots, 12 + 2 * order,
                            .widest = updates};
}

void add_weight(subtree_weight *sum, subtree_weight child)
{
    sum->flops += child.flops;
    sum->columns += child.columns;
    sum->factor += child.factor;
    sum->indices += child.indices;
    sum->updates += child.updates;
    sum->widest = fmax(sum->widest, child.widest);
}

void weigh_node(assembly_tree *tree, int32_t number)
{
    tree_node *node = &tree->nodes[number];
    subtree_weight weight = own_weight(node->pivots, node->updates);
    double top_levels = (double)packed_size(node->updates);
    for (int32_t c = node->first_child; c != NO_NODE; c = tree->nodes[c].next_sibling) {
        add_weight(&weight, tree->nodes[c].weight);
        top_levels += (double)packed_size(tree->nodes[c].updates);
        weight.indices += 0.5 * (node->pivots + node->updates); /* the child's inverse map */
    }
    weight.updates = fmax(weight.updates, top_levels);
    node->weight = weight;
}
