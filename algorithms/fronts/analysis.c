/* The analysis. The ranks order the matrix; then every rank works out the same tree and mapping,
 * and builds the index maps of what it owns. */
#include "algorithms/fronts/planner.h"

#include "algorithms/direct/assembly.h"
#include "algorithms/symbolic/ordering.h"
#include "codelets/integers.h"
#include "runtime/call.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Past this many times all memory, no plan is made: its own size would grow with the factor's. */
static const double HOPELESS = 4;

/* The fronts follow a postorder, which has the same L but for its numbering. A caller who chose the
 * order gets L in that one. */
static coppice_status keep_asked_order(coppice_cholesky *plan, const int32_t *order)
{
    plan->asked_order = NEW_UNSET(&plan->home.memory, int32_t, plan->info.n);
    if (plan->asked_order == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    memcpy(plan->asked_order, order, (size_t)plan->info.n * sizeof *order);
    return COPPICE_OK;
}

static coppice_status order_columns(coppice_cholesky *plan, lists pattern, arena *memory,
                                    elimination *columns)
{
    coppice_context *context = plan->home.context;
    arena temporary = {0};
    lists graph = {0};
    ordered_graph found = {0};
    coppice_status status = agree(context, graph_of_pattern(pattern, &temporary, &graph));
    if (status == COPPICE_OK) {
        status = find_ordering(graph, &plan->options, plan->base, &found);
    }
    if (status == COPPICE_OK &&
        (found.method == COPPICE_ORDERING_NATURAL || found.method == COPPICE_ORDERING_GIVEN)) {
        status = agree(context, keep_asked_order(plan, found.order));
    }
    plan->info.ordering = found.method;
    *columns = found.columns;
    arena_adopt(memory, &found.memory);
    arena_release(&temporary);
    return status;
}

static coppice_status build_tree(planner *p, const elimination *columns, int32_t *position)
{
    coppice_cholesky *plan = p->plan;
    arena temporary = {0};
    column_home *homes = NEW_UNSET(&temporary, column_home, columns->tree.count);
    coppice_status status = homes == NULL ? COPPICE_OUT_OF_MEMORY
                                          : find_supernodes(columns, &temporary, &p->tree, homes);
    if (status == COPPICE_OK) {
        const tree_node *root = &p->tree.nodes[p->tree.root];
        plan->info.supernodes = p->tree.count - (root->pivots == 0);
        status = cut_tree(&p->tree, choose_subtree_limits(plan, root->weight));
    }
    if (status == COPPICE_OK) {
        status = number_tree(&p->tree, columns, homes, &p->memory, plan->permutation, position);
    }
    arena_release(&temporary);
    return status;
}

static coppice_status note_descendants(void *object, portion part)
{
    const planner *p = object;
    const tree_node *nodes = p->tree.nodes;
    for (const tree_node *node = nodes + part.first; node < nodes + part.end; node++) {
        int32_t first = nodes[node->first_descendant].first_column;
        for (int32_t j = 0; j < node->pivots; j++) {
            p->plan->first_descendant[node->first_column + j] = first;
        }
    }
    return COPPICE_OK;
}

static coppice_status plan_fronts(planner *p, const whole_pattern *pattern,
                                  const elimination *columns, const int32_t *position)
{
    static const host_loop noting = HOST_LOOP("note descendants", note_descendants);
    coppice_cholesky *plan = p->plan;
    p->open_group = NEW(&p->memory, int, coppice_owner_count(p->context));
    TRY(permute_pattern(pattern, columns, plan->permutation, position, &p->memory, &p->lower));
    plan->first_descendant = NEW_UNSET(&plan->home.memory, int32_t, p->tree.n);
    TRY(store_status(&plan->home));
    TRY(run_loop(p->context, &noting, p, p->tree.count,
                 loop_grain(p->context, p->tree.count, p->tree.n)));
    TRY(find_rows(&p->tree, p->lower.columns, &p->memory));
    TRY(map_fronts(p));
    TRY(index_fronts(p));
    TRY(plan_pieces(plan));
    return plan_memory(p);
}

static void keep_larger_size(void *into, const void *next, size_t bytes)
{
    (void)bytes;
    *(int64_t *)into = larger(*(int64_t *)into, *(const int64_t *)next);
}

static coppice_status analyse(planner *p, const coppice_matrix *matrix)
{
    coppice_cholesky *plan = p->plan;
    whole_pattern pattern;
    elimination columns;
    double bytes = 400.0 * (double)plan->info.n + 30.0 * (double)coppice_matrix_entries(matrix);
    TRY(require_memory(p->context, "the analysis", bytes));
    TRY(gather_pattern(matrix, &p->memory, &pattern));
    TRY(order_columns(plan, pattern.symmetric, &p->memory, &columns));
    plan->info.factor_entries = columns.entries;
    plan->info.factor_flops = columns.flops;
    plan->info.factor_bytes = (int64_t)fmin(8.0 * (double)columns.entries, 0x1p62);
    plan->info.peak_bytes = plan->info.factor_bytes / coppice_owner_count(p->context);

    plan->permutation = NEW_UNSET(&plan->home.memory, int32_t, plan->info.n);
    int32_t *position = NEW_UNSET(&p->memory, int32_t, plan->info.n);
    bool failed = plan->permutation == NULL || position == NULL;
    TRY(agree(p->context, failed ? COPPICE_OUT_OF_MEMORY : build_tree(p, &columns, position)));
    if ((double)plan->info.factor_bytes > HOPELESS * (double)memory_of_all_hosts(p->context)) {
        return COPPICE_OK;
    }
    TRY(plan_routes(p, plan_fronts(p, &pattern, &columns, position), matrix, position));
    reduce(p->context, &plan->info.peak_bytes, sizeof plan->info.peak_bytes, keep_larger_size);
    return COPPICE_OK;
}

coppice_status analyse_pattern(coppice_cholesky *plan, const coppice_matrix *matrix)
{
    planner p = {.plan = plan, .context = plan->home.context, .tree.context = plan->home.context};
    coppice_status status = plan->info.n > 0 ? analyse(&p, matrix) : COPPICE_OK;
    rest_workers(p.context); /* waits for the tasks that copy the index maps */
    free(p.groups);
    arena_release(&p.memory);
    return status;
}
