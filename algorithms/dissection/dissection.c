/* Each acting rank takes a range of the order, and follows only the parts that reach into it. The
 * few parts that straddle ranges are separated by each of their ranks, alike, so no rank waits for
 * another. */
#include "algorithms/dissection/dissection.h"

#include "algorithms/dissection/backlog.h"
#include "algorithms/dissection/quotient.h"
#include "runtime/ranks/collective.h"
#include "runtime/tasks/loop.h"

typedef struct tie_finder {
    const hub_ties *ties;
    const int32_t *first_rows;
    int64_t *starts;
    int32_t *items;
} tie_finder;

/* Counts on the first pass, while the items are NULL, and places on the second. */
static coppice_status find_ties(void *object, portion part)
{
    const tie_finder f = *(const tie_finder *)object;
    const row_graph rows = f.ties->with_hubs;
    for (int64_t v = part.first; v < part.end; v++) {
        int64_t next = f.items != NULL ? f.starts[v + 1] : 0;
        for (int64_t e = rows.starts[f.first_rows[v]]; e < rows.starts[f.first_rows[v] + 1]; e++) {
            bool is_hub = f.ties->numbers[rows.items[e]] != 0;
            if (is_hub && f.items != NULL) {
                f.items[next] = rows.items[e];
            }
            next += is_hub;
        }
        f.starts[v + 1] = next;
    }
    return COPPICE_OK;
}

static coppice_status list_tied_hubs(coppice_context *context, const quotient *reduced,
                                     arena *memory, dissection *job)
{
    static const host_loop finding = HOST_LOOP("find ties", find_ties);
    int32_t count = job->whole.count;
    int64_t grain = loop_grain(context, count, job->whole.arcs);
    tie_finder f = {job->ties, reduced->first_rows, NEW_UNSET(memory, int64_t, count + 1L), NULL};
    TRY(memory->failed ? COPPICE_OUT_OF_MEMORY : run_loop(context, &finding, &f, count, grain));
    f.starts[0] = 0;
    f.items = NEW_UNSET(memory, int32_t, counts_to_cursors(f.starts, count));
    job->tied_hubs = (row_graph){count, f.starts, f.items, NULL};
    return memory->failed ? COPPICE_OUT_OF_MEMORY : run_loop(context, &finding, &f, count, grain);
}

coppice_status order_by_dissection(coppice_context *context, row_graph graph, const hub_ties *ties,
                                   double factorisations, int32_t *order)
{
    arena memory = {0};
    quotient reduced;
    coppice_status status = find_quotient(context, graph, &memory, &reduced);
    team_member rank = {acting_rank(context), acting_ranks(context)};
    index_range wanted = share_of((index_range){0, reduced.whole.count}, rank);
    dissection job = {reduced.whole, order, wanted, factorisations, .ties = ties};
    if (status == COPPICE_OK && ties != NULL) {
        status = list_tied_hubs(context, &reduced, &memory, &job);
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
