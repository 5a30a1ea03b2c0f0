/* Work that is too small to pay for a task runs at once, on the thread that submits it. The workers
 * stay paused, and the blocks are those of data/at_hand.h.
 *
 * That is for the library's own tasks, while nothing of the context is with StarPU, so no
 * dependency can be missed. A task that is cheaper than its submission always runs so. Dearer ones
 * draw on an *allowance* of time, which bounds what is lost if the workers are needed after all.
 *
 * Beside a GPU, the thread's core takes a task only if all its blocks are plain, and it is about as
 * quick as the GPU. Otherwise the thread may launch the task's kernels itself, and waits for them
 * only when the host or StarPU next needs a block. */
#ifndef RUNTIME_TASKS_CALLING_THREAD_H
#define RUNTIME_TASKS_CALLING_THREAD_H

#include <coppice/task.h>

/* Before a step that costs about `whole`, in that many pieces that could run side by side: all of
 * it then runs on this thread if that is quicker than the workers, and otherwise the workers wake.
 * Without this call only the cheapest tasks do, and none on a GPU. */
void expect_work(coppice_context *context, coppice_cost whole, int64_t pieces);

/* Whether only the calling thread's core has used it so far. */
bool block_is_plain(const coppice_block *data);

/* For submit_task, which has checked it. False if it is left to StarPU. */
bool run_on_calling_thread(coppice_context *context, const coppice_task *work, int count);

#endif
