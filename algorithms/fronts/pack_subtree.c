/* Laying a subtree out for its task: its supernodes, their maps, and its entries of the matrix. A
 * GPU may have a single subtree, so the maps are written by ranges of supernodes. */
#include "algorithms/fronts/planner.h"

#include "algorithms/fronts/queue.h"
#include "codelets/integers.h"
#include "runtime/machine/owners.h"

#include <string.h>

typedef struct packer {
    const planner *p;
    subtree *packed;
    const tree_node *nodes; /* the subtree's, of which the first has this number in the tree: */
    int32_t first_node;
    front_draft *draft;
    bool for_gpu;
} packer;

static packer packer_of(const planner *p, const front *of)
{
    int32_t first_node = p->tree.nodes[of->node].first_descendant;
    return (packer){.p = p,
                    .packed = of->packed,
                    .nodes = p->tree.nodes + first_node,
                    .first_node = first_node,
                    .draft = draft_of(p, of),
                    .for_gpu = owner_at(p->context, of->owners[0])->gpu >= 0};
}

static void measure(subtree *packed, const front *of, const tree_node *nodes, int32_t count,
                    lists lower)
{
    *packed = (subtree){.first_column = of->first_column,
                        .columns = of->pivots,
                        .boundary = of->updates,
                        .node_count = count,
                        .entries.count = (int32_t)(lower.starts[of->first_column + of->pivots] -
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

/* Lists start at even offsets, as those of an index_list do. */
static int32_t take_room(const packer *k, int64_t count)
{
    int32_t offset = (int32_t)k->draft->map_count;
    k->draft->map_count += count + count % 2;
    return offset;
}

static void list_supernodes(const packer *k)
{
    subtree *packed = k->packed;
    int32_t last = packed->node_count - 1;
    supernode *listed = k->draft->supernodes;
    take_room(k, packed->node_count * (int64_t)(sizeof(supernode) / sizeof(int32_t)));
    packed->entries.places = take_room(k, entry_list_length(k->p, packed->entries.count));
    packed->entries.diagonal = take_room(k, packed->columns);
    int32_t panel = 0;
    for (int32_t v = 0; v <= last; v++) {
        const tree_node *node = &k->nodes[v];
        listed[v] =
            (supernode){.pivots = node->pivots,
                        .updates = node->updates,
                        .first_column = node->first_column - (int32_t)packed->first_column,
                        .parent = v == last ? NO_NODE : local_node(k, node->parent),
                        .first_child = local_node(k, node->first_child),
                        .next_sibling = v == last ? NO_NODE : local_node(k, node->next_sibling),
                        .panel = panel,
                        .rows = take_room(k, 2 * (int64_t)node->updates)};
        panel += (node->pivots + node->updates) * node->pivots;
    }
    for (const supernode *node = listed; k->for_gpu && node <= listed + last; node++) {
        for (int32_t c = node->first_child; c != NO_NODE; c = listed[c].next_sibling) {
            listed[c].inverse_map = take_room(k, node->pivots + node->updates);
        }
    }
}

coppice_status lay_out_subtree(const planner *p, front *of)
{
    if (!of->has_local_tiles) {
        of->packed->factor_size = (int64_t)p->tree.nodes[of->node].weight.factor;
        return COPPICE_OK;
    }
    packer k = packer_of(p, of);
    front_draft *draft = k.draft;
    measure(of->packed, of, k.nodes, of->node + 1 - k.first_node, p->lower.columns);
    draft->supernodes = NEW_UNSET(&draft->memory, supernode, of->packed->node_count);
    if (draft->supernodes == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    list_supernodes(&k);
    TRY(check_index_count(draft->map_count));
    tile_entry(of, 0, 0)->entries = of->packed->entries;
    draft->list.left_out = draft->list.count = draft->map_count;
    return k.for_gpu ? build_queue(of->packed, p->plan->width, draft->supernodes, &draft->list,
                                   &draft->lasting)
                     : COPPICE_OK;
}

/* Zero the element that makes a list's length even. */
static void pad_list(int32_t *list, int32_t count)
{
    if (count % 2 != 0) {
        list[count] = 0;
    }
}

static void list_rows(const packer *k, int32_t v, const int32_t *in_root)
{
    const tree_node *node = &k->nodes[v];
    int32_t first = (int32_t)k->packed->first_column;
    int32_t columns = k->packed->columns;
    int32_t root_pivots = k->nodes[k->packed->node_count - 1].pivots;
    int32_t *places = k->draft->indices + k->draft->supernodes[v].rows;
    for (int32_t i = 0; i < node->updates; i++) {
        int32_t own = node->rows[i] - first;
        places[i] = own < columns ? own : columns + in_root[node->rows[i]] - root_pivots;
    }
}

static void map_children(const packer *k, const supernode *parent, const int32_t *place_in_front)
{
    const supernode *listed = k->draft->supernodes;
    int32_t order = parent->pivots + parent->updates;
    for (int32_t c = parent->first_child; c != NO_NODE; c = listed[c].next_sibling) {
        int32_t updates = listed[c].updates;
        int32_t *map = k->draft->indices + listed[c].rows + updates;
        for (int32_t i = 0; i < updates; i++) {
            map[i] = place_in_front[k->nodes[c].rows[i]];
        }
        if (k->for_gpu) {
            int32_t *inverse = k->draft->indices + listed[c].inverse_map;
            memset(inverse, 0xff, (size_t)order * sizeof *inverse);
            pad_list(inverse, order);
            for (int32_t i = 0; i < updates; i++) {
                inverse[map[i]] = i;
            }
        }
    }
}

static void place_entries(const packer *k, supernode *node, const int32_t *place_in_front)
{
    const subtree *packed = k->packed;
    lists lower = k->p->lower.columns;
    const int64_t *starts = lower.starts + packed->first_column;
    int32_t *places = k->draft->indices + packed->entries.places;
    node->first_entry = (int32_t)(starts[node->first_column] - starts[0]);
    node->entries =
        (int32_t)(starts[node->first_column + node->pivots] - starts[node->first_column]);
    for (int32_t j = 0; j < node->pivots; j++) {
        int32_t column = node->first_column + j;
        int32_t top = node->panel + j * (node->pivots + node->updates);
        k->draft->indices[packed->entries.diagonal + column] =
            (int32_t)(starts[column] - starts[0]);
        for (int64_t e = starts[column]; e < starts[column + 1]; e++) {
            places[e - starts[0]] = top + place_in_front[lower.items[e]];
        }
    }
}

/* What belongs to no supernode. The root has no map, as its parent is outside. */
static void write_remainder(const packer *k)
{
    const subtree *packed = k->packed;
    const front_draft *draft = k->draft;
    const supernode *root = &draft->supernodes[packed->node_count - 1];
    pad_list(draft->indices + packed->entries.places,
             (int32_t)entry_list_length(k->p, packed->entries.count));
    pad_list(draft->indices + packed->entries.diagonal, packed->columns);
    memset(draft->indices + root->rows + root->updates, 0, (size_t)root->updates * sizeof(int32_t));
    if (draft->list.items != NULL) {
        memcpy(draft->indices + draft->map_count, draft->list.items,
               (size_t)(draft->list.count - draft->map_count) * sizeof(int32_t));
    }
}

void write_subtree_maps(const planner *p, const front *of, int32_t first_node, int32_t end_node,
                        int32_t *scratch)
{
    packer k = packer_of(p, of);
    int32_t *place_in_front = scratch;
    int32_t *in_root = scratch + p->tree.n;
    mark_front(&p->tree.nodes[of->node], in_root);
    for (int32_t v = first_node - k.first_node; v < end_node - k.first_node; v++) {
        supernode node = k.draft->supernodes[v];
        mark_front(&k.nodes[v], place_in_front);
        list_rows(&k, v, in_root);
        map_children(&k, &node, place_in_front);
        place_entries(&k, &node, place_in_front);
        memcpy((char *)k.draft->indices + (size_t)v * sizeof node, &node, sizeof node);
    }
    const int64_t *starts = p->lower.columns.starts;
    const tree_node *last = &p->tree.nodes[end_node - 1];
    int64_t first = starts[p->tree.nodes[first_node].first_column];
    int64_t origin = starts[of->first_column];
    write_sources(p, tile_entry(of, 0, 0), k.draft->indices, first - origin,
                  starts[last->first_column + last->pivots] - origin, p->lower.sources + first);
    if (end_node > of->node) {
        write_remainder(&k);
    }
}
