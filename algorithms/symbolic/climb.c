#include "algorithms/symbolic/climb.h"

#include <stdlib.h>

typedef struct climber {
    loop_body *visit;
    void *object;
    lineage tree;
    int64_t grain;
    atomic_int *finished; /* by node: the nodes in its children's subtrees that are done */
} climber;

static coppice_status visit_nodes(const climber *c, portion part, int32_t first, int32_t end)
{
    part.first = first;
    part.end = end;
    return c->visit(c->object, part);
}

/* The nodes [first, end) are whole subtrees with one parent. */
static coppice_status climb_from(const climber *c, portion part, int32_t first, int32_t end)
{
    TRY(visit_nodes(c, part, first, end));
    int32_t done = end - first;
    for (int32_t v = c->tree.parent[end - 1]; v != NO_NODE; v = c->tree.parent[v]) {
        int32_t below = subtree_size(c->tree, v) - 1;
        /* Only the member that completes the count goes on, and the atomic sum shows it what the
         * others wrote. One that did all of the subtree itself needs no count. */
        if (done < below && atomic_fetch_add(&c->finished[v], done) + done < below) {
            break;
        }
        TRY(visit_nodes(c, part, v, v + 1));
        done = below + 1;
    }
    return COPPICE_OK;
}

/* Takes the small subtrees whose roots lie in the portion, and siblings together. */
coppice_status climb_portion(void *object, portion part)
{
    const climber *c = object;
    lineage tree = c->tree;
    int32_t first = 0;
    int32_t end = 0;
    for (int32_t v = (int32_t)part.first; v < part.end; v++) {
        if (!tops_small_subtree(tree, v, c->grain)) {
            continue;
        }
        if (end == 0 || tree.first[v] != end || tree.parent[v] != tree.parent[end - 1]) {
            TRY(end > 0 ? climb_from(c, part, first, end) : COPPICE_OK);
            first = tree.first[v];
        }
        end = v + 1;
    }
    return end > 0 ? climb_from(c, part, first, end) : COPPICE_OK;
}

coppice_status climb_tree(coppice_context *context, const tree_climb *climb, void *object,
                          lineage tree, int64_t work)
{
    climber c = {climb->visit, object, tree, loop_grain(context, tree.count, work),
                 allocate(tree.count, sizeof *c.finished)};
    coppice_status status = c.finished == NULL
                                ? COPPICE_OUT_OF_MEMORY
                                : run_loop(context, &climb->loop, &c, tree.count, c.grain);
    free(c.finished);
    return status;
}
