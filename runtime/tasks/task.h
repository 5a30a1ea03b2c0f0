/* tasks/ takes a task from its submission to its end. submit_task checks it and posts the transfers
 * of its inputs. sequence.h may join it to others, placement.h limits the workers that may take it,
 * job.h runs it, and failures.h keeps its failure. For host work outside blocks there is loop.h.
 *
 * A task runs at the owner of its first operand, and that rank owns all that it writes.
 * An algorithm may leave out a task that does not concern its rank: the rank that runs it and those
 * that own its inputs submit it. A rank that has a copy of an output must submit it too, or have
 * dropped the copy. */
#ifndef RUNTIME_TASKS_TASK_H
#define RUNTIME_TASKS_TASK_H

#include "runtime/data/block.h"
#include "runtime/speed/cost.h"
#include "runtime/tasks/codelet.h"

static inline bool needs_content(coppice_mode mode)
{
    return mode == COPPICE_READ || mode == COPPICE_READ_WRITE;
}

/* As coppice_submit, but at once: the ranks do not compare the library's own tasks. A refusal is
 * also kept as the fault, so a loop of submissions may ignore the status. */
coppice_status submit_task(coppice_context *context, const coppice_task *work);

/* The same with up to LONGEST_TASK operands (job.h), in place of the task's own. Those beyond
 * COPPICE_MAX_OPERANDS are only read, and have content on the rank that runs it. */
void submit_long_task(coppice_context *context, coppice_task work, const coppice_operand *operands,
                      int count);

/* The checks of submit_task alone, for a task that is submitted later. */
coppice_status check_task(coppice_context *context, const coppice_task *work);

/* Unless `status` is COPPICE_OK, the next call that waits fails with it too. Returns it. */
coppice_status refuse_submission(coppice_context *context, coppice_status status);

/* The host memory that StarPU's records of so many blocks and tasks take. */
int64_t bookkeeping_bytes(int64_t blocks, int64_t tasks);

#endif
