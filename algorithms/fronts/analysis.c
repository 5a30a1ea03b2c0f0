/* The analysis. The ranks order the matrix; then every rank works out the same tree and mapping,
 * and builds the index maps of what it owns. */
#include "algorithms/fronts/planner.h"

#include "codelets/fronts/rehearse.h"
#include "runtime/call.h"
#include "runtime/machine/host_memory.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <stdlib.h>
#include <string.h>

/* Past this many times all memory, no plan is made: its own size would grow with the factor's. */
static const double HOPELESS = 4;

/* With fewer flops, too little analysis is left to hide the loading of cuBLAS. */
static const double LARGE_FACTOR = 1e10;

/* The fronts follow a postorder, which has the same L but for its numbering. A caller who chose the
 * order gets L in that one. With pairs, only that one gives the same plan when it is given back. */
static coppice_status keep_asked_order(front_plan *plan, const int32_t *order)
{
    plan->asked_order = NEW_UNSET(&plan->home.memory, int32_t, plan->n);
    if (plan->asked_order == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    memcpy(plan->asked_order, order, (size_t)plan->n * sizeof *order);
    return COPPICE_OK;
}

static coppice_status gather(planner *p)
{
    const front_plan *plan = p->plan;
    return plan->asked.is_unsymmetric ? gather_unsymmetric(plan->pattern, &p->memory, &p->pattern)
                                      : gather_pattern(plan->pattern, &p->memory, &p->pattern);
}

/* The result is in `found` for an unsymmetric plan, and else in the planner's pairs. */
static coppice_status match_rows(planner *p, coppice_block *const *values, transversal *found)
{
    front_plan *plan = p->plan;
    int64_t count = planes_of(plan) * (int64_t)plan->n;
    magnitudes a;
    TRY(gather_magnitudes(plan->pattern, values, &p->pattern, &p->memory, &a));
    double *scales = NEW_UNSET(&p->memory, double, count);
    store_try_again(&plan->home);
    double *kept = values == NULL ? scales
                   : plan->scales != NULL
                       ? plan->scales
                       : NEW_UNSET(&plan->home.memory, double, count * plan->width);
    transversal_request asked = {a, p->pattern.stored, plan->pattern->shape.base,
                                 values == NULL ? KEEPS_DIAGONAL : plan->asked.matching};
    TRY(agree(p->context, scales == NULL || kept == NULL ? COPPICE_OUT_OF_MEMORY
                          : plan->asked.is_unsymmetric
                              ? find_transversal(asked, &p->memory, found, scales)
                              : find_matching(a, &p->memory, &p->pairs.matched, scales)));
    if (values == NULL) {
        return COPPICE_OK;
    }
    TRY(measure_scales(a, scales, &plan->of_scales));
    for (int64_t i = 0; i < count * plan->width; i++) {
        kept[i] = scales[i >> (plan->width - 1)];
    }
    plan->scales = kept;
    return COPPICE_OK;
}

/* So that each row has a pivot when its turn comes. */
static coppice_status arrange_rows(planner *p, coppice_block *const *values)
{
    front_plan *plan = p->plan;
    if (!plan->asked.is_unsymmetric) {
        TRY(values != NULL ? match_rows(p, values, NULL) : COPPICE_OK);
        return values != NULL ? agree(p->context, find_pairs(&p->pairs, &p->memory)) : COPPICE_OK;
    }
    transversal found = {0};
    coppice_status status = match_rows(p, values, &found);
    plan->is_triangular = values != NULL && found.is_triangular;
    plan->is_odd = found.is_odd;
    return status == COPPICE_OK && found.row_of != NULL
               ? agree(p->context, move_rows(&p->pattern, found.row_of, &p->memory))
               : status;
}

static coppice_status permute_rows(const planner *p)
{
    front_plan *plan = p->plan;
    const int32_t *row_of = p->pattern.row_of;
    plan->row_permutation =
        row_of == NULL ? plan->permutation : NEW_UNSET(&plan->home.memory, int32_t, plan->n);
    if (plan->row_permutation == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int32_t k = 0; k < plan->n && row_of != NULL; k++) {
        plan->row_permutation[k] = row_of[plan->permutation[k]];
    }
    return COPPICE_OK;
}

static coppice_status order_columns(planner *p, lists pattern, elimination *columns)
{
    front_plan *plan = p->plan;
    coppice_context *context = p->context;
    arena temporary = {0};
    lists graph = {0};
    ordered_graph found = {0};
    coppice_status status = agree(context, graph_of_pattern(pattern, &temporary, &graph));
    if (status == COPPICE_OK) {
        status = order_with_pairs(graph, plan->asked.ordering, &p->pairs, &found);
    }
    if (status == COPPICE_OK && (found.method == COPPICE_ORDERING_NATURAL ||
                                 found.method == COPPICE_ORDERING_GIVEN || p->pairs.count > 0)) {
        status = agree(context, keep_asked_order(plan, found.order));
    }
    plan->ordering = found.method;
    *columns = found.columns;
    arena_adopt(&p->memory, &found.memory);
    arena_release(&temporary);
    return status;
}

static coppice_status build_tree(planner *p, elimination *columns, int32_t *position)
{
    front_plan *plan = p->plan;
    arena temporary = {0};
    column_home *homes = NEW_UNSET(&temporary, column_home, columns->tree.count);
    coppice_status status = homes == NULL ? COPPICE_OUT_OF_MEMORY
                                          : find_supernodes(columns, &temporary, &p->tree, homes);
    if (status == COPPICE_OK) {
        const tree_node *root = &p->tree.nodes[p->tree.root];
        plan->supernodes = p->tree.count - (root->pivots == 0);
        status = cut_tree(&p->tree, choose_subtree_limits(plan, root->weight));
    }
    if (status == COPPICE_OK) {
        status = number_tree(&p->tree, columns, homes, &p->memory, plan->permutation, position);
    }
    if (status == COPPICE_OK) {
        status = align_ties(&p->pairs, &p->tree, columns, plan->permutation, position);
    }
    arena_release(&temporary);
    return status == COPPICE_OK ? permute_rows(p) : status;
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

static coppice_status plan_fronts(planner *p, const elimination *columns, const int32_t *position)
{
    static const host_loop noting = HOST_LOOP("note descendants", note_descendants);
    front_plan *plan = p->plan;
    p->reads_in_place = !has_places(&p->pattern) && coppice_owner_count(p->context) == 1 &&
                        plan->pattern->entry_parts.count == 1;
    p->open_group = NEW(&p->memory, int, coppice_owner_count(p->context));
    TRY(permute_pattern(&p->pattern, columns, plan->permutation, position, &p->memory, &p->lower));
    plan->first_descendant = NEW_UNSET(&plan->home.memory, int32_t, p->tree.n);
    TRY(store_status(&plan->home));
    TRY(run_loop(p->context, &noting, p, p->tree.count,
                 loop_grain(p->context, p->tree.count, p->tree.n)));
    TRY(find_rows(&p->tree, p->lower.columns, &p->memory));
    TRY(map_fronts(p));
    return index_fronts(p);
}

int64_t memory_of_all_hosts(coppice_context *context)
{
    int host = owner_at(context, first_local_owner(context))->host;
    int64_t bytes = host == coppice_context_rank(context) ? host_memory_total() : 0;
    for (int o = 0; o < coppice_owner_count(context); o++) {
        bytes += owner_is_local(context, o) ? owner_at(context, o)->memory : 0;
    }
    return (int64_t)sum_of_all(context, (uint64_t)bytes);
}

/* Those go to cuBLAS. A tiled root alone may be one tile, which needs none. */
static bool has_tiled_updates(const assembly_tree *tree)
{
    int32_t child = tree->nodes[tree->root].first_child;
    while (child != NO_NODE && !tree->nodes[child].is_tiled) {
        child = tree->nodes[child].next_sibling;
    }
    return child != NO_NODE;
}

static coppice_status analyse(planner *p, coppice_block *const *values)
{
    front_plan *plan = p->plan;
    elimination columns;
    double bytes = 400.0 * (double)plan->n + planes_of(plan) * (values != NULL ? 50.0 : 30.0) *
                                                 (double)pattern_entries(plan->pattern) /
                                                 plan->width;
    TRY(require_memory(p->context, "the analysis", bytes));
    TRY(gather(p));
    TRY(arrange_rows(p, values));
    TRY(order_columns(p, p->pattern.symmetric, &columns));
    plan->entries = columns.entries;
    plan->flops = columns.flops;

    plan->permutation = NEW_UNSET(&plan->home.memory, int32_t, plan->n);
    int32_t *position = NEW_UNSET(&p->memory, int32_t, plan->n);
    bool failed = plan->permutation == NULL || position == NULL;
    TRY(agree(p->context, failed ? COPPICE_OUT_OF_MEMORY : build_tree(p, &columns, position)));
    if ((double)plan->entries * plan->asked.element_bytes >
        HOPELESS * (double)memory_of_all_hosts(p->context)) {
        return COPPICE_OK;
    }
    if (plan->flops >= LARGE_FACTOR && has_tiled_updates(&p->tree)) {
        submit_rehearsal(&plan->home, plan->width);
    }
    return plan_routes(p, plan_fronts(p, &columns, position), position);
}

coppice_status make_plan(front_plan *plan, const fixed_pattern *pattern,
                         coppice_block *const *values)
{
    planner p = {.plan = plan, .context = plan->home.context, .tree.context = plan->home.context};
    plan->pattern = pattern;
    plan->width = pattern->shape.width;
    plan->n = (int32_t)pattern->shape.rows / plan->width;
    plan->ordering = COPPICE_ORDERING_NATURAL;
    plan->imbalance = 1;
    rest_workers(p.context); /* the first steps are serial */
    coppice_status status = plan->n > 0 ? analyse(&p, values) : COPPICE_OK;
    rest_workers(p.context); /* waits for the tasks that copy the index maps */
    arena_release(&p.memory);
    return status;
}

coppice_status match_again(front_plan *plan, coppice_block *const *values)
{
    planner p = {.plan = plan, .context = plan->home.context};
    double bytes = 100.0 * plan->n + 20.0 * (double)pattern_entries(plan->pattern);
    TRY(require_memory(p.context, "the matching", planes_of(plan) * bytes));
    coppice_status status = gather(&p);
    status = status == COPPICE_OK ? match_rows(&p, values, &(transversal){0}) : status;
    arena_release(&p.memory);
    return status;
}

void release_plan(front_plan *plan)
{
    free(plan->groups);
    store_release(&plan->home);
}
