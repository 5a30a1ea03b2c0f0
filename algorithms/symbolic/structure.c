/* The final numbering of the tree, and the rows of its fronts. */
#include "algorithms/symbolic/tree.h"

#include "algorithms/distribution/sort.h"
#include "codelets/integers.h"
#include "runtime/tasks/pages.h"

#include <string.h>

typedef struct renumbering {
    const assembly_tree *old;
    const elimination *columns;
    const column_home *homes;
    int32_t *number;       /* by old node */
    int32_t *first_column; /* likewise */
    tree_node *nodes;
    lineage shape;
    int32_t *permutation;
    int32_t *position;
} renumbering;

/* It follows the lists of children, which have the heaviest first and the nodes that the cut added.
 * The links replace a stack, as the tree may be a long chain. */
static void number_in_postorder(const renumbering *r)
{
    const tree_node *nodes = r->old->nodes;
    int32_t column = 0;
    int32_t v = r->old->root;
    bool is_new = true; /* and its children have no numbers yet */
    for (int32_t next = 0; next < r->shape.count; next++) {
        while (is_new && nodes[v].first_child != NO_NODE) {
            v = nodes[v].first_child;
        }
        r->number[v] = next;
        r->first_column[v] = column;
        r->shape.first[next] = is_new ? next : r->shape.first[r->number[nodes[v].first_child]];
        column += nodes[v].pivots;
        is_new = nodes[v].next_sibling != NO_NODE;
        v = is_new ? nodes[v].next_sibling : nodes[v].parent;
    }
}

static int32_t renumbered(const renumbering *r, int32_t node)
{
    return node == NO_NODE ? NO_NODE : r->number[node];
}

static coppice_status move_nodes(void *object, portion part)
{
    const renumbering *r = object;
    for (int64_t old = part.first; old < part.end; old++) {
        int32_t v = r->number[old];
        tree_node *node = &r->nodes[v];
        *node = r->old->nodes[old];
        node->parent = r->shape.parent[v] = renumbered(r, node->parent);
        node->first_child = renumbered(r, node->first_child);
        node->next_sibling = renumbered(r, node->next_sibling);
        node->first_column = r->first_column[old];
        node->first_descendant = r->shape.first[v];
    }
    return COPPICE_OK;
}

static coppice_status move_columns(void *object, portion part)
{
    const renumbering *r = object;
    for (int64_t j = part.first; j < part.end; j++) {
        int32_t column = r->first_column[r->homes[j].node] + r->homes[j].pivot;
        r->permutation[column] = r->columns->vertex[j];
        r->position[r->columns->vertex[j]] = column;
    }
    return COPPICE_OK;
}

coppice_status number_tree(assembly_tree *tree, const elimination *columns,
                           const column_home *homes, arena *memory, int32_t *permutation,
                           int32_t *position)
{
    static const host_loop nodes = HOST_LOOP("renumber supernodes", move_nodes);
    static const host_loop pivots = HOST_LOOP("renumber columns", move_columns);
    coppice_context *context = tree->context;
    int32_t count = tree->count;
    renumbering r = {
        .old = tree,
        .columns = columns,
        .homes = homes,
        .number = NEW_UNSET(memory, int32_t, count),
        .first_column = NEW_UNSET(memory, int32_t, count),
        .nodes = NEW_UNSET(memory, tree_node, count),
        .shape = {count, NEW_UNSET(memory, int32_t, count), NEW_UNSET(memory, int32_t, count)},
        .permutation = permutation,
        .position = position};
    TRY(CLAIM_PAGES(context, memory));
    number_in_postorder(&r);
    TRY(run_loop(context, &nodes, &r, count, loop_grain(context, count, node_work(tree))));
    TRY(run_loop(context, &pivots, &r, tree->n, loop_grain(context, tree->n, 4L * tree->n)));
    tree->nodes = r.nodes;
    tree->shape = r.shape;
    tree->root = count - 1;
    return COPPICE_OK;
}

typedef struct row_finder {
    const assembly_tree *tree;
    lists lower;
    int32_t widest;
} row_finder;

/* A member's scratch. */
typedef struct row_room {
    uint64_t *keys;   /* twice the widest update */
    int32_t *more;    /* the widest update */
    int32_t *spare;   /* likewise */
    int32_t *seen_by; /* by row: the last node that took it, plus 1 */
} row_room;

/* Merges a sorted list into `rows`, through `spare`. */
static int32_t merge_rows(int32_t *rows, int32_t count, const int32_t *more, int32_t more_count,
                          int32_t *spare)
{
    memcpy(spare, rows, (size_t)count * sizeof *rows);
    int32_t merged = 0;
    int32_t a = 0;
    int32_t b = 0;
    while (a < count && b < more_count) {
        int32_t mine = spare[a];
        int32_t theirs = more[b];
        rows[merged++] = mine < theirs ? mine : theirs;
        a += mine <= theirs;
        b += theirs <= mine;
    }
    int32_t left = count - a + more_count - b;
    memcpy(rows + merged, a < count ? spare + a : more + b, (size_t)left * sizeof *rows);
    return merged + left;
}

/* To the `count` rows that it has from its children. */
static void add_own_rows(const row_finder *f, int32_t v, int32_t count, row_room room)
{
    const tree_node *node = &f->tree->nodes[v];
    int32_t end = node->first_column + node->pivots;
    for (int32_t i = 0; i < count; i++) {
        room.seen_by[node->rows[i]] = v + 1;
    }
    /* The column counts tell how many there are, so the search needs no other end. Every row is
     * written, but only a new one is kept. */
    int32_t missing = node->updates - count;
    for (int64_t e = f->lower.starts[node->first_column], found = 0; found < missing; e++) {
        int32_t row = f->lower.items[e];
        room.keys[found] = (uint64_t)row;
        found += (row >= end) & (room.seen_by[row] != v + 1);
        room.seen_by[row] = v + 1;
    }
    sort_keys(room.keys, missing);
    for (int32_t i = 0; i < missing; i++) {
        room.more[i] = (int32_t)room.keys[i];
    }
    merge_rows(node->rows, count, room.more, missing, room.spare);
}

static coppice_status find_node_rows(void *object, portion part)
{
    const row_finder *f = object;
    tree_node *nodes = f->tree->nodes;
    row_room room = {.keys = portion_scratch(part, 6L * f->widest + f->tree->n, sizeof(int32_t))};
    if (room.keys == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    room.more = (int32_t *)(room.keys + 2L * f->widest);
    room.spare = room.more + f->widest;
    room.seen_by = room.spare + f->widest;
    for (int32_t v = (int32_t)part.first; v < part.end; v++) {
        tree_node *node = &nodes[v];
        int32_t count = 0;
        for (int32_t c = node->first_child; c != NO_NODE && count < node->updates;
             c = nodes[c].next_sibling) {
            /* A child's first rows may be pivots of this node. */
            int32_t taken =
                first_at_least(nodes[c].rows, nodes[c].updates, node->first_column + node->pivots);
            count = merge_rows(node->rows, count, nodes[c].rows + taken, nodes[c].updates - taken,
                               room.spare);
        }
        /* A joining node had only a bound on its rows, and has no entries of the matrix. */
        if (node->pivots == 0) {
            node->updates = count;
        } else if (count < node->updates) {
            add_own_rows(f, v, count, room);
        }
    }
    return COPPICE_OK;
}

coppice_status find_rows(assembly_tree *tree, lists lower, arena *memory)
{
    static const tree_climb finding = TREE_CLIMB("find rows", find_node_rows);
    row_finder f = {tree, lower, .widest = 0};
    int64_t total = 0;
    for (int32_t v = 0; v < tree->count; v++) {
        total += tree->nodes[v].updates;
        f.widest = (int32_t)larger(f.widest, tree->nodes[v].updates);
    }
    int32_t *rows = NEW_UNSET(memory, int32_t, total);
    TRY(CLAIM_PAGES(tree->context, memory));
    for (int32_t v = 0; v < tree->count; v++) {
        tree->nodes[v].rows = rows;
        rows += tree->nodes[v].updates;
    }
    return climb_tree(tree->context, &finding, &f, tree->shape, total + lower.starts[lower.count]);
}

void mark_front(const tree_node *node, int32_t *place_in_front)
{
    for (int32_t i = 0; i < node->pivots; i++) {
        place_in_front[node->first_column + i] = i;
    }
    for (int32_t i = 0; i < node->updates; i++) {
        place_in_front[node->rows[i]] = node->pivots + i;
    }
}
