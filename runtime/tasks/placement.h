/* Which of its rank's workers may run a task. A task of a GPU is pinned to that GPU, so that its
 * data stays there under any policy. The exceptions are a task without a CUDA function, one that a
 * core finishes much sooner, and COPPICE_PLACE=any. */
#ifndef RUNTIME_TASKS_PLACEMENT_H
#define RUNTIME_TASKS_PLACEMENT_H

#include <coppice/task.h>

#include <starpu.h>

/* Limit the workers that the policy may choose from, for a task whose blocks have `bytes` in all.
 * Returns the GPU of this rank that it is pinned to, or -1. */
int place_task(const coppice_context *context, const coppice_task *work, const coppice_block *first,
               int64_t bytes, struct starpu_task *submitted);

#endif
