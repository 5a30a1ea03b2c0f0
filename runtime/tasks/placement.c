#include "runtime/tasks/placement.h"

#include "runtime/context.h"
#include "runtime/data/block_handle.h"
#include "runtime/machine/borrowed.h"
#include "runtime/machine/owners.h"
#include "runtime/machine/session.h"

#include <math.h>

coppice_cost plausible_cost(const coppice_task *work)
{
    coppice_cost cost = work->cost;
    bool is_plausible = cost.flops >= 0 && cost.bytes >= 0 && cost.steps >= 0 &&
                        cost.flops + cost.bytes + cost.steps < 1e18;
    return is_plausible ? cost : (coppice_cost){0};
}

static speed for_codelet(speed worker, const coppice_codelet *codelet)
{
    worker.flops = codelet->counts_integers ? worker.integers : worker.flops;
    return worker;
}

static placement estimate(const owner_info *owner, const coppice_task *work, int64_t bytes)
{
    coppice_cost cost = plausible_cost(work);
    speed gpu = for_codelet(owner->gpu >= 0 ? owner->speed : TYPICAL_GPU, work->codelet);
    double on_core = core_microseconds(for_codelet(owner->core, work->codelet), cost);
    double on_gpu = gpu_microseconds(gpu, cost);
    double busy = busy_microseconds(gpu, cost);
    double moving = (double)bytes / BUS_BYTES_PER_US;
    /* The cores share one bus. */
    bool cores_keep_up =
        owner->cores_beside > 0 && LEAST_HELP * fmax(on_core / owner->cores_beside, moving) < busy;
    return (placement){-1,
                       .may_offer =
                           cores_keep_up && !work->order.in_sequence && !work->codelet->urgent,
                       .on_core = (float)on_core,
                       .on_gpu = (float)on_gpu,
                       .on_stream = (float)(on_gpu + (owner->workers - 1) * busy),
                       .moving = (float)moving};
}

/* Whether a core would finish it sooner than its GPU, even after moving the data there and back
 * on a busy bus: a long thin chain of steps. */
static bool suits_a_core(const placement *where)
{
    return where->on_core + 2 * GPU_TASK_US + 4 * where->moving < where->on_gpu / 2;
}

/* A policy that assigns tasks ahead, by their expected ends, often queues two of a host team on one
 * core and leaves another idle for the whole step. And no policy uses a borrowed worker. */
static void spread_host_team(const coppice_context *context, placement *where,
                             struct starpu_task *member)
{
    static atomic_uint turn;
    int workers = host_worker_count(context);
    int next = starpu_worker_get_by_type(STARPU_CPU_WORKER, (int)(turn++ % (unsigned)workers));
    bool spreads = session_get()->pins_host_teams || workers > cpu_worker_count();
    where->is_borrowing = is_borrowed_worker(next);
    if (where->is_borrowing || (spreads && !context->in_graph)) {
        member->execute_on_a_specific_worker = 1;
        member->workerid = (unsigned)next;
    }
    if (where->is_borrowing) {
        count_borrowed_task(next, 1);
    }
}

placement place_task(const coppice_context *context, const coppice_task *work,
                     const coppice_block *first, int64_t bytes, struct starpu_task *submitted)
{
    const session *running = session_get();
    const owner_info *owner = &context->owners[first->owner];
    placement where = estimate(owner, work, bytes);
    if (first->orders_host_team) {
        spread_host_team(context, &where, submitted);
    }
    if (owner->gpu < 0 || work->codelet->cuda == NULL) {
        submitted->where = STARPU_CPU;
        return where;
    }
    bool may_move = !work->order.stays_at_owner && work->codelet->cpu != NULL;
    if (may_move && !context->options.reproducible && running->place_anywhere) {
        return where;
    }
    if (may_move && running->cpu_workers > 0 && suits_a_core(&where)) {
        submitted->where = STARPU_CPU;
        return where;
    }
    where.gpu = owner->gpu;
    where.may_offer &= may_move;
    submitted->execute_on_a_specific_worker = 1;
    submitted->workerid = (unsigned)running->gpus[where.gpu].streams[0];
    return where;
}

static int least_loaded_stream(const session_gpu *gpu)
{
    const session *running = session_get();
    int best = gpu->streams[0];
    for (int s = 1; s < gpu->stream_count; s++) {
        if (running->workers[gpu->streams[s]].load < running->workers[best].load) {
            best = gpu->streams[s];
        }
    }
    return best;
}

void place_ready_task(placement *where, struct starpu_task *ready)
{
    session *running = session_get();
    session_gpu *gpu = &running->gpus[where->gpu];
    int64_t ends_on_gpu =
        atomic_fetch_add(&gpu->load, (int64_t)where->on_gpu) + (int64_t)where->on_gpu;
    where->is_offered = where->may_offer && where->on_core + where->moving < (float)ends_on_gpu;
    if (where->is_offered) {
        ready->execute_on_a_specific_worker = 0;
        return;
    }
    int stream = least_loaded_stream(gpu);
    running->workers[stream].load += (int64_t)where->on_gpu;
    ready->workerid = (unsigned)stream;
}

void note_task_ended(const placement *where, int worker)
{
    session *running = session_get();
    if (where->is_borrowing) {
        count_borrowed_task(worker, -1);
    } else if (where->gpu >= 0) {
        running->gpus[where->gpu].load -= (int64_t)where->on_gpu;
        running->workers[worker].load -= where->is_offered ? 0 : (int64_t)where->on_gpu;
    }
}

bool needs_limits(const placement *where)
{
    return where->may_offer || borrowed_worker_count() > 0;
}

bool allows_worker(const placement *where, int worker)
{
    if (is_borrowed_worker(worker)) {
        return where->is_borrowing;
    }
    return where->gpu < 0 || starpu_worker_get_type(worker) != STARPU_CUDA_WORKER ||
           starpu_worker_get_devid(worker) == session_get()->gpus[where->gpu].device;
}
