/* The analysis. Rank 0 orders the matrix; then every rank works out the same tree and mapping,
 * and builds the index maps of what it owns. */
#include "algorithms/cholesky/planner.h"

#include "algorithms/cholesky/ordering.h"
#include "algorithms/cholesky/pieces.h"
#include "algorithms/distribution/integers.h"
#include "runtime/collective.h"
#include "runtime/places.h"
#include "runtime/status.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Past this many times all memory, no plan is made: its own size would grow with the factor's. */
static const double HOPELESS = 4;

static coppice_status order_columns(coppice_cholesky *plan, lists pattern, arena *memory,
                                    elimination *columns)
{
    coppice_context *context = plan->home.context;
    arena temporary = {0};
    lists graph = {0};
    int32_t *order = NEW(&temporary, int32_t, pattern.count);
    coppice_status status = graph_of_pattern(pattern, &temporary, &graph);
    if (status == COPPICE_OK && coppice_context_rank(context) == 0) {
        status = find_ordering(graph, &plan->options, plan->base, order, &plan->info.ordering);
    }
    status = agree(context, status);
    if (status == COPPICE_OK) {
        broadcast(context, 0, order, (int64_t)sizeof *order * pattern.count);
        broadcast(context, 0, &plan->info.ordering, sizeof plan->info.ordering);
        status = agree(context, eliminate(graph, order, memory, columns));
    }
    arena_release(&temporary);
    return status;
}

static coppice_status build_tree(planner *p, const elimination *columns, int32_t *position)
{
    coppice_cholesky *plan = p->plan;
    arena temporary = {0};
    int32_t *node_of = NEW(&temporary, int32_t, columns->n);
    coppice_status status = node_of == NULL
                                ? COPPICE_OUT_OF_MEMORY
                                : find_supernodes(columns, &temporary, &p->tree, node_of);
    if (status == COPPICE_OK) {
        subtree_weight whole = p->tree.nodes[p->tree.root].weight;
        plan->info.supernodes = p->tree.count - (p->tree.nodes[p->tree.root].pivots == 0);
        cut_tree(&p->tree, choose_subtree_limits(plan, whole));
        status = number_tree(&p->tree, columns, node_of, &p->memory, plan->permutation, position);
    }
    arena_release(&temporary);
    return status;
}

static coppice_status note_descendants(const planner *p)
{
    int32_t *first = p->plan->first_descendant = NEW(&p->plan->home.memory, int32_t, p->tree.n);
    TRY(store_status(&p->plan->home));
    for (const tree_node *node = p->tree.nodes; node < p->tree.nodes + p->tree.count; node++) {
        for (int32_t j = 0; j < node->pivots; j++) {
            *first++ = p->tree.nodes[node->first_descendant].first_column;
        }
    }
    return COPPICE_OK;
}

static coppice_status plan_fronts(planner *p, lists pattern, const int32_t *position)
{
    coppice_cholesky *plan = p->plan;
    p->place_in_front = NEW(&p->memory, int32_t, pattern.count);
    p->open_group = NEW(&p->memory, int, place_count(p->context));
    TRY(permute_pattern(pattern, position, &p->memory, &p->lower));
    TRY(note_descendants(p));
    TRY(find_rows(&p->tree, p->lower.columns, &p->memory));
    TRY(map_fronts(p));
    for (front *of = plan->fronts; of < plan->fronts + plan->front_count; of++) {
        TRY(of->packed != NULL ? pack_subtree(p, of) : index_tiled_front(p, of));
        if (of->has_local_tiles) {
            of->rows = NEW(&plan->home.memory, int32_t, of->updates);
            TRY(store_status(&plan->home));
            memcpy(of->rows, p->tree.nodes[of->node].rows, (size_t)of->updates * sizeof *of->rows);
        }
    }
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
    lists pattern;
    elimination columns;
    double bytes = 400.0 * (double)plan->info.n + 30.0 * (double)coppice_matrix_entries(matrix);
    TRY(require_memory(p->context, "the analysis", bytes));
    TRY(gather_pattern(matrix, &p->memory, &pattern));
    TRY(order_columns(plan, pattern, &p->memory, &columns));
    plan->info.factor_entries = columns.entries;
    plan->info.factor_flops = columns.flops;
    plan->info.factor_bytes = (int64_t)fmin(8.0 * (double)columns.entries, 0x1p62);
    plan->info.peak_bytes = plan->info.factor_bytes / place_count(p->context);

    plan->permutation = NEW(&plan->home.memory, int32_t, pattern.count);
    int32_t *position = NEW(&p->memory, int32_t, pattern.count);
    bool failed = plan->permutation == NULL || position == NULL;
    TRY(agree(p->context, failed ? COPPICE_OUT_OF_MEMORY : build_tree(p, &columns, position)));
    if ((double)plan->info.factor_bytes > HOPELESS * (double)memory_of_all_hosts(p->context)) {
        return COPPICE_OK;
    }
    TRY(plan_routes(p, plan_fronts(p, pattern, position), matrix, position));
    reduce(p->context, &plan->info.peak_bytes, sizeof plan->info.peak_bytes, keep_larger_size);
    return COPPICE_OK;
}

coppice_status analyse_pattern(coppice_cholesky *plan, const coppice_matrix *matrix)
{
    planner p = {.plan = plan, .context = plan->home.context};
    coppice_status status = plan->info.n > 0 ? analyse(&p, matrix) : COPPICE_OK;
    for (int g = 0; g < p.group_count; g++) {
        free(p.groups[g].sources);
    }
    free(p.groups);
    arena_release(&p.memory);
    return status;
}
