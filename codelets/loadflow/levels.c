#include "codelets/loadflow/levels.h"

#include "codelets/loadflow/ends.h"

typedef struct level_arguments {
    flow_batch batch;
    level_step step;
} level_arguments;

static flow_tally report_share(const flow_job *job, lane own, regulation held,
                               const level_step *step)
{
    flow_tally tally = empty_tally();
    const feeder_shape shape = job->net.shape;
    index_range buses = share_of((index_range){0, shape.buses}, step->member);
    for (int32_t p = buses.first; p < buses.end; p++) {
        report_bus(job, own, step->converged, p, &tally);
    }
    index_range lines = share_of((index_range){0, shape.branches}, step->member);
    for (int32_t k = lines.first; k < lines.end; k++) {
        report_line(job, own, step->converged, k, &tally);
    }
    index_range generators = share_of((index_range){0, shape.generators}, step->member);
    for (int32_t g = generators.first; g < generators.end; g++) {
        report_generator(job, own, held, step->converged, g);
    }
    return tally;
}

static void level_step_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const level_step step = ((const level_arguments *)arguments)->step;
    const flow_job job = view_flow_job(&((const level_arguments *)arguments)->batch, data);
    const one_state at = one_view_state(&job.net.shape, job.scratch);
    const lane own = {(double *)job.scratch, 1, 0};
    level_notes *notes = data[0];
    const index_range share = share_of(step.positions, step.member);
    const regulation held = one_regulation_of(&job.net, &at, 0);
    int64_t widest = 0;
    flow_tally total = empty_tally();
    switch (step.action) {
    case START:
        start_regulation(&job.net, held, (thread_set){step.member.index, step.member.count, false});
        for (int32_t p = share.first; p < share.end; p++) {
            start_bus(&job, own, p);
        }
        break;
    case BACKWARD:
        for (int32_t p = share.end - 1; p >= share.first; p--) {
            one_draw_current(&job.net, &at, p);
            one_collect_currents(&job.net, &at, p);
        }
        break;
    case COMPENSATE:
        one_compensate(&job.net, &at, ALONE, job.net.shape.held > 0, &widest);
        break;
    case FORWARD:
        for (int32_t p = share.first; p < share.end; p++) {
            one_drop_voltage(&job.net, &at, p, &widest);
        }
        break;
    case REPORT:
        notes->tallies[step.member.index] = report_share(&job, own, held, &step);
        break;
    case SUMMARISE:
        for (int32_t member = 0; member < step.member.count; member++) {
            total = merged_tallies(total, notes->tallies[member]);
        }
        write_summary(&job, 0, total, step.converged, step.iterations);
    }
    int64_t seen = 0;
    while (widest > seen && !__atomic_compare_exchange_n(&notes->widest_change, &seen, widest, true,
                                                         __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
}

static const coppice_codelet level_codelet = {.name = "load flow level", .cpu = level_step_cpu};

void submit_level_step(coppice_context *context, flow_blocks blocks, const flow_batch *batch,
                       level_step step)
{
    level_arguments arguments = {*batch, step};
    coppice_task work = flow_task(&level_codelet, blocks, batch);
    /* The members share all that is written, the state too. The caller puts a fence between
     * steps. */
    for (int i = 0; i < operand_count(&work); i++) {
        work.operands[i].mode =
            work.operands[i].mode == COPPICE_READ ? COPPICE_READ : COPPICE_CONCURRENT;
    }
    work.arguments = &arguments;
    work.argument_bytes = sizeof arguments;
    work.cost.bytes = 100.0 * (step.positions.end - step.positions.first) / step.member.count;
    submit_task(context, &work);
}
