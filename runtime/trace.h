/* The record of which worker ran which task, and when. */
#ifndef RUNTIME_TRACE_H
#define RUNTIME_TRACE_H

#include <coppice/context.h>

#include <stdbool.h>

enum { TRACED_OPERANDS = 8 };

typedef struct traced_operand {
    int64_t block; /* numbered within the rank */
    int64_t bytes;
    bool reads;
    bool writes;
} traced_operand;

/* A task's place in the graph: its dependencies follow from `number` and the operands. */
typedef struct traced_task {
    int64_t number; /* in the order of submission */
    int owner;
    int priority;
    int operand_count;
    traced_operand operands[TRACED_OPERANDS];
} traced_task;

typedef struct trace_event {
    char name[24];   /* the codelet's */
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

#endif
