#include "runtime/tasks/calling_thread.h"

#include "runtime/context.h"
#include "runtime/data/at_hand.h"
#include "runtime/data/block.h"
#include "runtime/data/block_handle.h"
#include "runtime/machine/blas.h"
#include "runtime/machine/host_memory.h"
#include "runtime/machine/session.h"
#include "runtime/speed/shares.h"
#include "runtime/tasks/placement.h"

/* These are in the microseconds of cost.h, which are for data that is not in a cache. */
static const double TASK_US = 12;
static const double TASKS_PER_PIECE = 3;
static const double WAKING_US = 250;
static const double UNANNOUNCED_US = 60; /* the allowance of every call, or of a whole graph */
static const double LONGEST_STEP_US = 4000;

/* An announcement is rough, and also covers the lesser tasks around its step. */
static const double SLACK = 4;

/* A task that states no cost may still pass over all its blocks. */
enum { MOST_UNANNOUNCED_BYTES = 2 << 20, MOST_BYTES = 256 << 20 };

/* Some codelets have 128 KiB of arrays on the stack, and then call the BLAS. */
enum { LEAST_STACK = 512 << 10 };

/* The GPU would cost every later task a launch, and every result a copy. */
static const double FAVOUR_FOR_THE_CORE = 3;

/* The failures' slots of this thread follow the workers'. */
enum { CORE_SLOT = -2, GPU_SLOT = -1 };

static bool core_beats_workers(const coppice_context *context, double alone, int64_t pieces)
{
    int workers = context->owners[0].workers;
    double shared = alone / (double)(pieces < workers ? pieces : workers);
    return alone <= WAKING_US + (double)pieces * TASKS_PER_PIECE * TASK_US + shared;
}

void expect_work(coppice_context *context, coppice_cost whole, int64_t pieces)
{
    /* In a graph the workers could do several small calls at once, and a GPU has its sequences. */
    if (!context->at_hand.is_at_rest || context->in_graph || pieces < 1) {
        return;
    }
    const owner_info *owner = &context->owners[0];
    bool has_gpu = owner->gpu >= 0;
    double time =
        has_gpu ? gpu_microseconds(owner->speed, whole) : core_microseconds(owner->core, whole);
    /* The launcher has only one stream. */
    bool is_quicker = has_gpu ? pieces == 1 : core_beats_workers(context, time, pieces);
    context->is_announced = is_quicker && time <= LONGEST_STEP_US;
    context->allowance_used = context->is_announced ? -SLACK * time : UNANNOUNCED_US;
    if (!context->is_announced && !session_is_forked()) {
        context_wake(context);
    }
}

bool block_is_plain(const coppice_block *data)
{
    return data->plain != NULL && can_be_plain(data);
}

static bool draw_allowance(coppice_context *context, double microseconds)
{
    double used = context->allowance_used + microseconds - TASK_US;
    if (microseconds > TASK_US && used <= UNANNOUNCED_US) {
        context->allowance_used = used;
    }
    return microseconds <= TASK_US || used <= UNANNOUNCED_US;
}

/* With the key of the task that is being submitted. */
static coppice_worker as_worker(coppice_context *context, int slot)
{
    failures *record = &context->failures;
    return (coppice_worker){.failure = &record->slots[record->slot_count + slot],
                            .failure_key = next_failure_key(record),
                            .context = context};
}

static bool must_run(const coppice_worker *self, const coppice_task *work)
{
    return !is_skipped(&self->context->failures, work->codelet, self->failure_key,
                       work->order.position);
}

/* A block that a task names twice must be ready for both uses. */
static coppice_operand whole_use(const coppice_task *work, int count, int i)
{
    coppice_operand used = work->operands[i];
    for (const coppice_operand *other = work->operands; other < work->operands + count; other++) {
        used.mode |= other->data == used.data ? other->mode : 0;
    }
    return used;
}

static bool run_on_core(coppice_context *context, const coppice_task *work, int count,
                        bool are_plain)
{
    void *data[COPPICE_MAX_OPERANDS] = {0};
    bool is_taken = true;
    for (int i = 0; i < count && is_taken; i++) {
        data[i] = take_on_host(work->operands[i].data,
                               are_plain ? COPPICE_READ_WRITE : whole_use(work, count, i).mode);
        is_taken = data[i] != NULL;
    }
    if (is_taken) {
        coppice_worker self = as_worker(context, CORE_SLOT);
        if (must_run(&self, work)) {
            context_hold_blas(context);
            int threads = set_openmp_threads(1);
            work->codelet->cpu(&self, data, work->arguments);
            (void)set_openmp_threads(threads);
            context->cpu_tasks++;
        }
    }
    /* Beside a GPU the blocks were plain, and those that are held are for its kernels. */
    if (!context->at_hand.has_launcher) {
        let_go(context);
    }
    return is_taken;
}

static bool launch_on_gpu(coppice_context *context, const coppice_task *work, int count)
{
    void *data[COPPICE_MAX_OPERANDS] = {0};
    coppice_operand operands[COPPICE_MAX_OPERANDS];
    for (int i = 0; i < count; i++) {
        operands[i] = whole_use(work, count, i);
    }
    if (!take_on_gpu(context, operands, count, data)) {
        return false;
    }
    coppice_worker self = as_worker(context, GPU_SLOT);
    self.stream = session_get()->launcher.urgent_stream;
    self.blas = session_get()->launcher.blas;
    if (must_run(&self, work)) {
        work->codelet->cuda(&self, data, work->arguments);
        context->cuda_tasks++;
        (void)keep_as_fault(&context->failures, device_check_launches());
    }
    return true;
}

/* Whether blocks are plain depends on the calls before, and a core rounds otherwise than a GPU. */
static bool core_may_stand_in(const coppice_context *context, const coppice_task *work)
{
    return work->codelet->cpu != NULL && context->owners[0].has_cores &&
           (work->codelet->cuda == NULL ||
            (!work->order.stays_at_owner && !context->options.reproducible));
}

static bool run_somewhere(coppice_context *context, const coppice_task *work, int count,
                          bool are_plain)
{
    const owner_info *owner = &context->owners[0];
    coppice_cost cost = plausible_cost(work);
    double on_core = core_microseconds(owner->core, cost);
    if (owner->gpu < 0) {
        return draw_allowance(context, on_core) && run_on_core(context, work, count, are_plain);
    }
    double on_gpu = gpu_microseconds(owner->speed, cost);
    if (are_plain && core_may_stand_in(context, work) && on_core <= FAVOUR_FOR_THE_CORE * on_gpu) {
        return draw_allowance(context, on_core) && run_on_core(context, work, count, are_plain);
    }
    return context->is_announced && !context->in_graph && work->codelet->cuda != NULL &&
           draw_allowance(context, on_gpu - GPU_TASK_US) && launch_on_gpu(context, work, count);
}

/* A program's task may block, and so may the members of a host team. A task waits until the host
 * has closed its blocks, and leaves the content of its scratch alone. */
static bool needs_starpu(coppice_operand used)
{
    return used.data->user != LIBRARY_ALONE || used.data->orders_host_team ||
           used.data->opens > 0 || (used.mode == COPPICE_SCRATCH && used.data->has_content);
}

bool run_on_calling_thread(coppice_context *context, const coppice_task *work, int count)
{
    if (!context->at_hand.is_at_rest || room_on_stack() < LEAST_STACK) {
        return false;
    }
    int64_t bytes = 0;
    bool are_plain = true;
    for (int i = 0; i < count; i++) {
        const coppice_block *data = work->operands[i].data;
        if (needs_starpu(work->operands[i])) {
            return false;
        }
        bytes += data->bytes;
        are_plain &= can_be_plain(data);
    }
    if (bytes > (context->is_announced ? MOST_BYTES : MOST_UNANNOUNCED_BYTES) ||
        !run_somewhere(context, work, count, are_plain)) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        if (work->operands[i].mode & COPPICE_WRITE) {
            block_note_write(work->operands[i].data);
        }
    }
    return true;
}
