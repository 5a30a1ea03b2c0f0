#include "codelets/symmetric/factor_subtree.h"

#include "codelets/symmetric/dense.h"
#include "codelets/symmetric/signed.h"

#include <string.h>

/* The scratch holds one square update matrix, then a stack of packed ones that await a parent. */
typedef struct traversal {
    const supernode *nodes;
    const int32_t *indices;
    double *square;
    double *top;
} traversal;

/* Adds the columns of the children's updates that fall in [first, end) of the parent's front to
 * `target`, whose rows and columns both start at `first`. */
static void extend_add(const traversal *walk, const supernode *node, const double *updates,
                       int32_t first, int32_t end, double *target, int64_t stride)
{
    for (int32_t c = node->first_child; c != NO_NODE; c = walk->nodes[c].next_sibling) {
        int32_t order = walk->nodes[c].updates;
        const int32_t *map = walk->indices + walk->nodes[c].rows + order;
        /* The map ascends, so a lower triangle goes into a lower triangle. */
        for (int32_t j = 0; j < order && map[j] < end; j++) {
            if (map[j] >= first) {
                const double *restrict from = updates + packed_column(order, j);
                double *restrict to = target + (map[j] - first) * stride;
                for (int32_t i = j; i < order; i++) {
                    to[map[i] - first] += from[i];
                }
            }
        }
        updates += packed_size(order);
    }
}

/* In a postorder they are on top of the stack, the first child lowest. They stay readable until the
 * node packs its own update over them. */
static double *pop_children(traversal *walk, const supernode *node)
{
    for (int32_t c = node->first_child; c != NO_NODE; c = walk->nodes[c].next_sibling) {
        walk->top -= packed_size(walk->nodes[c].updates);
    }
    return walk->top;
}

static void pack(const double *square, int64_t order, double *packed)
{
    for (int64_t j = 0; j < order; j++) {
        memcpy(packed + packed_column(order, j) + j, square + j * order + j,
               (size_t)(order - j) * sizeof *packed);
    }
}

/* The square becomes what the panel takes from the update. Returns a bad pivot's column, or -1. */
static int eliminate(const supernode *node, double *panel, pivoting how, double *square)
{
    int32_t rows = node->pivots + node->updates;
    window below = {panel + node->pivots, rows, node->updates, node->pivots};
    if (how.turns == NULL) {
        int bad = dense_factor_panel(panel, rows, rows, node->pivots);
        dense_add_square(square, node->updates, 0, -1,
                         (dense_matrix){below.values, rows, below.rows, below.width, false});
        return bad;
    }
    how = pivoting_from(how, node->first_column);
    int bad = signed_factor_panel((window){panel, rows, rows, node->pivots}, how);
    if (bad < 0) {
        signed_subtract_square(square, node->updates, 0, below, how.turns);
    }
    return bad;
}

static void factor_subtree_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    const factor_subtree_arguments *given = arguments;
    const subtree *tree = &given->tree;
    pivoting how = {data[SUBTREE_TURNS], data[SUBTREE_SCALES], given->rule};
    double *factor = data[SUBTREE_FACTOR];
    const double *values = data[SUBTREE_VALUES];
    traversal walk = {data[SUBTREE_INDICES], data[SUBTREE_INDICES], data[SUBTREE_SCRATCH], NULL};
    walk.top = walk.square + (int64_t)tree->widest_update * tree->widest_update;
    const int32_t *places = walk.indices + tree->entries.places;

    for (const supernode *node = walk.nodes; node < walk.nodes + tree->node_count; node++) {
        int32_t rows = node->pivots + node->updates;
        double *panel = factor + node->panel;
        memset(panel, 0, (size_t)array_bytes(rows, node->pivots));
        for (int32_t e = node->first_entry; e < node->first_entry + node->entries; e++) {
            factor[places[e]] = entry_value(tree->entries, walk.indices, values, e);
        }
        const double *children = pop_children(&walk, node);
        extend_add(&walk, node, children, 0, node->pivots, panel, rows);
        int bad = eliminate(node, panel, how, walk.square);
        if (bad >= 0) {
            worker_fail(self, tree->first_column + node->first_column + bad);
            return;
        }
        /* That overwrote the square, so the children's share of the update is added only now. */
        extend_add(&walk, node, children, node->pivots, rows, walk.square, node->updates);
        if (node->parent == NO_NODE) {
            pack(walk.square, node->updates, data[SUBTREE_UPDATE]);
        } else {
            pack(walk.square, node->updates, walk.top);
            walk.top += packed_size(node->updates);
        }
    }
}

static const coppice_codelet factor_subtree_codelet = {
    .name = "factor subtree", .cpu = factor_subtree_cpu, .cuda = IF_CUDA(factor_subtree_cuda)};

void submit_factor_subtree(coppice_context *context, const subtree *tree, subtree_blocks blocks,
                           int priority)
{
    factor_subtree_arguments given = {*tree, blocks.pivots.rule};
    submit_task(
        context,
        &(coppice_task){&factor_subtree_codelet,
                        {[SUBTREE_FACTOR] = {blocks.factor, COPPICE_WRITE},
                         [SUBTREE_INDICES] = {tree->indices, COPPICE_READ},
                         [SUBTREE_VALUES] = {blocks.values, COPPICE_READ},
                         [SUBTREE_UPDATE] = {blocks.update, COPPICE_WRITE},
                         [SUBTREE_SCRATCH] = blocks.scratch,
                         [SUBTREE_TURNS] = {blocks.pivots.turns, COPPICE_WRITE},
                         [SUBTREE_SCALES] = {blocks.pivots.scales, COPPICE_READ}},
                        COPPICE_ARGUMENTS(given),
                        .cost = elimination_cost(tree->flops, tree->factor_size, tree->batch_count),
                        .order = {.priority = priority, .position = tree->first_column}});
}
