/* The elimination tree, by Liu's algorithm. A graph has the same tree if some of its edges are
 * replaced by their own tree. So each range of columns first finds the forest of its own edges. In
 * that a column is open if it or a descendant has a neighbour in an earlier range; all others have
 * their final subtrees. Then the calling thread joins the open columns and the forests' roots.
 *
 * With dissection or minimum degree few columns are open; at worst all are, with fewer edges. */
#include "algorithms/symbolic/elimination.h"

#include "codelets/integers.h"
#include "runtime/tasks/pages.h"

#include <stdlib.h>
#include <string.h>

/* To an open column from an earlier one. */
typedef struct joint {
    int32_t earlier;
    int32_t column;
} joint;

typedef struct column_range {
    int64_t most_joints;
    int64_t joint_count;
    joint *joints;
} column_range;

enum { IS_OPEN = 1, LOOKS_BACK = 2 };

typedef struct tree_finder {
    lists graph;
    const int32_t *order;
    const int32_t *position;
    int32_t *parent;
    int32_t *root;     /* in its range's forest; until then a shortcut towards it */
    int32_t *shortcut; /* for the joining */
    uint8_t *marks;
    column_range *ranges;
} tree_finder;

/* If j is earlier than k, its present root becomes a child of k. */
static inline void join(int32_t *parent, int32_t *shortcut, int32_t j, int32_t k)
{
    while (j < k) {
        int32_t above = shortcut[j];
        shortcut[j] = k;
        if (above == NO_NODE) {
            parent[j] = k;
            return;
        }
        j = above;
    }
}

static coppice_status grow_forest(void *object, portion part)
{
    const tree_finder f = *(const tree_finder *)object;
    int32_t first = (int32_t)part.first;
    int64_t joints = 0;
    for (int32_t k = first; k < part.end; k++) {
        fetch_lists_ahead(f.graph, f.order, k, part.end);
        int64_t before = joints;
        f.parent[k] = f.root[k] = f.shortcut[k] = NO_NODE;
        const int64_t *range = f.graph.starts + f.order[k];
        for (int64_t e = range[0]; e < range[1]; e++) {
            int32_t j = f.position[f.graph.items[e]];
            if (j < first) {
                joints++;
            } else {
                join(f.parent, f.root, j, k);
            }
        }
        f.marks[k] = joints > before ? IS_OPEN | LOOKS_BACK : 0;
    }
    for (int32_t k = first; k < part.end; k++) {
        if (f.marks[k] != 0 && f.parent[k] != NO_NODE) {
            f.marks[f.parent[k]] |= IS_OPEN;
            joints++;
        }
    }
    for (int32_t k = (int32_t)part.end - 1; k >= first; k--) {
        f.root[k] = f.parent[k] == NO_NODE ? k : f.root[f.parent[k]];
    }
    f.ranges[part.number].most_joints = joints;
    return COPPICE_OK;
}

/* From the roots of k's neighbours in the ranges before `first`. Returns their end. */
static joint *list_roots(const tree_finder *f, int32_t k, int32_t first, joint *next)
{
    int32_t previous = NO_NODE;
    const int64_t *range = f->graph.starts + f->order[k];
    for (int64_t e = range[0]; e < range[1]; e++) {
        int32_t j = f->position[f->graph.items[e]];
        if (j < first && f->root[j] != previous) {
            previous = f->root[j];
            *next++ = (joint){previous, k};
        }
    }
    return next;
}

static coppice_status list_joints(void *object, portion part)
{
    const tree_finder *f = object;
    column_range *range = &f->ranges[part.number];
    if (range->most_joints == 0) {
        return COPPICE_OK;
    }
    int32_t first = (int32_t)part.first;
    int64_t count = part.end - first;
    /* Lists of open children, counted from 1. */
    int32_t *last_child = portion_scratch(part, 2 * count, sizeof *last_child);
    joint *next = range->joints = reallocate(NULL, range->most_joints, sizeof *next);
    if (last_child == NULL || next == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    int32_t *sibling = last_child + count;
    memset(last_child, 0, (size_t)count * sizeof *last_child);
    for (int32_t k = first; k < part.end; k++) {
        if (f->marks[k] == 0) {
            continue;
        }
        next = f->marks[k] & LOOKS_BACK ? list_roots(f, k, first, next) : next;
        for (int32_t c = last_child[k - first]; c != 0; c = sibling[c - 1]) {
            *next++ = (joint){first + c - 1, k};
        }
        if (f->parent[k] != NO_NODE) {
            sibling[k - first] = last_child[f->parent[k] - first];
            last_child[f->parent[k] - first] = k - first + 1;
        }
    }
    range->joint_count = next - range->joints;
    return COPPICE_OK;
}

static coppice_status join_forests(tree_finder *f, int64_t grain)
{
    static const host_loop growing = HOST_LOOP("grow forests", grow_forest);
    static const host_loop listing = HOST_LOOP("list joints", list_joints);
    /* Two loops, because the joints of a range need the roots of all earlier ranges. */
    TRY(run_loop(f->graph.context, &growing, f, f->graph.count, grain));
    coppice_status status = run_loop(f->graph.context, &listing, f, f->graph.count, grain);
    /* Liu's algorithm needs the columns in rising order, so the ranges go in turn. */
    for (int64_t r = 0; r < divide_up(f->graph.count, grain); r++) {
        column_range range = f->ranges[r];
        for (int64_t i = 0; i < range.joint_count; i++) {
            join(f->parent, f->shortcut, range.joints[i].earlier, range.joints[i].column);
        }
        free(range.joints);
    }
    return status;
}

coppice_status find_parents(lists graph, const int32_t *order, const int32_t *position,
                            int64_t grain, int32_t *parent, uint8_t *is_open)
{
    arena temporary = {0};
    tree_finder f = {.graph = graph,
                     .order = order,
                     .position = position,
                     .parent = parent,
                     .root = NEW_UNSET(&temporary, int32_t, graph.count),
                     .shortcut = NEW_UNSET(&temporary, int32_t, graph.count),
                     .marks = is_open,
                     .ranges = NEW(&temporary, column_range, divide_up(graph.count, grain))};
    coppice_status status = CLAIM_PAGES(graph.context, &temporary);
    status = status == COPPICE_OK ? join_forests(&f, grain) : status;
    arena_release(&temporary);
    return status;
}
