#include "runtime/call.h"

#include "runtime/context.h"
#include "runtime/data/heap.h"
#include "runtime/machine/session.h"
#include "runtime/ranks/collective.h"
#include "runtime/ranks/lockstep.h"
#include "runtime/tasks/sequence.h"

#include <stdarg.h>
#include <stdio.h>

/* A call that was given no context cannot name its graph, so this thread's next end reports it. */
static _Thread_local const char *stray_refusal;

coppice_status refuse_without_context(const char *cause)
{
    stray_refusal = stray_refusal != NULL ? stray_refusal : cause;
    return FAIL(COPPICE_INVALID_ARGUMENT, "%s", cause);
}

coppice_status enter_call(coppice_context *context)
{
    TRY(refuse_if_forked());
    release_held_tasks(context);
    return COPPICE_OK;
}

void context_wake(coppice_context *context)
{
    if (!context->is_awake) {
        context->is_awake = true;
        session_wake();
    }
    if (context->host_device < 0 && session_get()->gpu_count > 0) {
        context->host_device = device_current();
    }
}

void context_note_started(coppice_context *context)
{
    pthread_mutex_lock(&context->lock);
    context->unfinished++;
    pthread_mutex_unlock(&context->lock);
}

void context_note_finished(void *finished)
{
    coppice_context *context = finished;
    pthread_mutex_lock(&context->lock);
    if (--context->unfinished == 0) {
        pthread_cond_signal(&context->progress);
    }
    pthread_mutex_unlock(&context->lock);
}

/* Waking for every task would cost the workers more than the window saves. */
enum { WINDOW_REOPENS_AT = TASK_WINDOW - TASK_WINDOW / 8 };

void context_note_task_started(coppice_context *context)
{
    pthread_mutex_lock(&context->lock);
    if (context->unfinished_tasks >= TASK_WINDOW) {
        while (context->unfinished_tasks > WINDOW_REOPENS_AT) {
            pthread_cond_wait(&context->progress, &context->lock);
        }
    }
    context->unfinished++;
    context->unfinished_tasks++;
    pthread_mutex_unlock(&context->lock);
}

void context_note_task_finished(void *finished)
{
    coppice_context *context = finished;
    pthread_mutex_lock(&context->lock);
    context->unfinished--;
    if (--context->unfinished_tasks == WINDOW_REOPENS_AT || context->unfinished == 0) {
        pthread_cond_signal(&context->progress);
    }
    pthread_mutex_unlock(&context->lock);
}

bool context_is_idle(coppice_context *context)
{
    pthread_mutex_lock(&context->lock);
    bool is_idle = context->unfinished == 0;
    pthread_mutex_unlock(&context->lock);
    return is_idle;
}

void context_drain(coppice_context *context)
{
    end_sequence(context);
    pthread_mutex_lock(&context->lock);
    while (context->unfinished > 0) {
        pthread_cond_wait(&context->progress, &context->lock);
    }
    pthread_mutex_unlock(&context->lock);
}

void rest_workers(coppice_context *context)
{
    context_drain(context);
    if (context->is_awake) {
        context->is_awake = false;
        session_rest();
    }
}

void open_stage(coppice_context *context, stage_outcome *outcome, void *object)
{
    failures *record = &context->failures;
    end_sequence(context);
    if (record->stage_count == MAX_STAGES) {
        (void)settle(context); /* a failure is kept for coppice_end */
    }
    record->stages[record->stage_count].outcome = outcome;
    record->stages[record->stage_count].object = object;
    record->stage_count++;
    record->stage_is_open = true;
}

coppice_status fault_so_far(const coppice_context *context)
{
    const failures *record = &context->failures;
    return record->fault == COPPICE_OK
               ? COPPICE_OK
               : FAIL((coppice_status)record->fault, "%s", record->fault_message);
}

static coppice_status take_earliest_failure(coppice_context *context)
{
    failures *record = &context->failures;
    TRY(enter_call(context));
    context_drain(context);
    context->times_settled++;
    if (heap_has_newly_borrowed()) {
        log_warning(context, "the GPU has filled up since the context was made, so some of its "
                             "data lies in host memory, which is much slower");
    }
    unsigned long long earliest = lowest_of_all(context, earliest_failure(record));
    coppice_status status = COPPICE_OK;
    if (earliest == 0) {
        status = agree(context, fault_so_far(context));
    } else if (is_outside_stage(earliest)) {
        status = agree(context, reported_failure(record, earliest));
    }
    coppice_status explained = close_stages(record, earliest);
    context->held.has_diverged = false;
    return status != COPPICE_OK ? status : explained;
}

/* A graph stays failed until its end, so that no later task runs on undefined blocks. */
coppice_status settle(coppice_context *context)
{
    coppice_status status = take_earliest_failure(context);
    return context->in_graph ? keep_as_fault(&context->failures, status) : status;
}

/* StarPU selects a GPU on this thread to allocate or free there. */
static void restore_host_device(coppice_context *context)
{
    if (context->host_device >= 0) {
        device_return_to(context->host_device);
        context->host_device = -1;
    }
}

static void leave_call(coppice_context *context)
{
    if (session_is_forked()) {
        return;
    }
    if (!context->in_graph) {
        rest_workers(context);
    }
    restore_host_device(context);
}

coppice_status finish_call(coppice_context *context, coppice_status status)
{
    leave_stage(&context->failures);
    coppice_status settled = context->in_graph ? COPPICE_OK : settle(context);
    leave_call(context);
    return settled != COPPICE_OK ? settled : status;
}

void start_freeing(coppice_context *context)
{
    if (enter_call(context) != COPPICE_OK) {
        return;
    }
    /* A stage may refer to the object. Within a graph, settling keeps the failure. */
    if (context->in_graph || context->failures.stage_count > 0) {
        (void)settle(context);
    } else {
        context_drain(context);
    }
}

void finish_freeing(coppice_context *context)
{
    leave_stage(&context->failures);
    leave_call(context);
}

int64_t times_settled(const coppice_context *context)
{
    return context->times_settled;
}

bool only_submitting(const coppice_context *context)
{
    return context->in_graph;
}

coppice_status coppice_begin(coppice_context *context)
{
    if (context == NULL || context->in_graph) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "coppice_begin needs a context that has not begun");
    }
    TRY(enter_call(context));
    context->in_graph = true;
    context->held.released = 0;
    stray_refusal = NULL;
    return COPPICE_OK;
}

coppice_status coppice_end(coppice_context *context)
{
    if (context == NULL || !context->in_graph) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "coppice_end without coppice_begin");
    }
    if (stray_refusal != NULL) {
        note_fault(&context->failures, COPPICE_INVALID_ARGUMENT, stray_refusal);
        stray_refusal = NULL;
    }
    coppice_status status = take_earliest_failure(context);
    context->in_graph = false;
    leave_call(context);
    return status;
}

void log_warning(const coppice_context *context, const char *format, ...)
{
    if (context->options.log != NULL) {
        char message[MESSAGE_CAPACITY];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(message, sizeof message, format, arguments);
        va_end(arguments);
        context->options.log(message, context->options.log_data);
    }
}
