#include "runtime/tasks/trace.h"

#include "runtime/context.h"
#include "runtime/machine/session.h"
#include "runtime/ranks/collective.h"
#include "runtime/tasks/job.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

/* A program's name may be too long, or in another encoding. */
static void copy_name(const char *given, char *name, size_t size)
{
    size_t length = strnlen(given, size - 1);
    while (length > 0 && (given[length] & 0xC0) == 0x80) {
        length--; /* not within a character of UTF-8 */
    }
    snprintf(name, size, "%.*s", (int)length, given);
    bool is_utf8 = utf8proc_decompose((const uint8_t *)name, 0, NULL, 0, UTF8PROC_NULLTERM) >= 0;
    for (char *letter = name; !is_utf8 && *letter != '\0'; letter++) {
        if (!isascii(*letter)) {
            *letter = '?';
        }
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
    for (const job *work = context->traced; work != NULL; work = work->history->previous) {
        trace_event *event = &events[--e];
        copy_name(work->codelet->name, event->name, sizeof event->name);
        name_worker(work->worker, event->worker, sizeof event->worker);
        event->rank = context->rank;
        event->worker_id = work->worker;
        event->start = work->history->start - context->created_at;
        event->duration = work->history->end - work->history->start;
        event->flops = work->cost.flops;
        event->bytes = work->cost.bytes;
        event->task = work->history->task;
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

/* `*count` is this rank's, and becomes that of `*all`. */
static coppice_status gather_on_first_rank(coppice_context *context, coppice_status status,
                                           void *mine, size_t size, void **all, int64_t *count)
{
    arena memory = {0};
    parcels sent = {mine, NEW(&memory, int64_t, context->ranks + 1)};
    for (int rank = 0; rank < context->ranks && !memory.failed; rank++) {
        sent.starts[rank + 1] = *count;
    }
    status = memory.failed ? COPPICE_OUT_OF_MEMORY : status;
    if (!context->options.trace) {
        status = FAIL(COPPICE_INVALID_ARGUMENT, "the context was made without the trace option");
    } else if (context->trace_has_gap) {
        status = FAIL(COPPICE_OUT_OF_MEMORY, "host memory ran out while the trace was recorded");
    }
    *all = NULL;
    *count = 0;
    int64_t bytes_sent = context->bytes_sent;
    parcels received;
    status = exchange(context, status, sent, size, &memory, &received);
    context->bytes_sent = bytes_sent; /* the trace is no part of the work that it shows */
    if (status == COPPICE_OK) {
        int64_t total = received.starts[context->ranks];
        void *copy = allocate(total, size);
        status = agree(context, copy == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK);
        if (status == COPPICE_OK) {
            *all = total > 0 ? memcpy(copy, received.elements, (size_t)total * size) : copy;
            *count = total;
        } else {
            free(copy);
        }
    }
    arena_release(&memory);
    return status;
}

coppice_status trace_collect(coppice_context *context, trace_event **events, int64_t *count)
{
    *count = 0;
    *events = NULL;
    TRY(enter_call(context));
    wait_for_tasks(context);
    for (const job *work = context->traced; work != NULL; work = work->history->previous) {
        ++*count;
    }
    trace_event *mine = allocate(*count, sizeof *mine);
    if (mine != NULL) {
        describe_jobs(context, mine, *count);
    }
    void *all = NULL;
    coppice_status status =
        gather_on_first_rank(context, mine == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK, mine,
                             sizeof *mine, &all, count);
    free(mine);
    *events = all;
    return status;
}

coppice_status trace_collect_transfers(coppice_context *context, traced_transfer **transfers,
                                       int64_t *count)
{
    void *all = NULL;
    *count = context->transfer_count;
    coppice_status status = gather_on_first_rank(context, COPPICE_OK, context->transfers,
                                                 sizeof **transfers, &all, count);
    *transfers = all;
    return status;
}
