/* Submitting tasks, with submit_task. An algorithm may leave out a task that does not concern
 * its rank: the rank that runs it and those that own its inputs submit it. A rank that has a copy
 * of an output must submit it too, or have dropped the copy. */
#ifndef RUNTIME_TASKS_TASK_H
#define RUNTIME_TASKS_TASK_H

#include "runtime/data/block.h"
#include "runtime/machine/cost.h"
#include "runtime/tasks/codelet.h"

static inline int operand_count(const coppice_task *work)
{
    int count = 0;
    while (count < COPPICE_MAX_OPERANDS && work->operands[count].data != NULL) {
        count++;
    }
    return count;
}

static inline bool needs_content(coppice_mode mode)
{
    return mode == COPPICE_READ || mode == COPPICE_READ_WRITE;
}

/* As coppice_submit, but at once: the ranks do not compare the library's own tasks. */
coppice_status submit_task(coppice_context *context, const coppice_task *work);

/* Unless `status` is COPPICE_OK, the next call that waits fails with it too. Returns it. */
coppice_status refuse_submission(coppice_context *context, coppice_status status);

/* The host memory that StarPU's records of so many blocks and tasks take. */
int64_t bookkeeping_bytes(int64_t blocks, int64_t tasks);

#endif
