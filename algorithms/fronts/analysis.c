/* The analysis. The hosts' leads order the matrix, and work out the tree. Then every rank finds the
 * same mapping, and builds the index maps of what it owns. */
#include "algorithms/fronts/sharing.h"

#include "algorithms/distribution/fill.h"
#include "algorithms/symbolic/nodes.h"
#include "codelets/fronts/rehearse.h"
#include "runtime/call.h"
#include "runtime/machine/host_memory.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/leads.h"
#include "runtime/status.h"
#include "runtime/tasks/pages.h"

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

/* What the leads work from. */
typedef struct analysis {
    planner *p;
    bool has_values;
    magnitudes sizes; /* if the rows are matched */
    double *scales;   /* with values: the plan's, or those that will be */
    ordering_request ordering;
    double most_bytes; /* of a factor that is worth planning */
    transversal found; /* for an unsymmetric plan; else the result is in the planner's pairs */
} analysis;

static bool matches_rows(const analysis *a)
{
    return a->has_values || a->p->plan->asked.is_unsymmetric;
}

static coppice_status gather(analysis *a, coppice_block *const *values)
{
    planner *p = a->p;
    front_plan *plan = p->plan;
    const fixed_pattern *fixed = plan->pattern;
    if (a->has_values) {
        store_try_again(&plan->home);
        a->scales = plan->scales != NULL ? plan->scales
                                         : NEW_UNSET(&plan->home.memory, double,
                                                     planes_of(plan) * vector_rows(plan));
        TRY(agree(p->context, store_status(&plan->home)));
    }
    TRY(plan->asked.is_unsymmetric ? gather_unsymmetric(fixed, &p->memory, &p->pattern)
                                   : gather_pattern(fixed, &p->memory, &p->pattern));
    return matches_rows(a) ? gather_magnitudes(fixed, values, &p->pattern, &p->memory, &a->sizes)
                           : COPPICE_OK;
}

/* Only rank 0 has the caller's permutation, and it need not be a lead. */
static coppice_status gather_given_order(analysis *a)
{
    planner *p = a->p;
    if (a->ordering.method != COPPICE_ORDERING_GIVEN || lead_of(p->context, 0) == 0) {
        return COPPICE_OK;
    }
    int32_t count = coppice_context_rank(p->context) == 0 ? p->plan->n : 0;
    int32_t *order = NEW_UNSET(&p->memory, int32_t, count);
    parcels all = {0};
    coppice_status status = order == NULL ? COPPICE_OUT_OF_MEMORY
                            : count > 0   ? order_as_given(count, a->ordering, order)
                                          : COPPICE_OK;
    status = exchange_with_leads(p->context, status, order, count, sizeof *order, &p->memory, &all);
    a->ordering = (ordering_request){COPPICE_ORDERING_GIVEN, all.elements, .bits = 32};
    return status;
}

static coppice_status match_rows(void *object)
{
    analysis *a = object;
    planner *p = a->p;
    front_plan *plan = p->plan;
    int64_t count = planes_of(plan) * (int64_t)plan->n;
    double *scales = NEW_UNSET(&p->memory, double, count);
    a->sizes.wants_fit = plan->of_scales.are_fitted;
    transversal_request asked = {a->sizes, p->pattern.stored, plan->pattern->shape.base,
                                 a->has_values ? plan->asked.matching : KEEPS_DIAGONAL};
    TRY(agree(p->context, scales == NULL ? COPPICE_OUT_OF_MEMORY
                          : plan->asked.is_unsymmetric
                              ? find_transversal(asked, &p->memory, &a->found, scales)
                              : find_matching(a->sizes, &p->memory, &p->pairs.matched, scales)));
    if (!a->has_values) {
        return COPPICE_OK;
    }
    TRY(measure_scales(a->sizes, scales, &plan->of_scales));
    for (int64_t i = 0; i < count * plan->width; i++) {
        a->scales[i] = scales[i >> (plan->width - 1)];
    }
    return COPPICE_OK;
}

/* So that each row has a pivot when its turn comes. */
static coppice_status arrange_rows(analysis *a)
{
    planner *p = a->p;
    TRY(match_rows(a));
    if (!p->plan->asked.is_unsymmetric) {
        return agree(p->context, find_pairs(&p->pairs, &p->memory));
    }
    p->plan->is_odd = a->found.is_odd;
    return a->found.row_of != NULL
               ? agree(p->context, move_rows(&p->pattern, a->found.row_of, &p->memory))
               : COPPICE_OK;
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

static coppice_status order_columns(planner *p, ordering_request asked, elimination *columns)
{
    front_plan *plan = p->plan;
    coppice_context *context = p->context;
    arena temporary = {0};
    node_graph nodes = {0};
    ordered_graph found = {0};
    /* Pairs may part the rows of a node. */
    coppice_status status =
        agree(context, is_own_ordering(asked) && p->pairs.count == 0
                           ? graph_of_nodes(p->pattern.symmetric, &temporary, &nodes)
                           : graph_of_pattern(p->pattern.symmetric, &temporary, &nodes.graph));
    if (status == COPPICE_OK) {
        status = order_with_pairs(nodes.graph, asked, &p->pairs, &found);
    }
    if (status == COPPICE_OK && nodes.first_rows != NULL) {
        status =
            agree(context, expand_to_rows(&nodes, &found.memory, &found.order, &found.columns));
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

static coppice_status find_structure(planner *p, const elimination *columns,
                                     const int32_t *position)
{
    static const host_loop noting = HOST_LOOP("note descendants", note_descendants);
    front_plan *plan = p->plan;
    TRY(permute_pattern(&p->pattern, columns, plan->permutation, position, &p->memory, &p->lower));
    p->lower_entries = p->lower.columns.starts[plan->n];
    plan->first_descendant = NEW_UNSET(&plan->home.memory, int32_t, p->tree.n);
    TRY(store_status(&plan->home));
    TRY(run_loop(p->context, &noting, p, p->tree.count,
                 loop_grain(p->context, p->tree.count, p->tree.n)));
    return find_rows(&p->tree, p->lower.columns, &p->memory);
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

static void rehearse_if_large(const planner *p)
{
    if (p->plan->flops >= LARGE_FACTOR && has_tiled_updates(&p->tree)) {
        arithmetic real_kind = p->plan->asked.expects_float ? FLOAT_ARITHMETIC : REAL_ARITHMETIC;
        submit_rehearsal(&p->plan->home, p->plan->width == 1 ? real_kind : CONJUGATING_ARITHMETIC);
    }
}

static coppice_status find_tree(void *object)
{
    analysis *a = object;
    planner *p = a->p;
    front_plan *plan = p->plan;
    elimination columns;
    TRY(matches_rows(a) ? arrange_rows(a) : COPPICE_OK);
    TRY(order_columns(p, a->ordering, &columns));
    plan->entries = columns.entries;
    plan->flops = columns.flops;
    p->is_hopeless = (double)plan->entries * plan->asked.element_bytes > a->most_bytes;

    plan->permutation = NEW_UNSET(&plan->home.memory, int32_t, plan->n);
    int32_t *position = NEW_UNSET(&p->memory, int32_t, plan->n);
    TRY(CLAIM_PAGES(p->context, &plan->home.memory, &p->memory));
    TRY(build_tree(p, &columns, position));
    if (p->is_hopeless) {
        return COPPICE_OK;
    }
    rehearse_if_large(p);
    return find_structure(p, &columns, position);
}

static coppice_status plan_fronts(planner *p)
{
    p->reads_in_place = !has_places(&p->pattern) && coppice_owner_count(p->context) == 1 &&
                        p->plan->pattern->entry_parts.count == 1;
    p->open_group = NEW(&p->memory, int, coppice_owner_count(p->context));
    if (!is_lead(p->context)) {
        rehearse_if_large(p);
    }
    TRY(share_fronts(p, map_fronts(p)));
    TRY(find_branches(p));
    return index_fronts(p);
}

/* A lead takes so much for each row and each entry of the matrix. Other ranks take a few lists of
 * the rows, and the entries of their own fronts. */
static coppice_status require_room(const planner *p, const char *purpose, double for_row,
                                   double for_entry)
{
    const front_plan *plan = p->plan;
    const fixed_pattern *fixed = plan->pattern;
    double whole = for_row * plan->n + for_entry * (double)pattern_entries(fixed);
    double part = (double)fixed->local_rows / (double)fixed->shape.rows;
    return require_memory(p->context, purpose,
                          is_lead(p->context) ? whole : part * whole + 30.0 * plan->n);
}

static coppice_status analyse(planner *p, coppice_block *const *values)
{
    front_plan *plan = p->plan;
    analysis a = {p, values != NULL, .ordering = plan->asked.ordering};
    TRY(require_room(p, "the analysis", 400,
                     planes_of(plan) * (a.has_values ? 50.0 : 30.0) / plan->width));
    a.most_bytes = HOPELESS * (double)memory_of_all_hosts(p->context);
    TRY(gather(&a, values));
    TRY(gather_given_order(&a));
    coppice_status status = among_leads(p->context, find_tree, &a);
    /* A singular pattern may be so too. */
    plan->is_triangular = highest_of_all(p->context, a.has_values && a.found.is_triangular) != 0;
    TRY(status);
    if (a.has_values) {
        share_scales(p, a.scales);
    }
    TRY(share_outline(p));
    return p->is_hopeless ? COPPICE_OK : plan_routes(p, plan_fronts(p));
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
    unpin_after_filling(p.context, p.pinned);
    rest_workers(p.context); /* waits for the tasks that copy the index maps */
    arena_release(&p.memory);
    return status;
}

coppice_status match_again(front_plan *plan, coppice_block *const *values)
{
    planner p = {.plan = plan, .context = plan->home.context};
    analysis a = {&p, .has_values = true};
    TRY(require_room(&p, "the matching", planes_of(plan) * 100.0, planes_of(plan) * 20.0));
    coppice_status status = gather(&a, values);
    status = status == COPPICE_OK ? among_leads(p.context, match_rows, &a) : status;
    if (status == COPPICE_OK) {
        share_scales(&p, a.scales);
    }
    arena_release(&p.memory);
    return status;
}

void release_plan(front_plan *plan)
{
    free(plan->groups);
    store_release(&plan->home);
}
