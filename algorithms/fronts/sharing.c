#include "algorithms/fronts/sharing.h"

#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/leads.h"

#include <string.h>

static bool has_followers(const coppice_context *context)
{
    int rank = 0;
    while (rank < coppice_context_ranks(context) && lead_of(context, rank) == rank) {
        rank++;
    }
    return rank < coppice_context_ranks(context);
}

/* All leads have the same. */
static void tell_all(const planner *p, void *data, int64_t bytes)
{
    broadcast(p->context, lead_of(p->context, 0), data, bytes);
}

void share_scales(const planner *p, double *scales)
{
    front_plan *plan = p->plan;
    if (has_followers(p->context)) {
        tell_all(p, scales, planes_of(plan) * vector_rows(plan) * (int64_t)sizeof *scales);
        tell_all(p, &plan->of_scales, sizeof plan->of_scales);
    }
    plan->scales = scales;
}

typedef struct outline {
    coppice_ordering ordering;
    bool is_odd;
    bool has_asked_order;
    bool has_moved_rows;
    bool is_hopeless;
    int32_t ties;
    int32_t nodes;
    int32_t top_nodes;
    int64_t top_rows;
    int64_t lower_entries;
    int64_t entries;
    int64_t supernodes;
    double flops;
} outline;

static outline draw_outline(const planner *p)
{
    const front_plan *plan = p->plan;
    outline drawn;
    memset(&drawn, 0, sizeof drawn); /* its padding is sent too */
    drawn.ordering = plan->ordering;
    drawn.is_odd = plan->is_odd;
    drawn.has_asked_order = plan->asked_order != NULL;
    drawn.has_moved_rows = plan->row_permutation != plan->permutation;
    drawn.is_hopeless = p->is_hopeless;
    drawn.ties = p->pairs.ties;
    drawn.nodes = p->tree.count;
    drawn.lower_entries = p->lower_entries;
    drawn.entries = plan->entries;
    drawn.supernodes = plan->supernodes;
    drawn.flops = plan->flops;
    for (int32_t v = p->tree.count - 1; v >= 0 && !p->is_hopeless;
         v = previous_top_node(&p->tree, v)) {
        drawn.top_nodes++;
        drawn.top_rows += p->tree.nodes[v].updates;
    }
    return drawn;
}

static void adopt_outline(planner *p, const outline *told)
{
    front_plan *plan = p->plan;
    arena *lasting = &plan->home.memory;
    plan->ordering = told->ordering;
    plan->is_odd = told->is_odd;
    plan->entries = told->entries;
    plan->supernodes = told->supernodes;
    plan->flops = told->flops;
    plan->permutation = NEW_UNSET(lasting, int32_t, plan->n);
    plan->row_permutation =
        told->has_moved_rows ? NEW_UNSET(lasting, int32_t, plan->n) : plan->permutation;
    plan->asked_order = told->has_asked_order ? NEW_UNSET(lasting, int32_t, plan->n) : NULL;
    plan->first_descendant = told->is_hopeless ? NULL : NEW_UNSET(lasting, int32_t, plan->n);
    p->is_hopeless = told->is_hopeless;
    p->pairs.ties = told->ties;
    p->lower_entries = told->lower_entries;
    p->tree = (assembly_tree){p->context, plan->n, told->nodes, told->nodes - 1,
                              .nodes = NEW_SPARSE(&p->memory, tree_node, told->nodes)};
}

/* Into the lists on a lead, and out of them elsewhere. A node tells the number of the next. */
static void copy_top_nodes(const planner *p, tree_node *listed, int32_t *rows)
{
    for (int32_t v = p->tree.root; v >= 0; v = previous_top_node(&p->tree, v), listed++) {
        tree_node *node = &p->tree.nodes[v];
        if (is_lead(p->context)) {
            *listed = *node;
            memcpy(rows, node->rows, (size_t)node->updates * sizeof *rows);
        } else {
            *node = *listed;
            node->rows = rows;
        }
        rows += node->updates;
    }
}

coppice_status share_outline(planner *p)
{
    front_plan *plan = p->plan;
    if (!has_followers(p->context)) {
        return COPPICE_OK;
    }
    bool leads = is_lead(p->context);
    outline told = leads ? draw_outline(p) : (outline){0};
    tell_all(p, &told, sizeof told);
    if (!leads) {
        adopt_outline(p, &told);
    }
    tree_node *listed = NEW(&p->memory, tree_node, told.top_nodes);
    int32_t *rows = NEW_UNSET(&p->memory, int32_t, told.top_rows);
    TRY(agree(p->context, p->memory.failed ? COPPICE_OUT_OF_MEMORY : store_status(&plan->home)));
    int32_t *orders[] = {plan->permutation, told.has_moved_rows ? plan->row_permutation : NULL,
                         plan->asked_order, plan->first_descendant};
    for (size_t l = 0; l < sizeof orders / sizeof *orders; l++) {
        tell_all(p, orders[l], orders[l] != NULL ? plan->n * (int64_t)sizeof(int32_t) : 0);
    }
    if (leads && !p->is_hopeless) {
        copy_top_nodes(p, listed, rows);
    }
    tell_all(p, listed, told.top_nodes * (int64_t)sizeof *listed);
    tell_all(p, rows, told.top_rows * (int64_t)sizeof *rows);
    if (!leads && !p->is_hopeless) {
        copy_top_nodes(p, listed, rows);
    }
    return COPPICE_OK;
}

/* One rank's part of the handover, as it and its lead see it. */
typedef struct handover {
    planner *p;
    int rank;
    int32_t *next_row;  /* on that rank, the room for its subtrees' rows */
    int64_t *resolving; /* on the lead, room for what any front's places stand for */
} handover;

/* The rows of a subtree's nodes lie in one array, in their order. */
static int64_t rows_before(const tree_node *node, const tree_node *first)
{
    return (int64_t)(((uintptr_t)node->rows - (uintptr_t)first->rows) / sizeof *node->rows);
}

static void hand_over_subtree(handover *h, const front *of)
{
    tree_node *root = &h->p->tree.nodes[of->node];
    tree_node *first = &h->p->tree.nodes[root->first_descendant];
    pass_from_lead(h->p->context, h->rank, first, (root + 1 - first) * (int64_t)sizeof *first);
    int64_t count = rows_before(root, first) + root->updates;
    int32_t *rows = is_lead(h->p->context) ? first->rows : h->next_row;
    pass_from_lead(h->p->context, h->rank, rows, count * (int64_t)sizeof *rows);
    for (tree_node *node = root + 1; node-- > first;) {
        node->rows = rows + rows_before(node, first);
    }
    h->next_row += is_lead(h->p->context) ? 0 : count;
}

typedef struct resolver {
    const planner *p;
    const int64_t *places;
    int64_t *sources;
} resolver;

static coppice_status resolve_places(void *object, portion part)
{
    const resolver *r = object;
    const front_plan *plan = r->p->plan;
    for (int64_t e = part.first; e < part.end; e++) {
        for (int plane = 0; plane < planes_of(plan); plane++) {
            find_sources(&r->p->pattern, r->places[e], plane,
                         r->sources + (e * planes_of(plan) + plane) * plan->width);
        }
    }
    return COPPICE_OK;
}

/* A place means nothing without the pattern, so the lead looks up its sources. */
static coppice_status hand_over_places(const handover *h, int64_t first, int64_t count)
{
    static const host_loop resolving = HOST_LOOP("resolve places", resolve_places);
    const planner *p = h->p;
    int64_t each = (int64_t)planes_of(p->plan) * p->plan->width;
    int64_t *places = p->lower.sources + first;
    bool leads = is_lead(p->context);
    resolver r = {p, places, leads ? h->resolving : p->resolved + first * each};
    coppice_status status = leads ? run_loop(p->context, &resolving, &r, count,
                                             loop_grain(p->context, count, 8 * count))
                                  : COPPICE_OK;
    pass_from_lead(p->context, h->rank, r.sources, count * each * (int64_t)sizeof *places);
    for (int64_t e = 0; e < count && !leads; e++) {
        places[e] = first + e;
    }
    return status;
}

static coppice_status hand_over_columns(const handover *h, const front *of)
{
    const planner *p = h->p;
    int64_t *starts = p->lower.columns.starts + of->first_column;
    pass_from_lead(p->context, h->rank, starts, (of->pivots + 1L) * (int64_t)sizeof *starts);
    int64_t count = starts[of->pivots] - starts[0];
    pass_from_lead(p->context, h->rank, p->lower.columns.items + starts[0],
                   count * (int64_t)sizeof(int32_t));
    if (has_places(&p->pattern)) {
        return hand_over_places(h, starts[0], count);
    }
    pass_from_lead(p->context, h->rank, p->lower.sources + starts[0],
                   count * (int64_t)sizeof(int64_t));
    return COPPICE_OK;
}

/* By the lead's count: the rows of that rank's subtrees, and the entries of its largest front. */
typedef struct handover_sizes {
    int64_t rows;
    int64_t entries;
} handover_sizes;

static handover_sizes measure_handover(const planner *p, int rank)
{
    handover_sizes sizes = {0};
    for (const front *of = p->plan->fronts; of < p->plan->fronts + p->plan->front_count; of++) {
        if (has_tiles_on(p, of, rank)) {
            const tree_node *root = &p->tree.nodes[of->node];
            const int64_t *starts = p->lower.columns.starts + of->first_column;
            sizes.rows +=
                of->packed != NULL
                    ? rows_before(root, &p->tree.nodes[root->first_descendant]) + root->updates
                    : 0;
            sizes.entries = larger(sizes.entries, starts[of->pivots] - starts[0]);
        }
    }
    return sizes;
}

static bool takes_part(const coppice_context *context, int rank)
{
    int lead = lead_of(context, rank);
    return lead != rank &&
           (coppice_context_rank(context) == rank || coppice_context_rank(context) == lead);
}

static coppice_status make_room(handover *h)
{
    planner *p = h->p;
    handover_sizes sizes = {0};
    int64_t most = 0;
    for (int rank = 0; rank < coppice_context_ranks(p->context); rank++) {
        if (takes_part(p->context, rank)) {
            sizes = is_lead(p->context) ? measure_handover(p, rank) : sizes;
            most = larger(most, sizes.entries);
            pass_from_lead(p->context, rank, &sizes, sizeof sizes);
        }
    }
    int64_t each = has_places(&p->pattern) ? planes_of(p->plan) * p->plan->width : 0;
    if (is_lead(p->context)) {
        h->resolving = NEW_UNSET(&p->memory, int64_t, most * each);
    } else {
        int64_t entries = sizes.entries > 0 ? p->lower_entries : 0;
        h->next_row = NEW_UNSET(&p->memory, int32_t, sizes.rows);
        p->lower =
            (permuted_matrix){{p->plan->n, NEW_SPARSE(&p->memory, int64_t, p->plan->n + 1L),
                               NEW_SPARSE(&p->memory, int32_t, entries), .context = p->context},
                              NEW_SPARSE(&p->memory, int64_t, entries)};
        p->resolved = NEW_SPARSE(&p->memory, int64_t, entries * each);
    }
    return p->memory.failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
}

coppice_status share_fronts(planner *p, coppice_status status)
{
    if (!has_followers(p->context)) {
        return status;
    }
    handover h = {.p = p};
    TRY(agree(p->context, status));
    TRY(agree(p->context, make_room(&h)));
    const front *end = p->plan->fronts + p->plan->front_count;
    for (h.rank = 0; h.rank < coppice_context_ranks(p->context); h.rank++) {
        for (const front *of = p->plan->fronts; of < end && takes_part(p->context, h.rank); of++) {
            if (!has_tiles_on(p, of, h.rank)) {
                continue;
            }
            if (of->packed != NULL) {
                hand_over_subtree(&h, of);
            }
            /* The other rank waits for the rest, even after a failure. */
            coppice_status handed = hand_over_columns(&h, of);
            status = status == COPPICE_OK ? handed : status;
        }
    }
    return agree(p->context, status);
}
