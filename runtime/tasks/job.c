#include "runtime/tasks/job.h"

#include "runtime/context.h"
#include "runtime/data/block_handle.h"
#include "runtime/machine/blas.h"
#include "runtime/machine/idle.h"
#include "runtime/machine/session.h"

#include <stdlib.h>
#include <string.h>

static void run_job(void *buffers[], job *work, bool on_gpu)
{
    note_worker_busy();
    coppice_context *context = work->context;
    work->worker = starpu_worker_get_id();
    if (work->history != NULL) {
        work->history->start = starpu_timing_now();
    }
    coppice_worker self = {.failure = &context->failures.slots[work->worker],
                           .failure_key = work->failure_key,
                           .context = context};
    device_worker *device = &session_get()->workers[work->worker].device;
    if (on_gpu) {
        device_begin_task(device, work->codelet->urgent, &self);
    }
    if (!is_skipped(&context->failures, work->codelet, work->failure_key, work->position)) {
        void *data[LONGEST_TASK];
        for (int i = 0, count = starpu_task_get_current()->nbuffers;
             i < count || i < COPPICE_MAX_OPERANDS; i++) {
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): StarPU keeps addresses as integers. */
            data[i] = i < count ? (void *)STARPU_VECTOR_GET_PTR(buffers[i]) : NULL;
        }
        (on_gpu ? work->codelet->cuda : work->codelet->cpu)(&self, data, work->arguments);
        atomic_fetch_add(on_gpu ? &context->cuda_tasks : &context->cpu_tasks, 1);
    }
    if (on_gpu) {
        (void)keep_as_fault(&context->failures, device_end_task(device, &self));
    }
}

static void run_on_core(void *buffers[], void *work)
{
    int threads = set_openmp_threads(1);
    run_job(buffers, work, false);
    (void)set_openmp_threads(threads); /* the worker may be a program's own */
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
    return on->devices[0].type == STARPU_CUDA_WORKER ? work->where.on_stream : work->where.on_core;
}

static struct starpu_perfmodel analytic_model = {
    .type = STARPU_PER_ARCH, .arch_cost_function = expected_microseconds, .symbol = "coppice"};

static int may_run_on(unsigned worker, struct starpu_task *submitted, unsigned implementation)
{
    const job *work = submitted->cl_arg;
    return implementation == 0 && allows_worker(&work->where, (int)worker);
}

#define ON_CORES                                                                                   \
    .name = "coppice", .cpu_funcs = {run_on_core}, .nbuffers = STARPU_VARIABLE_NBUFFERS,           \
    .model = &analytic_model
#define ON_GPUS .cuda_funcs = {run_on_gpu}, .cuda_flags = {STARPU_CUDA_ASYNC}

/* All our codelets pass through these, which add failures, statistics and the trace. */
static struct starpu_codelet any_codelet = {ON_CORES, ON_GPUS};
static struct starpu_codelet limited_codelet = {ON_CORES, ON_GPUS, .can_execute = may_run_on};

/* With STARPU_USE_NUMA each socket would get a copy of what looks like a team's input. All its
 * nodes are 0, which is STARPU_MAIN_RAM. */
static struct starpu_codelet team_codelet = {ON_CORES, .can_execute = may_run_on,
                                             .specific_nodes = 1};

static bool is_team_on_sockets(const coppice_operand *operands, int count)
{
    bool is_team = false;
    for (int i = 0; i < count; i++) {
        is_team |= operands[i].mode == COPPICE_CONCURRENT;
    }
    return is_team && starpu_memory_nodes_get_numa_count() > 1;
}

static void note_ready(void *ready)
{
    struct starpu_task *submitted = ready;
    place_ready_task(&((job *)submitted->cl_arg)->where, submitted);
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
    note_task_ended(&work->where, work->worker);
    /* A kernel leaves only its key. */
    if (is_outside_stage(work->failure_key) &&
        __atomic_load_n(&context->failures.slots[work->worker], __ATOMIC_RELAXED) ==
            work->failure_key) {
        coppice_fail(&(coppice_worker){.failure_key = work->failure_key, .context = context},
                     "the task \"%s\" failed", work->codelet->name);
    }
    /* A traced job stays for the trace, and one that ran at once lies on the submitter's stack. */
    if (work->history == NULL && work->arguments == work->room) {
        free(work);
    }
    backlog_remove(&context->unfinished, TASK_WORK);
}

static int allowed_priority(int priority)
{
    int lowest = starpu_sched_get_min_priority();
    int highest = starpu_sched_get_max_priority();
    return priority < lowest ? lowest : priority > highest ? highest : priority;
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

static void trace_submission(job *record, const coppice_task *work)
{
    traced_task *traced = &record->history->task;
    *traced = (traced_task){record->context->traced_count++, work->operands[0].data->owner,
                            work->order.priority, .operand_count = operand_count(work)};
    for (int i = 0; i < traced->operand_count; i++) {
        const coppice_block *data = work->operands[i].data;
        coppice_mode mode = work->operands[i].mode;
        traced->operands[i] =
            (traced_operand){data->number, data->bytes, data->has_team ? data->fences : 0,
                             mode & COPPICE_READ, mode & COPPICE_WRITE};
    }
}

static void attach_job(coppice_context *context, const coppice_task *work, job *record,
                       placement where, struct starpu_task *submitted)
{
    record->context = context;
    record->codelet = work->codelet;
    record->cost = plausible_cost(work);
    record->failure_key = next_failure_key(&context->failures);
    record->position = work->order.position;
    record->where = where;
    if (record->history != NULL) {
        trace_submission(record, work);
        submitted->epilogue_callback_func = trace_end;
        submitted->epilogue_callback_arg = record;
    }
    submitted->cl_arg = record;
    submitted->callback_func = finish_job;
    submitted->callback_arg = record;
    if (submitted->cl == &any_codelet && needs_limits(&where)) {
        submitted->cl = &limited_codelet;
    }
    if (where.gpu >= 0) {
        submitted->prologue_callback_func = note_ready;
        submitted->prologue_callback_arg = submitted;
    }
}

void submit_job(coppice_context *context, const coppice_task *work, const coppice_operand *operands,
                int count)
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
        bytes += operands[i].data->bytes;
    }
    /* Without memory for a job it runs at once. To skip it would leave other ranks, and the tasks
     * that are never skipped, to work on undefined blocks. */
    job at_once = {.arguments = work->arguments};
    job *record = new_job(context, work);
    submitted->synchronous = record == NULL;
    context->trace_has_gap |= record == NULL;
    attach_job(context, work, record != NULL ? record : &at_once,
               place_task(context, work, operands[0].data, bytes, submitted), submitted);
    backlog_add(&context->unfinished, TASK_WORK);
    if (starpu_task_submit(submitted) != 0) {
        note_fault(&context->failures, COPPICE_RUNTIME_FAULT, "no worker can run a task");
        free(record);
        submitted->destroy = 0;
        starpu_task_destroy(submitted);
        backlog_remove(&context->unfinished, TASK_WORK);
    }
}
