/* The record of which worker ran which task, and when. */
#ifndef RUNTIME_TASKS_TRACE_H
#define RUNTIME_TASKS_TRACE_H

#include <coppice/task.h>

typedef struct traced_operand {
    int64_t block; /* numbered within the rank */
    int64_t bytes;
    int64_t team; /* the same for tasks that write it side by side; else 0 */
    bool reads;
    bool writes;
} traced_operand;

/* A task's place in the graph: its dependencies follow from `number` and the operands. */
typedef struct traced_task {
    int64_t number; /* in the order of submission */
    int owner;
    int priority;
    int operand_count;
    traced_operand operands[COPPICE_MAX_OPERANDS];
} traced_task;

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

/* One end of a transfer. Between two ranks the sends and the receives match in their order. */
typedef struct traced_transfer {
    int64_t before_task; /* the number of the next task of its rank */
    int64_t block;
    int rank;
    int peer;
    bool is_sent;
} traced_transfer;

/* The same for transfers, which come by rank and then in order. */
coppice_status trace_collect_transfers(coppice_context *context, traced_transfer **transfers,
                                       int64_t *count);

#endif
