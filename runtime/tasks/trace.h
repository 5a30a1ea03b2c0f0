/* The record of which worker ran which task, and when, gathered for the writers in formats/. A
 * context keeps it only with the trace option, and then for its whole life. */
#ifndef RUNTIME_TASKS_TRACE_H
#define RUNTIME_TASKS_TRACE_H

#include "runtime/tasks/traced.h"

typedef struct trace_event {
    char name[64];   /* the codelet's, as UTF-8 */
    char worker[24]; /* such as "CPU 3" or "GPU 0 stream 1" */
    int rank;
    int worker_id; /* unique within the rank */
    double start;  /* microseconds since the context was made */
    double duration;
    double flops;
    double bytes;
    traced_task task;
} trace_event;

/* Collective; waits. Rank 0 gets the events of all ranks, to free(); the others get none. */
coppice_status trace_collect(coppice_context *context, trace_event **events, int64_t *count);

/* The same for transfers, which come by rank and then in order. */
coppice_status trace_collect_transfers(coppice_context *context, traced_transfer **transfers,
                                       int64_t *count);

#endif
