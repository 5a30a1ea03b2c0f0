/* Laying a subtree out for its task: its supernodes, their maps, and its entries of the matrix. */
#include "algorithms/cholesky/planner.h"

#include "algorithms/cholesky/queue.h"
#include "algorithms/distribution/integers.h"
#include "runtime/places.h"
#include "runtime/status.h"

#include <stdlib.h>
#include <string.h>

typedef struct packer {
    planner *p;
    subtree *packed;
    const tree_node *nodes; /* the subtree's, of which the first has this number in the tree: */
    int32_t first_node;
    supernode *supernodes;
    index_list indices;
    bool for_gpu;
} packer;

/* What every rank knows of it. */
static void measure(subtree *packed, const front *of, const tree_node *nodes, int32_t count,
                    lists lower)
{
    *packed = (subtree){.first_column = of->first_column,
                        .columns = of->pivots,
                        .boundary = of->updates,
                        .node_count = count,
                        .entries = (int32_t)(lower.starts[of->first_column + of->pivots] -
                                             lower.starts[of->first_column]),
                        .flops = nodes[count - 1].weight.flops};
    int64_t stack = 0;
    int64_t peak = 0;
    for (const tree_node *node = nodes; node < nodes + count; node++) {
        packed->factor_size += ((int64_t)node->pivots + node->updates) * node->pivots;
        packed->widest_update = (int32_t)larger(packed->widest_update, node->updates);
        peak = larger(peak, stack);
        for (int32_t c = node->first_child; c != NO_NODE;) {
            const tree_node *child = &nodes[c - nodes->first_descendant];
            stack -= packed_size(child->updates);
            c = child->next_sibling;
        }
        stack += packed_size(node->updates);
    }
    packed->scratch_size = (int64_t)packed->widest_update * packed->widest_update + peak;
}

static int32_t local_node(const packer *k, int32_t node)
{
    return node == NO_NODE ? NO_NODE : node - k->first_node;
}

static coppice_status list_supernodes(packer *k)
{
    subtree *packed = k->packed;
    int32_t last = packed->node_count - 1;
    const tree_node *root = &k->nodes[last];
    int32_t *in_root = k->p->place_in_front;
    mark_front(root, in_root);
    int32_t panel = 0;
    for (int32_t v = 0; v <= last; v++) {
        const tree_node *node = &k->nodes[v];
        supernode *listed = &k->supernodes[v];
        *listed =
            (supernode){.pivots = node->pivots,
                        .updates = node->updates,
                        .first_column = node->first_column - (int32_t)packed->first_column,
                        .parent = v == last ? NO_NODE : local_node(k, node->parent),
                        .first_child = local_node(k, node->first_child),
                        .next_sibling = v == last ? NO_NODE : local_node(k, node->next_sibling),
                        .panel = panel};
        panel += (node->pivots + node->updates) * node->pivots;
        TRY(index_list_append(&k->indices, 2 * (int64_t)node->updates, &listed->rows));
        for (int32_t i = 0; i < node->updates; i++) {
            int32_t own = node->rows[i] - (int32_t)packed->first_column;
            k->indices.items[listed->rows + i] =
                own < packed->columns ? own
                                      : packed->columns + in_root[node->rows[i]] - root->pivots;
        }
    }
    return COPPICE_OK;
}

/* With the node's front marked. */
static coppice_status map_children(packer *k, const supernode *parent)
{
    int32_t order = parent->pivots + parent->updates;
    for (int32_t c = parent->first_child; c != NO_NODE; c = k->supernodes[c].next_sibling) {
        supernode *child = &k->supernodes[c];
        if (k->for_gpu) {
            TRY(index_list_append(&k->indices, order, &child->inverse_map));
            memset(k->indices.items + child->inverse_map, 0xff, (size_t)order * sizeof(int32_t));
        }
        for (int32_t i = 0; i < child->updates; i++) {
            int32_t row = k->p->place_in_front[k->nodes[c].rows[i]];
            k->indices.items[child->rows + child->updates + i] = row;
            if (k->for_gpu) {
                k->indices.items[child->inverse_map + row] = i;
            }
        }
    }
    return COPPICE_OK;
}

static void place_entries(packer *k, supernode *node)
{
    const subtree *packed = k->packed;
    lists lower = k->p->lower.columns;
    const int64_t *starts = lower.starts + packed->first_column;
    int32_t *places = k->indices.items + packed->entry_places;
    node->first_entry = (int32_t)(starts[node->first_column] - starts[0]);
    node->entries =
        (int32_t)(starts[node->first_column + node->pivots] - starts[node->first_column]);
    for (int32_t j = 0; j < node->pivots; j++) {
        int32_t column = node->first_column + j;
        int32_t top = node->panel + j * (node->pivots + node->updates);
        k->indices.items[packed->diagonal + column] = (int32_t)(starts[column] - starts[0]);
        for (int64_t e = starts[column]; e < starts[column + 1]; e++) {
            places[e - starts[0]] = top + k->p->place_in_front[lower.items[e]];
        }
    }
}

static coppice_status write_indices(packer *k)
{
    subtree *packed = k->packed;
    int32_t start = 0;
    size_t node_bytes = (size_t)packed->node_count * sizeof(supernode);
    TRY(index_list_append(&k->indices, (int64_t)(node_bytes / sizeof(int32_t)), &start));
    TRY(index_list_append(&k->indices, packed->entries, &packed->entry_places));
    TRY(index_list_append(&k->indices, packed->columns, &packed->diagonal));
    TRY(list_supernodes(k));
    for (int32_t v = 0; v < packed->node_count; v++) {
        mark_front(&k->nodes[v], k->p->place_in_front);
        TRY(map_children(k, &k->supernodes[v]));
        place_entries(k, &k->supernodes[v]);
    }
    if (k->for_gpu) {
        TRY(build_queue(packed, k->supernodes, &k->indices, &k->p->plan->home.memory));
    }
    memcpy(k->indices.items, k->supernodes, node_bytes);
    return COPPICE_OK;
}

coppice_status pack_subtree(planner *p, front *of)
{
    store *home = &p->plan->home;
    subtree *packed = of->packed;
    int owner = of->owners[0];
    int32_t first_node = p->tree.nodes[of->node].first_descendant;
    packer k = {.p = p,
                .packed = packed,
                .nodes = p->tree.nodes + first_node,
                .first_node = first_node,
                .for_gpu = place_at(p->context, owner)->gpu >= 0};
    measure(packed, of, k.nodes, of->node + 1 - first_node, p->lower.columns);
    packed->factor = tile_entry(of, 0, 0)->data =
        block_create(home, owner, array_bytes(packed->factor_size, 1));
    tile_entry(of, 1, 1)->data =
        block_create(home, owner, array_bytes(packed_size(of->updates), 1));
    TRY(store_status(home));
    if (!of->has_local_tiles) {
        return COPPICE_OK;
    }

    entry_list *entries = &tile_entry(of, 0, 0)->entries;
    entries->count = packed->entries;
    int64_t *sources = reserve_values(p, owner, entries);
    k.supernodes = sources != NULL ? allocate(packed->node_count, sizeof *k.supernodes) : NULL;
    if (k.supernodes == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    memcpy(sources, p->lower.sources + p->lower.columns.starts[of->first_column],
           (size_t)entries->count * sizeof *sources);
    coppice_status status = write_indices(&k);
    free(k.supernodes);
    entries->places = packed->entry_places;
    entries->diagonal = packed->diagonal;
    return index_list_finish(&k.indices, status, home, owner, &packed->indices);
}
