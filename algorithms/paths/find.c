/* Answering a query, wave after wave. */
#include "algorithms/paths/floyd.h"
#include "algorithms/paths/rows.h"
#include "codelets/paths/search.h"
#include "runtime/call.h"
#include "runtime/collective.h"
#include "runtime/status.h"

/* Of the time. Reporting its rows takes the rest. */
static const double FLOYD_WARSHALL_PART = 0.9;

static void submit_searches(const path_query *query, const row_batch *batch)
{
    const coppice_paths *paths = query->paths;
    const workbench *bench = batch->bench;
    search_arguments given = {table_of(query, batch),
                              {batch->first, query->sources.is_listed},
                              .per_unit = 1 / paths->typical};
    submit_path_search(query->work.context, &paths->whole,
                       (search_blocks){bench->cells, bench->search_work, query->listed, NULL},
                       given, batch->on_cores);
    if (query->given.predecessors) {
        given.table.rule = tree_rule(given.table.rule);
        submit_path_search(
            query->work.context, &paths->whole,
            (search_blocks){bench->tree, bench->search_work, query->listed, bench->cells}, given,
            batch->on_cores);
    }
}

/* Ranks agree after each wave, so none runs ahead of a slow receiver. */
static coppice_status run_waves(path_query *query, const path_plan *plan, double done_before)
{
    const row_batch *end = plan->batches + plan->batch_count;
    const row_batch *submitted = plan->batches;
    const row_batch *taken = plan->batches;
    for (int64_t wave = 0; wave < plan->waves; wave++) {
        for (; submitted < end && submitted->wave < wave + WAVES_UNDER_WAY; submitted++) {
            if (submitted->strip == NULL) {
                submit_searches(query, submitted);
            }
            submit_rows(query, submitted);
        }
        coppice_status status = COPPICE_OK;
        for (; taken < end && taken->wave == wave && status == COPPICE_OK; taken++) {
            status = take_rows(query, taken);
        }
        double left = (1 - done_before) * (double)(plan->waves - wave - 1) / (double)plan->waves;
        TRY(report_progress(query, status, 1 - left));
    }
    return COPPICE_OK;
}

static coppice_status answer(path_query *query, coppice_paths_summary *summary)
{
    coppice_context *context = query->work.context;
    path_plan plan = {.method = COPPICE_PATHS_SINGLE};
    if (query->given.source_count > 0) {
        TRY(plan_query(query, &plan));
    }
    bool is_floyd = plan.method == COPPICE_PATHS_FLOYD_WARSHALL;
    TRY(is_floyd ? floyd_warshall(query, &plan, FLOYD_WARSHALL_PART) : COPPICE_OK);
    TRY(run_waves(query, &plan, is_floyd ? FLOYD_WARSHALL_PART : 0));

    double sum = 0;
    for (int64_t row = 0; row < query->given.source_count && coppice_context_rank(context) == 0;
         row++) {
        sum += query->row_sums[row];
    }
    coppice_paths_summary found = {sizeof found, query->pairs, sum,
                                   query->pairs > 0 ? query->greatest : 0, plan.method};
    broadcast(context, 0, &found, sizeof found);
    return agree(context, summary != NULL
                              ? write_sized(summary, &found, sizeof found, "coppice_paths_summary")
                              : COPPICE_OK);
}

coppice_status coppice_paths_find(coppice_paths *paths, const coppice_paths_query *query,
                                  const coppice_path_rows *matrix, coppice_paths_summary *summary)
{
    if (paths == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the paths are NULL");
    }
    coppice_context *context = paths->home.context;
    path_query accepted = {{.context = context, .is_chatty = true}, .paths = paths};
    coppice_status status = accept_query(&accepted, query, matrix);
    status = status == COPPICE_OK ? answer(&accepted, summary) : status;
    store_recycle(&accepted.work);
    return finish_call(context, status);
}
