/* Visiting a forest from its leaves up, on a team of tasks. Each takes whole small subtrees; above
 * those, whichever finishes the last child of a node goes on to that node. So no task waits. */
#ifndef ALGORITHMS_SYMBOLIC_CLIMB_H
#define ALGORITHMS_SYMBOLIC_CLIMB_H

#include "codelets/fronts/subtree.h"
#include "runtime/tasks/loop.h"

/* Numbered in postorder, so the subtree of v is first[v] to v. */
typedef struct lineage {
    int32_t count;
    int32_t *parent; /* or NO_NODE */
    int32_t *first;
} lineage;

static inline int32_t subtree_size(lineage tree, int32_t v)
{
    return v + 1 - tree.first[v];
}

/* Whether v is the root of a subtree of at most `most` nodes, and its parent is not. */
static inline bool tops_small_subtree(lineage tree, int32_t v, int64_t most)
{
    return subtree_size(tree, v) <= most &&
           (tree.parent[v] == NO_NODE || subtree_size(tree, tree.parent[v]) > most);
}

/* Static, as a host_loop. */
typedef struct tree_climb {
    host_loop loop;
    loop_body *visit;
} tree_climb;

loop_body climb_portion;

#define TREE_CLIMB(title, function)                                                                \
    {                                                                                              \
        HOST_LOOP(title, climb_portion), function                                                  \
    }

/* As run_loop, with `work` as for loop_grain. A visit gets some consecutive nodes, to take in
 * order; those of their descendants that come before them have all been visited. */
coppice_status climb_tree(coppice_context *context, const tree_climb *climb, void *object,
                          lineage tree, int64_t work);

#endif
