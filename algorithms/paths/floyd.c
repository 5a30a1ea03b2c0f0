#include "algorithms/paths/floyd.h"

#include "codelets/paths/floyd.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

/* Of each owner. Strips may be that many steps apart. */
enum { PIVOTS = 4 };

/* Waiting for a step leaves workers idle, so it is done about five times a second. */
static int32_t steps_between_reports(const path_query *query)
{
    const coppice_context *context = query->work.context;
    double flops_per_us = 0;
    for (int p = 0; p < coppice_owner_count(context); p++) {
        flops_per_us += owner_at(context, p)->speed.integers;
    }
    double step_flops = 2.0 * TILE * query->table.pitch * query->table.pitch;
    return (int32_t)fmin(ceil(2e5 * flops_per_us / step_flops), query->table.pitch);
}

static floyd_arguments step_for(const path_query *query, const path_plan *plan,
                                const row_batch *batch, int32_t stop)
{
    return (floyd_arguments){table_of(query, batch), batch->first, stop,
                             .is_only_strip = plan->batch_count == 1};
}

static void submit_step(const path_query *query, const path_plan *plan,
                        coppice_block *const *pivots, int32_t step)
{
    coppice_context *context = query->work.context;
    int32_t stop = step * TILE;
    const row_batch *stops = plan->batches;
    while (stop < stops->first || stop >= stops->first + stops->rows) {
        stops++;
    }
    coppice_block *pivot = pivots[stops->owner * PIVOTS + step % PIVOTS];
    submit_floyd_pivot(context, pivot, stops->strip, step_for(query, plan, stops, stop));
    for (const row_batch *batch = plan->batches; batch < plan->batches + plan->batch_count;
         batch++) {
        submit_floyd_update(context, batch->strip, pivot, step_for(query, plan, batch, stop));
    }
    block_drop_copies(pivot);
}

coppice_status floyd_warshall(path_query *query, path_plan *plan, double part)
{
    store *work = &query->work;
    coppice_context *context = work->context;
    row_batch *end = plan->batches + plan->batch_count;
    coppice_block **pivots =
        NEW(&work->memory, coppice_block *, PIVOTS * (int64_t)coppice_owner_count(context));
    for (int k = 0; k < PIVOTS * coppice_owner_count(context) && pivots != NULL; k++) {
        pivots[k] = block_create(work, k / PIVOTS, pivot_bytes(query->table));
    }
    for (row_batch *batch = plan->batches; batch < end; batch++) {
        batch->strip = block_create(work, batch->owner, strip_bytes(table_of(query, batch)));
    }
    TRY(agree(context, store_status(work)));

    for (const row_batch *batch = plan->batches; batch < end; batch++) {
        submit_floyd_start(context, batch->strip, &query->paths->whole,
                           step_for(query, plan, batch, 0));
    }
    int32_t steps = query->table.pitch / TILE;
    int32_t between_reports = steps_between_reports(query);
    for (int32_t step = 0; step < steps; step++) {
        submit_step(query, plan, pivots, step);
        if ((step + 1) % between_reports == 0) {
            TRY(report_progress(query, settle(context), part * (step + 1) / steps));
        }
    }
    return COPPICE_OK;
}
