#include "runtime/tasks/placement.h"

#include "runtime/context.h"
#include "runtime/data/block_handle.h"
#include "runtime/machine/cost.h"
#include "runtime/machine/owners.h"
#include "runtime/machine/session.h"

/* Whether a core would finish it sooner than its GPU, even after moving the data there and back:
 * a long thin chain of steps. */
static bool suits_a_core(const coppice_task *work, int64_t bytes)
{
    double moving = 2 * (GPU_TASK_US + (double)bytes / BUS_BYTES_PER_US);
    return core_microseconds(work->cost) + moving < gpu_microseconds(work->cost) / 2;
}

/* A policy that assigns tasks ahead, by their expected ends, often queues two of a host team on one
 * core and leaves another idle for the whole step. */
static void spread_host_team(const session *running, struct starpu_task *member)
{
    static atomic_uint turn;
    member->execute_on_a_specific_worker = 1;
    member->workerid = (unsigned)starpu_worker_get_by_type(
        STARPU_CPU_WORKER, (int)(turn++ % (unsigned)running->cpu_workers));
}

int place_task(const coppice_context *context, const coppice_task *work, const coppice_block *first,
               int64_t bytes, struct starpu_task *submitted)
{
    const session *running = session_get();
    int gpu = context->owners[first->owner].gpu;
    if (first->orders_host_team && running->pins_host_teams && !context->in_graph) {
        spread_host_team(running, submitted);
    }
    if (gpu < 0 || work->codelet->cuda == NULL) {
        submitted->where = STARPU_CPU;
        return -1;
    }
    bool may_move = !work->order.stays_at_owner && work->codelet->cpu != NULL;
    if (may_move && !context->options.reproducible && running->place_anywhere) {
        return -1;
    }
    if (may_move && running->cpu_workers > 0 && suits_a_core(work, bytes)) {
        submitted->where = STARPU_CPU;
        return -1;
    }
    submitted->execute_on_a_specific_worker = 1;
    /* The job chooses among the streams once it is ready. */
    submitted->workerid = (unsigned)running->gpus[gpu].streams[0];
    return gpu;
}
