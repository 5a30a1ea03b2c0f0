/* Answering a query, wave after wave. */
#include "algorithms/paths/floyd.h"
#include "algorithms/paths/rounds.h"
#include "algorithms/paths/rows.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

/* Of the time. Reporting its rows takes the rest. */
static const double FLOYD_WARSHALL_PART = 0.9;

/* Collective. After giving up rounds once, the query's other searches do not try them. */
static coppice_status search(path_query *query, path_plan *plan, const row_batch *batch,
                             search_blocks blocks, search_arguments given)
{
    coppice_context *context = query->work.context;
    coppice_paths *paths = query->paths;
    if (plan->method.in_rounds) {
        bool is_done = false;
        TRY(search_in_rounds(query, blocks, given, plan->method.may_give_up, &is_done));
        if (is_done) {
            return COPPICE_OK;
        }
        TRY(join_parts(paths));
        plan->method.in_rounds = false;
        plan->work_after_rounds =
            block_create(&query->work, batch->owner,
                         search_work_bytes(&paths->whole, given.table, !batch->on_cores));
        TRY(agree(context, store_status(&query->work)));
    }
    blocks.work = blocks.work != NULL ? blocks.work : plan->work_after_rounds;
    submit_path_search(context, &paths->whole, blocks, given, batch->on_cores);
    return COPPICE_OK;
}

static coppice_status search_batch(path_query *query, path_plan *plan, const row_batch *batch)
{
    const workbench *bench = batch->bench;
    search_arguments given = {table_of(query, batch),
                              {batch->first, query->sources.is_listed},
                              .per_unit = 1 / query->paths->typical};
    coppice_block *potentials = potentials_operand(query->paths);
    search_blocks distances = {bench->cells, bench->search_work, query->listed, potentials, NULL};
    search_blocks tree = {bench->tree, bench->search_work, query->listed, potentials, bench->cells};
    TRY(search(query, plan, batch, distances, given));
    given.table.rule = tree_rule(given.table.rule);
    return query->given.predecessors ? search(query, plan, batch, tree, given) : COPPICE_OK;
}

/* Those batches from `*next` on that take `span` waves, and are due that soon. */
static coppice_status submit_batches(path_query *query, path_plan *plan, int64_t wave, int span,
                                     const row_batch **next)
{
    const row_batch *end = plan->batches + plan->batch_count;
    for (const row_batch *batch = *next; batch < end && batch->wave < wave + span;
         *next = ++batch) {
        if (batch->waves_under_way == span) {
            TRY(batch->strip == NULL ? search_batch(query, plan, batch) : COPPICE_OK);
            submit_rows(query, batch);
        }
    }
    return COPPICE_OK;
}

/* Ranks agree after a wave if a caller's function may have ended the query, or if rows pile up
 * where one runs ahead. Otherwise they do not, as below MPI_THREAD_MULTIPLE it waits for all tasks.
 */
static coppice_status run_waves(path_query *query, path_plan *plan, double done_before)
{
    const row_batch *end = plan->batches + plan->batch_count;
    const row_batch *next = plan->batches;
    const row_batch *next_for_helpers = plan->batches;
    const row_batch *taken = plan->batches;
    for (int64_t wave = 0; wave < plan->waves; wave++) {
        TRY(submit_batches(query, plan, wave, WAVES_UNDER_WAY, &next));
        TRY(submit_batches(query, plan, wave, WAVES_FOR_A_HELPER, &next_for_helpers));
        coppice_status status = COPPICE_OK;
        bool must_agree = query->given.progress != NULL;
        for (; taken < end && taken->wave == wave; taken++) {
            status = status == COPPICE_OK ? take_rows(query, taken) : status;
            must_agree |= are_rows_staged(query, taken);
        }
        double left = (1 - done_before) * (double)(plan->waves - wave - 1) / (double)plan->waves;
        TRY(must_agree ? report_progress(query, status, 1 - left) : COPPICE_OK);
    }
    return COPPICE_OK;
}

static coppice_status answer(path_query *query, coppice_paths_summary *summary)
{
    coppice_context *context = query->work.context;
    path_plan plan = {.method.kind = COPPICE_PATHS_SINGLE};
    TRY(settle(context)); /* after an earlier failure its tasks would be skipped unnoticed */
    if (query->given.source_count > 0) {
        TRY(plan_query(query, &plan));
    }
    bool is_floyd = plan.method.kind == COPPICE_PATHS_FLOYD_WARSHALL;
    TRY(is_floyd ? floyd_warshall(query, &plan, FLOYD_WARSHALL_PART) : COPPICE_OK);
    TRY(run_waves(query, &plan, is_floyd ? FLOYD_WARSHALL_PART : 0));

    double sum = 0;
    for (int64_t row = 0; row < query->given.source_count && coppice_context_rank(context) == 0;
         row++) {
        sum += query->row_sums[row];
    }
    coppice_paths_summary found = {sizeof found, query->pairs, sum,
                                   query->pairs > 0 ? query->greatest : 0, plan.method.kind};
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
