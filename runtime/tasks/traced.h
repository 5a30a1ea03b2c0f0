/* What a trace keeps of each task and transfer as it is submitted. That is enough to work out the
 * dependencies afterwards, so they are not recorded. */
#ifndef RUNTIME_TASKS_TRACED_H
#define RUNTIME_TASKS_TRACED_H

#include <coppice/task.h>

typedef struct traced_operand {
    int64_t block; /* numbered within the rank */
    int64_t bytes;
    int64_t team; /* the same for tasks that write it side by side; else 0 */
    bool reads;
    bool writes;
} traced_operand;

/* A task's dependencies follow from `number` and the operands. */
typedef struct traced_task {
    int64_t number; /* in the order of submission */
    int owner;
    int priority;
    int operand_count;
    traced_operand operands[COPPICE_MAX_OPERANDS];
} traced_task;

/* One end of a transfer. Between two ranks the sends and the receives match in their order. */
typedef struct traced_transfer {
    int64_t before_task; /* the number of the next task of its rank */
    int64_t block;
    int rank;
    int peer;
    bool is_sent;
} traced_transfer;

#endif
