/* Submitting tasks. Their order of submission and their blocks' modes give the task graph. */
#ifndef RUNTIME_TASK_H
#define RUNTIME_TASK_H

#include "runtime/block.h"
#include "runtime/codelet.h"
#include "runtime/cost.h"

/* What StarPU takes without allocating. */
enum { MAX_OPERANDS = 8 };

typedef struct operand {
    block *data;
    access_mode mode;
} operand;

/* Where a task stands in its algorithm. */
typedef struct task_order {
    int priority;     /* higher runs first */
    int64_t position; /* it is skipped after a failure at an earlier position */
    /* It needs the task before it, and leaves nothing to run beside it: the two may be joined. */
    bool in_sequence;
    /* It uses memory besides its blocks, which only its owner's workers reach. */
    bool stays_at_owner;
} task_order;

typedef struct task {
    const struct codelet *codelet;
    operand operands[MAX_OPERANDS]; /* up to the first without a block; the first is an output */
    const void *arguments;          /* copied */
    size_t argument_bytes;
    struct cost cost;
    task_order order;
} task;

#define ARGUMENTS(value) .arguments = &(value), .argument_bytes = sizeof(value)

static inline int operand_count(const task *work)
{
    int count = 0;
    while (count < MAX_OPERANDS && work->operands[count].data != NULL) {
        count++;
    }
    return count;
}

/* The task runs at the owner of its first operand, whose rank owns all its outputs. That rank and
 * the ranks that own its inputs submit it; any other rank may. A rank that has a copy of an output
 * must submit it too, or have dropped the copy. */
void submit(coppice_context *context, const task *work);

/* The host memory that StarPU's records of so many blocks and tasks take. */
int64_t bookkeeping_bytes(int64_t blocks, int64_t tasks);

#endif
