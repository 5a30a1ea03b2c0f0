#include "runtime/tasks/task.h"

#include "runtime/context.h"
#include "runtime/data/block_handle.h"
#include "runtime/machine/blas.h"
#include "runtime/machine/idle.h"
#include "runtime/machine/session.h"
#include "runtime/tasks/failures.h"
#include "runtime/tasks/host_team.h"
#include "runtime/tasks/job.h"
#include "runtime/tasks/sequence.h"

#include <stdlib.h>
#include <string.h>

enum { BYTES_PER_BLOCK = 6 << 10, BYTES_PER_TASK = 3 << 10 };

int64_t bookkeeping_bytes(int64_t blocks, int64_t tasks)
{
    return BYTES_PER_BLOCK * blocks + BYTES_PER_TASK * (tasks < TASK_WINDOW ? tasks : TASK_WINDOW);
}

static bool is_skipped(const job *work)
{
    return !work->codelet->never_skipped && earliest_failure(&work->context->failures) <
                                                work->failure_key + (uint64_t)work->position;
}

static void run_job(void *buffers[], job *work, bool on_gpu)
{
    note_worker_busy();
    coppice_context *context = work->context;
    work->worker = starpu_worker_get_id();
    if (work->history != NULL) {
        work->history->start = starpu_timing_now();
    }
    coppice_worker self = {.failure = failure_slot(&context->failures, work->worker),
                           .failure_key = work->failure_key,
                           .context = context};
    device_worker *device = &session_get()->workers[work->worker].device;
    if (on_gpu) {
        device_begin_task(device, work->codelet->urgent, &self);
    }
    if (!is_skipped(work)) {
        void *data[MOST_JOINED_OPERANDS] = {0};
        for (int i = 0; i < starpu_task_get_current()->nbuffers; i++) {
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): StarPU keeps addresses as integers. */
            data[i] = (void *)STARPU_VECTOR_GET_PTR(buffers[i]);
        }
        (on_gpu ? work->codelet->cuda : work->codelet->cpu)(&self, data, work->arguments);
        atomic_fetch_add(on_gpu ? &context->cuda_tasks : &context->cpu_tasks, 1);
    }
    if (on_gpu) {
        device_end_task(device, &self);
    }
}

static void run_on_core(void *buffers[], void *work)
{
    int team = set_openmp_threads(1);
    run_job(buffers, work, false);
    (void)set_openmp_threads(team); /* the worker may be a program's own */
}

static void run_on_gpu(void *buffers[], void *work)
{
    run_job(buffers, work, true);
}

static double expected_microseconds(struct starpu_task *submitted, struct starpu_perfmodel_arch *on,
                                    unsigned implementation)
{
    (void)implementation;
    const job *work = submitted->cl_arg;
    return on->devices[0].type == STARPU_CUDA_WORKER ? gpu_microseconds(work->cost)
                                                     : core_microseconds(work->cost);
}

static struct starpu_perfmodel analytic_model = {
    .type = STARPU_PER_ARCH, .arch_cost_function = expected_microseconds, .symbol = "coppice"};

/* All our codelets pass through this one, which adds failures, statistics and the trace. */
static struct starpu_codelet any_codelet = {.name = "coppice",
                                            .cpu_funcs = {run_on_core},
                                            .cuda_funcs = {run_on_gpu},
                                            .cuda_flags = {STARPU_CUDA_ASYNC},
                                            .nbuffers = STARPU_VARIABLE_NBUFFERS,
                                            .model = &analytic_model};

/* With STARPU_USE_NUMA each socket would get a copy of what looks like a team's input. */
static struct starpu_codelet team_codelet = {.name = "coppice",
                                             .cpu_funcs = {run_on_core},
                                             .nbuffers = STARPU_VARIABLE_NBUFFERS,
                                             .specific_nodes = 1,
                                             .nodes = {STARPU_MAIN_RAM}, /* 0, as are the rest */
                                             .model = &analytic_model};

static bool is_team_on_sockets(const coppice_operand *operands, int count)
{
    bool is_team = false;
    for (int i = 0; i < count; i++) {
        is_team |= operands[i].mode == COPPICE_CONCURRENT;
    }
    return is_team && starpu_memory_nodes_get_numa_count() > 1;
}

/* Runs when a pinned task becomes ready, which is the first moment that the loads are known. */
static void choose_stream(void *ready)
{
    struct starpu_task *submitted = ready;
    const job *work = submitted->cl_arg;
    session *running = session_get();
    const session_gpu *gpu = &running->gpus[work->gpu];
    int best = gpu->streams[0];
    for (int s = 1; s < gpu->stream_count; s++) {
        if (running->workers[gpu->streams[s]].load < running->workers[best].load) {
            best = gpu->streams[s];
        }
    }
    running->workers[best].load += (int64_t)gpu_microseconds(work->cost);
    submitted->workerid = (unsigned)best;
}

/* StarPU calls this before the tasks that wait for this one can start, and finish_job after. */
static void trace_end(void *ended)
{
    job *work = ended;
    job_history *history = work->history;
    history->end = starpu_timing_now();
    history->previous = atomic_exchange(&work->context->traced, work);
}

static void finish_job(void *finished)
{
    job *work = finished;
    coppice_context *context = work->context;
    if (work->gpu >= 0) {
        session_get()->workers[work->worker].load -= (int64_t)gpu_microseconds(work->cost);
    }
    /* A kernel leaves only its key. */
    if (is_outside_stage(work->failure_key) &&
        __atomic_load_n(failure_slot(&context->failures, work->worker), __ATOMIC_RELAXED) ==
            work->failure_key) {
        coppice_fail(&(coppice_worker){.failure_key = work->failure_key, .context = context},
                     "the task \"%s\" failed", work->codelet->name);
    }
    if (work->history == NULL && work->arguments == work->room) {
        free(work);
    }
    context_note_task_finished(context);
}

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

/* Limit the workers that the policy may choose from. Returns the GPU it is pinned to, or -1. */
static int place_task(const coppice_context *context, const coppice_task *work, int owner,
                      int64_t bytes, struct starpu_task *submitted)
{
    const session *running = session_get();
    int gpu = context->owners[owner].gpu;
    if (work->codelet->cpu == do_chores && running->pins_host_teams && !only_submitting(context)) {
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
    submitted->workerid = (unsigned)running->gpus[gpu].streams[0];
    return gpu;
}

static int allowed_priority(int priority)
{
    int lowest = starpu_sched_get_min_priority();
    int highest = starpu_sched_get_max_priority();
    return priority < lowest ? lowest : priority > highest ? highest : priority;
}

/* Some policies abort on a time that is negative or not a number. */
static bool is_plausible(coppice_cost amount)
{
    return amount.flops >= 0 && amount.bytes >= 0 && amount.steps >= 0 &&
           amount.flops + amount.bytes + amount.steps < 1e18;
}

/* NULL if there is no memory. */
static job *new_job(const coppice_context *context, const coppice_task *work)
{
    size_t padded = (work->argument_bytes + 7) / 8 * 8;
    job *record =
        allocate(1, sizeof *record + padded + (context->options.trace ? sizeof(job_history) : 0));
    if (record == NULL) {
        return NULL;
    }
    record->arguments = record->room;
    record->history = context->options.trace ? (job_history *)(record->room + padded) : NULL;
    if (work->argument_bytes > 0) {
        memcpy(record->room, work->arguments, work->argument_bytes);
    }
    return record;
}

static void attach_job(coppice_context *context, const coppice_task *work, job *record, int gpu,
                       struct starpu_task *submitted)
{
    record->context = context;
    record->codelet = work->codelet;
    record->cost = is_plausible(work->cost) ? work->cost : (coppice_cost){0};
    record->failure_key = next_failure_key(&context->failures);
    record->position = is_outside_stage(record->failure_key) ? 0 : work->order.position;
    record->gpu = gpu;
    if (record->history != NULL) {
        trace_submission(record, work);
        submitted->epilogue_callback_func = trace_end;
        submitted->epilogue_callback_arg = record;
    }
    submitted->cl_arg = record;
    submitted->callback_func = finish_job;
    submitted->callback_arg = record;
    if (gpu >= 0) {
        submitted->prologue_callback_func = choose_stream;
        submitted->prologue_callback_arg = submitted;
    }
}

void submit_here(coppice_context *context, const coppice_task *work,
                 const coppice_operand *operands, int count)
{
    bool only_cores = session_get()->gpu_count == 0 || work->codelet->cuda == NULL;
    struct starpu_task *submitted = starpu_task_create();
    submitted->cl =
        only_cores && is_team_on_sockets(operands, count) ? &team_codelet : &any_codelet;
    submitted->name = work->codelet->name;
    submitted->priority = allowed_priority(work->order.priority);
    submitted->nbuffers = count;
    starpu_task_insert_data_make_room(submitted->cl, submitted, &(int){0}, 0, count);
    int64_t bytes = 0;
    for (int i = 0; i < count; i++) {
        struct starpu_data_descr use = block_use(operands[i].data, operands[i].mode, only_cores);
        STARPU_TASK_SET_HANDLE(submitted, use.handle, i);
        STARPU_TASK_SET_MODE(submitted, use.mode, i);
        bytes += coppice_block_bytes(operands[i].data);
    }
    /* Without memory for a job it runs at once. To skip it would leave other ranks, and the tasks
     * that are never skipped, to work on undefined blocks. */
    job at_once = {.arguments = work->arguments};
    job *record = new_job(context, work);
    submitted->synchronous = record == NULL;
    context->trace_has_gap |= record == NULL;
    attach_job(context, work, record != NULL ? record : &at_once,
               place_task(context, work, coppice_block_owner(operands[0].data), bytes, submitted),
               submitted);
    context_note_task_started(context);
    if (starpu_task_submit(submitted) != 0) {
        note_fault(&context->failures, COPPICE_RUNTIME_FAULT, "no worker can run a task");
        free(record);
        submitted->destroy = 0;
        starpu_task_destroy(submitted);
        context_note_task_finished(context);
    }
}
