/* Each acting rank takes a range of the order, and follows only the parts that reach into it. The
 * few parts that straddle ranges are separated by each of their ranks, alike, so no rank waits for
 * another. */
#include "algorithms/dissection/dissection.h"

#include "algorithms/dissection/backlog.h"
#include "algorithms/dissection/quotient.h"
#include "runtime/ranks/collective.h"
#include "runtime/tasks/loop.h"

typedef struct tie_finder {
    const int64_t *starts;
    const int64_t *starts_with_hubs;
    int32_t *rows;
} tie_finder;

/* A row has a tie if it is longer with the hubs than without. */
static coppice_status drop_untied_rows(void *object, portion part)
{
    const tie_finder *f = object;
    for (int32_t *row = f->rows + part.first; row < f->rows + part.end; row++) {
        if (f->starts[*row + 1] - f->starts[*row] ==
            f->starts_with_hubs[*row + 1] - f->starts_with_hubs[*row]) {
            *row = NO_TIES;
        }
    }
    return COPPICE_OK;
}

coppice_status order_by_dissection(coppice_context *context, row_graph graph, const hub_ties *ties,
                                   double factorisations, int32_t *order)
{
    arena memory = {0};
    quotient reduced;
    coppice_status status = find_quotient(context, graph, &memory, &reduced);
    team_member rank = {acting_rank(context), acting_ranks(context)};
    index_range wanted = share_of((index_range){0, reduced.whole.count}, rank);
    dissection job = {reduced.whole,  order, wanted,
                      factorisations, ties,  .tied_rows = reduced.first_rows};
    if (status == COPPICE_OK && ties != NULL) {
        static const host_loop dropping = HOST_LOOP("find tied rows", drop_untied_rows);
        tie_finder finder = {graph.starts, ties->with_hubs.starts, reduced.first_rows};
        status = run_loop(context, &dropping, &finder, job.whole.count,
                          loop_grain(context, job.whole.count, 4L * job.whole.count));
    }
    if (status == COPPICE_OK) {
        status = dissect_whole(context, &job);
    }
    /* A rank that has failed takes part too, or the others would wait for it. */
    parcels all;
    status = exchange_with_all(context, status, &order[job.wanted.first],
                               job.wanted.end - job.wanted.first, sizeof *order, &memory, &all);
    if (status == COPPICE_OK) {
        expand_order(&reduced, all.elements, order);
    }
    arena_release(&memory);
    return status;
}

coppice_status order_rows_by_degree(coppice_context *context, row_graph graph, step_budget *steps,
                                    int32_t *order)
{
    arena memory = {0};
    quotient reduced;
    coppice_status status = find_quotient(context, graph, &memory, &reduced);
    if (status == COPPICE_OK) {
        status = order_by_minimum_degree(&reduced.whole, steps, order);
    }
    if (status == COPPICE_OK) {
        expand_order(&reduced, order, order);
    }
    arena_release(&memory);
    return status;
}
