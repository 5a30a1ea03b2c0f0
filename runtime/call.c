#include "runtime/call.h"

#include "runtime/context.h"
#include "runtime/data/block_handle.h"
#include "runtime/data/heap.h"
#include "runtime/data/host_chunks.h"
#include "runtime/machine/session.h"
#include "runtime/ranks/lockstep.h"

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

void end_sequence(coppice_context *context)
{
    context_end_sequence(context);
}

void wait_for_tasks(coppice_context *context)
{
    end_sequence(context);
    let_go(context);
    if (!context->at_hand.is_at_rest) {
        backlog_await_empty(&context->unfinished);
        context->at_hand.is_at_rest = context->at_hand.is_allowed;
    }
}

void rest_workers(coppice_context *context)
{
    wait_for_tasks(context);
    if (context->is_awake) {
        context->is_awake = false;
        session_rest();
    }
    if (context->holds_blas) {
        context->holds_blas = false;
        session_release_blas();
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
    return recall_fault(&context->failures);
}

static coppice_status take_earliest_failure(coppice_context *context)
{
    failures *record = &context->failures;
    TRY(enter_call(context));
    wait_for_tasks(context);
    context->times_settled++;
    context->bytes_landing = 0;
    if (heap_has_newly_borrowed()) {
        log_warning(context, "the GPU has filled up since the context was made, so some of its "
                             "data lies in host memory, which is much slower");
    }
    /* A fault (key 0) or a failure outside a stage has its message on one rank, which sends it to
     * the others. Within a stage, the outcome function makes one from the position. */
    unsigned long long earliest = transport_lowest(context->transport, earliest_failure(record));
    coppice_status status = COPPICE_OK;
    if (earliest == 0) {
        status = transport_agree(context->transport, fault_so_far(context));
    } else if (is_outside_stage(earliest)) {
        status = transport_agree(context->transport, reported_failure(record, earliest));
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
        put_off_pinning(false);
        context->is_announced = false;
        context->allowance_used = 0;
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
        wait_for_tasks(context);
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
