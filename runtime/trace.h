/* The record of which worker ran which task, and when. */
#ifndef RUNTIME_TRACE_H
#define RUNTIME_TRACE_H

#include <coppice/context.h>

typedef struct trace_event {
    char name[24];   /* the codelet's */
    char worker[24]; /* such as "CPU 3" or "GPU 0 stream 1" */
    int rank;
    int worker_id; /* unique within the rank */
    double start;  /* microseconds since the context was made */
    double duration;
    double flops;
} trace_event;

/* Collective; waits. Rank 0 gets the events of all ranks, to free(); the others get none. */
coppice_status trace_collect(coppice_context *context, trace_event **events, int64_t *count);

#endif
