/* The final numbering of the tree, and the rows of its fronts. */
#include "algorithms/cholesky/tree.h"

#include "algorithms/distribution/integers.h"

#include <stdlib.h>
#include <string.h>

static void number_in_postorder(const assembly_tree *tree, int32_t *number)
{
    int32_t next = 0;
    for (int32_t v = tree->root; v != NO_NODE;) {
        while (tree->nodes[v].first_child != NO_NODE) {
            v = tree->nodes[v].first_child;
        }
        number[v] = next++;
        while (tree->nodes[v].next_sibling == NO_NODE && v != tree->root) {
            v = tree->nodes[v].parent;
            number[v] = next++;
        }
        v = tree->nodes[v].next_sibling;
    }
}

static int32_t renumbered(const int32_t *number, int32_t node)
{
    return node == NO_NODE ? NO_NODE : number[node];
}

coppice_status number_tree(assembly_tree *tree, const elimination *columns, const int32_t *node_of,
                           arena *memory, int32_t *permutation, int32_t *position)
{
    tree_node *nodes = NEW(memory, tree_node, tree->count);
    int32_t *number = NEW(memory, int32_t, tree->count);
    int32_t *placed = NEW(memory, int32_t, tree->count);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    number_in_postorder(tree, number);
    for (int32_t v = 0; v < tree->count; v++) {
        tree_node *node = &nodes[number[v]];
        *node = tree->nodes[v];
        node->parent = renumbered(number, node->parent);
        node->first_child = renumbered(number, node->first_child);
        node->next_sibling = renumbered(number, node->next_sibling);
    }
    for (int32_t v = 0, column = 0; v < tree->count; column += nodes[v++].pivots) {
        int32_t child = nodes[v].first_child;
        nodes[v].first_column = column;
        nodes[v].first_descendant = child == NO_NODE ? v : nodes[child].first_descendant;
    }
    for (int32_t j = 0; j < tree->n; j++) {
        int32_t v = number[node_of[j]];
        int32_t column = nodes[v].first_column + placed[v]++;
        permutation[column] = columns->vertex[j];
        position[columns->vertex[j]] = column;
    }
    tree->nodes = nodes;
    tree->root = tree->count - 1;
    return COPPICE_OK;
}

/* Merges the rows from `end` on of a sorted list into `rows`, through `spare`. */
static int32_t merge_rows(int32_t *rows, int32_t count, const int32_t *more, int32_t more_count,
                          int32_t end, int32_t *spare)
{
    int32_t merged = 0;
    int32_t a = 0;
    for (int64_t b = first_at_least(more, more_count, end); a < count || b < more_count;) {
        int32_t mine = a < count ? rows[a] : INT32_MAX;
        int32_t theirs = b < more_count ? more[b] : INT32_MAX;
        spare[merged++] = mine < theirs ? mine : theirs;
        a += mine <= theirs;
        b += theirs <= mine;
    }
    memcpy(rows, spare, (size_t)merged * sizeof *rows);
    return merged;
}

/* `seen_by` has the last node that took each row, plus 1. */
static void find_node_rows(assembly_tree *tree, int32_t v, lists lower, int32_t *seen_by,
                           int32_t *spare)
{
    tree_node *node = &tree->nodes[v];
    int32_t end = node->first_column + node->pivots;
    int32_t count = 0;
    for (int64_t e = lower.starts[node->first_column]; e < lower.starts[end]; e++) {
        int32_t row = lower.items[e];
        if (row >= end && seen_by[row] != v + 1) {
            seen_by[row] = v + 1;
            node->rows[count++] = row;
        }
    }
    qsort(node->rows, (size_t)count, sizeof *node->rows, compare_indices);
    for (int32_t c = node->first_child; c != NO_NODE; c = tree->nodes[c].next_sibling) {
        count =
            merge_rows(node->rows, count, tree->nodes[c].rows, tree->nodes[c].updates, end, spare);
    }
    node->updates = count;
}

coppice_status find_rows(assembly_tree *tree, lists lower, arena *memory)
{
    int64_t total = 0;
    for (int32_t v = 0; v < tree->count; v++) {
        total += tree->nodes[v].updates;
    }
    int32_t *rows = NEW(memory, int32_t, total);
    int32_t *seen_by = NEW(memory, int32_t, tree->n);
    int32_t *spare = NEW(memory, int32_t, tree->n);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int32_t v = 0; v < tree->count; v++) {
        tree->nodes[v].rows = rows;
        find_node_rows(tree, v, lower, seen_by, spare);
        rows += tree->nodes[v].updates;
    }
    return COPPICE_OK;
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
