#include "runtime/trace.h"

#include "runtime/block_handle.h"
#include "runtime/collective.h"
#include "runtime/context.h"
#include "runtime/job.h"
#include "runtime/session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void trace_submission(job *record, const task *work)
{
    _Static_assert((int)TRACED_OPERANDS == MAX_OPERANDS, "the trace has room for every operand");
    traced_task *traced = &record->traced;
    traced->number = record->context->traced_count++;
    traced->owner = block_owner(work->operands[0].data);
    traced->priority = work->order.priority;
    for (const operand *used = work->operands;
         used < work->operands + MAX_OPERANDS && used->data != NULL; used++) {
        traced->operands[traced->operand_count++] =
            (traced_operand){block_number(used->data), block_bytes(used->data), used->mode & READ,
                             used->mode & WRITE};
    }
}

static void name_worker(int id, char *name, size_t size)
{
    const session *running = session_get();
    snprintf(name, size, "CPU %d", starpu_worker_get_devid(id));
    for (int g = 0; g < running->gpu_count; g++) {
        for (int s = 0; s < running->gpus[g].stream_count; s++) {
            if (running->gpus[g].streams[s] == id) {
                snprintf(name, size, "GPU %d stream %d", g % 100, s % 100);
            }
        }
    }
}

/* In the order in which the tasks ended. */
static void describe_jobs(const coppice_context *context, trace_event *events, int64_t count)
{
    int64_t e = count;
    for (const job *work = context->traced; work != NULL; work = work->previous) {
        trace_event *event = &events[--e];
        snprintf(event->name, sizeof event->name, "%s", work->codelet->name);
        name_worker(work->worker, event->worker, sizeof event->worker);
        event->rank = context->rank;
        event->worker_id = work->worker;
        event->start = work->start - context->created_at;
        event->duration = work->end - work->start;
        event->flops = work->cost.flops;
        event->bytes = work->cost.bytes;
        event->task = work->traced;
    }
    /* A stream is handed its next task early, but starts it only when the last has ended. */
    double free_from[STARPU_NMAXWORKERS] = {0};
    for (e = 0; e < count; e++) {
        trace_event *event = &events[e];
        double end = event->start + event->duration;
        if (event->start < free_from[event->worker_id]) {
            event->start = free_from[event->worker_id];
            event->duration = end - event->start;
        }
        free_from[event->worker_id] = end;
    }
}

coppice_status trace_collect(coppice_context *context, trace_event **events, int64_t *count)
{
    *events = NULL;
    *count = 0;
    context_drain(context);
    int64_t local = 0;
    for (const job *work = context->traced; work != NULL; work = work->previous) {
        local++;
    }
    arena memory = {0};
    parcels sent = {NEW(&memory, trace_event, local), NEW(&memory, int64_t, context->ranks + 1)};
    coppice_status status = memory.failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
    if (!context->options.trace) {
        status = FAIL(COPPICE_INVALID_ARGUMENT, "the context was made without the trace option");
    }
    if (status == COPPICE_OK) {
        describe_jobs(context, sent.elements, local);
        for (int rank = 0; rank < context->ranks; rank++) {
            sent.starts[rank + 1] = local;
        }
    }
    int64_t bytes_sent = context->bytes_sent;
    parcels received;
    status = exchange(context, status, sent, sizeof **events, &memory, &received);
    context->bytes_sent = bytes_sent; /* the trace is no part of the work that it shows */
    if (status == COPPICE_OK) {
        int64_t total = received.starts[context->ranks];
        trace_event *copy = allocate(total, sizeof *copy);
        status = agree(context, copy == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK);
        if (status == COPPICE_OK) {
            *events = memcpy(copy, received.elements, (size_t)total * sizeof *copy);
            *count = total;
        } else {
            free(copy);
        }
    }
    arena_release(&memory);
    return status;
}
