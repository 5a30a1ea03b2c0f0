/* Which of our own orderings are tried. Each decision follows from counts of the graph and of its
 * factor, never from a clock or the hardware, so every layout gets the same order. */
#include "algorithms/symbolic/ordering.h"

#include "algorithms/dissection/dissection.h"
#include "algorithms/symbolic/hubs.h"
#include "runtime/ranks/collective.h"

#include <math.h>

/* Up to these numbers of rows minimum degree is so quick that it is tried whatever the factor
 * costs: on any graph, on any but a mesh, and on one where it often wins. */
enum { LARGEST_ALWAYS_TRIED = 4000, LARGEST_MOSTLY_TRIED = 20000, LARGEST_OFTEN_TRIED = 200000 };

/* An item is a row or an arc. In steps of minimum degree for each item: what it takes to start,
 * what it needs on a band, what a dissection takes one core, and what a network with hubs may need.
 */
static const double STEPS_TO_START = 4;
static const double STEPS_OF_BAND = 6;
static const double STEPS_OF_DISSECTION = 150;
static const double STEPS_OF_NETWORK = 400;

/* About a millisecond. */
static const double FEW_STEPS = 4e5;

/* Another ordering is worth trying from this stake for each item, which is where factoring comes to
 * take as long as ordering. */
static const double LEAST_STAKE = 40;

/* What a few cores, and a large GPU, factor in the time of one such step. */
static const double CORES_FLOPS_PER_STEP = 250;
static const double GPU_FLOPS_PER_STEP = 5e4;

/* With fewer flops than these for each item, dissection would not be repaid: by any number of
 * factorisations, and by the expected ones together. */
static const double CHEAP_FLOPS = 20;
static const double CHEAP_FLOPS_IN_ALL = 100;

/* Over the product of the items and the root of the rows. Long or branching graphs stay under it.
 */
static const double LEAST_FLOPS_OF_SURFACE = 0.8;

/* Over the product of rows and items. Solid meshes stay under 0.7, and flat ones far below. */
static const double MOST_FLOPS_OF_MESH = 2;
static const double LEAST_FLOPS_OF_SOLID = 0.1;

typedef struct chooser {
    lists graph;
    double rows; /* that its vertices stand for */
    double factorisations;
    hub_set hubs;
    bool is_thin;
    double rest_flops; /* of the dissection without the hubs, once that is known */
    int32_t local_hubs;
    bool has_degree_order;
    double spent_budget; /* of the last trial of minimum degree */
    ordered_graph *best;
    ordering_work *work;
} chooser;

static double items_of(lists graph)
{
    return (double)graph.count + (double)graph.starts[graph.count];
}

/* About those of the graph of its rows. */
static double row_items_of(const chooser *c, lists graph)
{
    return items_of(graph) * pow(c->rows / graph.count, 2);
}

static row_graph rows_of(lists graph)
{
    return (row_graph){graph.count, graph.starts, graph.items, graph.weights};
}

/* Thin rows lie on chains or twigs, or hang on hubs alone. Minimum degree takes them almost for
 * free, while separators are drawn to them. A sample tells, and spares a serial pass. */
static bool has_many_thin_rows(lists graph, const hub_set *hubs)
{
    enum { SAMPLES = 4096, LONGEST_THIN_ROW = 2, ROWS_OVER_THIN = 8 };
    int thin = 0;
    for (uint32_t k = 0; k < SAMPLES; k++) {
        /* Multiples of the golden ratio spread evenly, and fall in step with no grid. */
        int32_t v = (int32_t)((uint64_t)(k * 0x9e3779b1U) * (uint32_t)graph.count >> 32U);
        thin += list_length(hubs->rest, v) <= LONGEST_THIN_ROW && list_length(graph, v) > 0 &&
                (hubs->count == 0 || !is_hub(hubs, v));
    }
    return ROWS_OVER_THIN * thin > SAMPLES;
}

static coppice_status start_candidate(lists graph, coppice_ordering method, ordered_graph *next)
{
    *next = (ordered_graph){.method = method};
    next->order = NEW_UNSET(&next->memory, int32_t, graph.count);
    return agree(graph.context, next->memory.failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK);
}

/* Count its flops, and free it or the best so far. */
static coppice_status judge_candidate(const chooser *c, coppice_status status, ordered_graph *next)
{
    if (status == COPPICE_OK) {
        status = agree(c->graph.context,
                       eliminate(c->graph, next->order, &next->memory, &next->columns));
    }
    /* A tie keeps the earlier one. The flops are the same on every rank, and so is the choice. */
    if (status == COPPICE_OK &&
        (c->best->order == NULL || next->columns.flops < c->best->columns.flops)) {
        arena_release(&c->best->memory);
        *c->best = *next;
    } else {
        arena_release(&next->memory);
    }
    return status;
}

/* `order` has the hubs as rows without edges, and gets them in their places. */
static coppice_status add_hubs(chooser *c, int32_t *order)
{
    arena memory = {0};
    elimination rest;
    coppice_status status = eliminate(c->hubs.rest, order, &memory, &rest);
    c->rest_flops = rest.flops;
    status = status == COPPICE_OK ? place_hubs(c->graph, &c->hubs, &rest, order, &c->local_hubs)
                                  : status;
    arena_release(&memory);
    return agree(c->graph.context, status);
}

static coppice_status try_dissection(chooser *c, bool sets_hubs_aside)
{
    c->work->dissections++;
    ordered_graph next;
    coppice_status status = start_candidate(c->graph, COPPICE_ORDERING_DISSECTION, &next);
    if (status == COPPICE_OK) {
        hub_ties ties = {rows_of(c->graph), c->hubs.count, c->hubs.numbers};
        status = order_by_dissection(c->graph.context,
                                     rows_of(sets_hubs_aside ? c->hubs.rest : c->graph),
                                     sets_hubs_aside ? &ties : NULL, c->factorisations, next.order);
    }
    if (status == COPPICE_OK && sets_hubs_aside) {
        status = add_hubs(c, next.order);
    }
    return judge_candidate(c, status, &next);
}

/* Every rank finds the same order, which takes no longer than waiting for one rank's. */
static coppice_status try_minimum_degree(chooser *c, double allowed_steps)
{
    /* A trial starts from nothing, so it is repeated only with twice the budget. A level counts its
     * arcs in 32 bits. */
    if (c->has_degree_order || allowed_steps < 2 * c->spent_budget ||
        allowed_steps < STEPS_TO_START * items_of(c->graph) ||
        c->graph.starts[c->graph.count] >= INT32_MAX) {
        return COPPICE_OK;
    }
    c->spent_budget = allowed_steps;
    step_budget steps = {.allowed = allowed_steps};
    ordered_graph next;
    coppice_status status = start_candidate(c->graph, COPPICE_ORDERING_AMD, &next);
    if (status == COPPICE_OK) {
        status = agree(c->graph.context, order_rows_by_degree(c->graph.context, rows_of(c->graph),
                                                              &steps, next.order));
    }
    c->work->degree_steps += steps.taken;
    c->has_degree_order = !steps.is_spent;
    if (!c->has_degree_order) {
        arena_release(&next.memory);
        return status;
    }
    return judge_candidate(c, status, &next);
}

/* Dissection is hard to beat on a mesh, even with hubs, unless those make most of its flops and are
 * local: then they give the graph another shape than the one that was dissected. */
static bool is_doubtful(const chooser *c)
{
    double flops = c->best->columns.flops;
    bool knows_rest = c->rest_flops > 0;
    double most = MOST_FLOPS_OF_MESH * c->rows * row_items_of(c, c->hubs.rest);
    return c->is_thin || (knows_rest ? c->rest_flops : flops) > most ||
           (knows_rest && flops > 3 * c->rest_flops && 4L * c->local_hubs > c->hubs.count);
}

/* The steps that another ordering may take: about as long as the factorisations. Without a doubt,
 * only what the hubs add is at stake, and only what a GPU would notice. */
static double steps_at_stake(const chooser *c)
{
    double flops = c->factorisations * c->best->columns.flops;
    if (!is_doubtful(c)) {
        return c->hubs.count > 0 ? (flops - c->factorisations * c->rest_flops) / GPU_FLOPS_PER_STEP
                                 : 0;
    }
    return fmin(flops / CORES_FLOPS_PER_STEP,
                STEPS_OF_NETWORK * items_of(c->graph) + flops / GPU_FLOPS_PER_STEP);
}

static bool pays_for_another(const chooser *c)
{
    return steps_at_stake(c) > LEAST_STAKE * row_items_of(c, c->graph);
}

/* For minimum degree before a dissection, which it may spare. */
static double steps_for_early_trial(const chooser *c)
{
    double largest = c->is_thin ? LARGEST_OFTEN_TRIED
                     : c->hubs.count > 0
                         ? LARGEST_MOSTLY_TRIED
                         : fmin(LARGEST_MOSTLY_TRIED, c->factorisations * LARGEST_ALWAYS_TRIED);
    if (c->rows > largest) {
        return 0;
    }
    /* Hubs slow it down, and on a mesh with them it seldom wins. */
    double items = items_of(c->hubs.rest);
    return c->hubs.count > 0 && !c->is_thin ? fmax(STEPS_OF_BAND * items, FEW_STEPS)
                                            : STEPS_OF_DISSECTION * items;
}

/* On a solid, minimum degree takes several times the flops of dissection, and hubs must do more
 * harm than that for it to win. */
static bool is_mostly_a_solid(const chooser *c)
{
    double density = c->rest_flops / c->rows / row_items_of(c, c->hubs.rest);
    return !c->is_thin && density > LEAST_FLOPS_OF_SOLID && density <= MOST_FLOPS_OF_MESH &&
           c->best->columns.flops < 8 * c->rest_flops;
}

static double steps_for_late_trial(const chooser *c)
{
    if (is_mostly_a_solid(c)) {
        return 0;
    }
    double least = STEPS_OF_DISSECTION * items_of(c->hubs.rest);
    if (pays_for_another(c)) {
        return fmax(steps_at_stake(c), least);
    }
    if (is_doubtful(c)) {
        return c->rows <= LARGEST_OFTEN_TRIED ? least : 0;
    }
    double of_surface = LEAST_FLOPS_OF_SURFACE * sqrt(c->rows) * row_items_of(c, c->graph);
    return c->rows <= LARGEST_MOSTLY_TRIED && c->hubs.count == 0 &&
                   c->best->columns.flops < of_surface
               ? least
               : 0;
}

/* Linked hubs all go last, as one dense block. So if they are many, they are the graph's frame. */
static bool hubs_are_a_frame(const chooser *c)
{
    return (double)c->hubs.linked * c->hubs.linked > 16 * items_of(c->graph);
}

static coppice_status try_orderings(chooser *c, bool is_automatic)
{
    TRY(try_minimum_degree(c, is_automatic ? steps_for_early_trial(c) : 0));
    double cheap = fmax(CHEAP_FLOPS, CHEAP_FLOPS_IN_ALL / c->factorisations);
    if (c->has_degree_order && c->best->columns.flops <= cheap * row_items_of(c, c->graph)) {
        return COPPICE_OK;
    }
    bool has_hubs = c->hubs.count > 0;
    bool sets_hubs_aside = has_hubs && !hubs_are_a_frame(c);
    TRY(try_dissection(c, sets_hubs_aside));
    TRY(try_minimum_degree(c, is_automatic ? steps_for_late_trial(c) : 0));
    if (has_hubs && c->best->method == COPPICE_ORDERING_DISSECTION && pays_for_another(c)) {
        TRY(try_dissection(c, !sets_hubs_aside));
    }
    return COPPICE_OK;
}

coppice_status choose_ordering(lists graph, ordering_request asked, ordered_graph *best,
                               ordering_work *work)
{
    arena memory = {0};
    int64_t rows = graph.weights != NULL ? 0 : graph.count;
    for (int32_t v = 0; v < graph.count && graph.weights != NULL; v++) {
        rows += graph.weights[v];
    }
    chooser c = {graph, (double)rows, (double)larger(asked.factorisations, 1), .best = best,
                 .work = work};
    coppice_status status = agree(graph.context, find_hubs(graph, &memory, &c.hubs));
    if (status == COPPICE_OK) {
        c.is_thin = has_many_thin_rows(graph, &c.hubs);
        status = try_orderings(&c, asked.method == COPPICE_ORDERING_AUTO);
    }
    arena_release(&memory);
    return status;
}
