#include "codelets/factor/factor_subtree.h"

#include "codelets/factor/dense.h"
#include "codelets/factor/signed.h"
#include "codelets/factor/subnormals.h"
#include "codelets/factor/unsymmetric.h"

#include <string.h>

/* Of one plane. The scratch holds one square update matrix, then a stack of packed ones that await
 * a parent. */
typedef struct traversal {
    const supernode *nodes;
    const int32_t *indices;
    entry_map entries;
    const full_scalar *values;
    scalar *factor;
    scalar *root_update;
    pivoting how;
    scalar *square;
    scalar *top;
} traversal;

/* Adds the columns of the children's updates that fall in [first, end) of the parent's front to
 * `target`, whose rows and columns both start at `first`. */
static void extend_add(const traversal *walk, const supernode *node, int32_t first, int32_t end,
                       scalar *target, int64_t stride)
{
    const scalar *updates = walk->top;
    for (int32_t c = node->first_child; c != NO_NODE; c = walk->nodes[c].next_sibling) {
        int32_t order = walk->nodes[c].updates;
        const int32_t *map = walk->indices + walk->nodes[c].rows + order;
        /* The map ascends, so a lower triangle goes into a lower triangle. */
        for (int32_t j = 0; j < order && map[j] < end; j++) {
            if (map[j] >= first) {
                const scalar *restrict from = updates + packed_column(order, j);
                scalar *restrict to = target + (map[j] - first) * stride;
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
static void pop_children(traversal *walk, const supernode *node)
{
    for (int32_t c = node->first_child; c != NO_NODE; c = walk->nodes[c].next_sibling) {
        walk->top -= packed_size(walk->nodes[c].updates);
    }
}

static void pack(const scalar *square, int64_t order, scalar *packed)
{
    for (int64_t j = 0; j < order; j++) {
        memcpy(packed + packed_column(order, j) + j, square + j * order + j,
               (size_t)(order - j) * sizeof *packed);
    }
}

static window panel_of(const traversal *walk, const supernode *node)
{
    int32_t rows = node->pivots + node->updates;
    return (window){walk->factor + node->panel, rows, rows, node->pivots};
}

static void assemble_panel(traversal *walk, const supernode *node)
{
    window panel = panel_of(walk, node);
    memset(panel.values, 0, sizeof(scalar) * panel.rows * panel.width);
    const int32_t *places = walk->indices + walk->entries.places;
    for (int32_t e = node->first_entry; e < node->first_entry + node->entries; e++) {
        walk->factor[places[e]] = entry_value(walk->entries, walk->indices, walk->values, e);
    }
    pop_children(walk, node);
    extend_add(walk, node, 0, node->pivots, panel.values, panel.stride);
}

/* The square becomes what the panel takes from the update. Returns a bad pivot's column, or -1. */
static int eliminate(const traversal *walk, int planes, const supernode *node)
{
    window panel = panel_of(walk, node);
    window below = {panel.values + node->pivots, panel.stride, node->updates, node->pivots};
    if (walk->how.turns == NULL) {
        int bad = dense_factor_panel(panel.values, panel.stride, panel.rows, panel.width);
        dense_add_square(
            walk->square, node->updates, 0, -1,
            (dense_matrix){below.values, below.stride, below.rows, below.width, false});
        return bad;
    }
    pivoting how = pivoting_from(walk->how, node->first_column);
    if (planes == 2) {
        scalar *upper = panel_of(&walk[1], node).values;
        window square = {walk->square, node->updates, node->updates, node->updates};
        factor_panel_pair(
            (window_pair){panel, upper, how, pivoting_from(walk[1].how, node->first_column)});
        subtract_square_pair((window_pair){square, .upper = walk[1].square}, 0,
                             (window_pair){below, .upper = upper + node->pivots});
        return -1;
    }
    int bad = signed_factor_panel(panel, how);
    if (bad < 0) {
        signed_subtract_square(walk->square, node->updates, 0, below, how.turns);
    }
    return bad;
}

/* The elimination has overwritten the square, so the children's share is added only now. */
static void push_update(traversal *walk, const supernode *node)
{
    extend_add(walk, node, node->pivots, node->pivots + node->updates, walk->square, node->updates);
    if (node->parent == NO_NODE) {
        pack(walk->square, node->updates, walk->root_update);
    } else {
        pack(walk->square, node->updates, walk->top);
        walk->top += packed_size(node->updates);
    }
}

static traversal start_plane(const factor_subtree_arguments *given, void *const *data, int plane)
{
    const subtree *tree = &given->tree;
    pivoting how = {data[SUBTREE_TURNS], data[SUBTREE_SCALES], given->rule};
    scalar *square = (scalar *)data[SUBTREE_SCRATCH] + plane * tree->scratch_size;
    return (traversal){data[SUBTREE_INDICES],
                       data[SUBTREE_INDICES],
                       entries_of_plane(tree->entries, plane),
                       data[SUBTREE_VALUES],
                       (scalar *)data[SUBTREE_FACTOR] + plane * tree->factor_size,
                       (scalar *)data[SUBTREE_UPDATE] + plane * packed_size(tree->boundary),
                       plane == 0 ? how : pivoting_from(how, tree->columns),
                       square,
                       square + (int64_t)tree->widest_update * tree->widest_update};
}

static void factor_subtree_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    FLUSH_SUBNORMAL_FLOATS;
    const factor_subtree_arguments *given = arguments;
    traversal walks[2] = {start_plane(given, data, 0), start_plane(given, data, given->planes - 1)};
    int planes = given->planes == 2 ? 2 : 1;
    const supernode *nodes = walks->nodes;
    for (const supernode *node = nodes; node < nodes + given->tree.node_count; node++) {
        for (int plane = 0; plane < planes; plane++) {
            assemble_panel(&walks[plane], node);
        }
        int bad = eliminate(walks, planes, node);
        if (bad >= 0) {
            worker_fail(self, given->tree.first_column + node->first_column + bad);
            return;
        }
        for (int plane = 0; plane < planes; plane++) {
            push_update(&walks[plane], node);
        }
    }
}

const coppice_codelet factor_subtree_codelet = {
    .name = "factor subtree", .cpu = factor_subtree_cpu, .cuda = IF_CUDA(factor_subtree_cuda)};
