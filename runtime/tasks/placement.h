/* Which of its rank's workers may run a task. The policy chooses among those.
 *
 * A task of a GPU is *pinned* to a stream of that GPU, so that its data stays there. But if the
 * rank's cores can do a good part of such work, and one would end this task no later than the GPU,
 * it is *offered* to the cores and the streams alike. That is decided when the task is ready, since
 * only then is it known how much work lies before it. An urgent task, or one in a sequence, is
 * never offered.
 *
 * The other exceptions are a task without a CUDA function, one that a core finishes much sooner,
 * and COPPICE_PLACE=any. */
#ifndef RUNTIME_TASKS_PLACEMENT_H
#define RUNTIME_TASKS_PLACEMENT_H

#include <coppice/task.h>

#include <starpu.h>

typedef struct placement {
    int gpu;        /* of this rank, whose task it is; -1 if any worker that can run it may */
    bool may_offer; /* as far as its cost tells */
    bool is_offered;
    bool is_borrowing; /* pinned to a borrowed worker */
    /* The microseconds that it takes on a core, on an idle GPU, and on a stream of a busy one. */
    float on_core;
    float on_gpu;
    float on_stream;
    float moving; /* its blocks over the bus */
} placement;

/* Some policies abort on a time that is negative or not a number. */
coppice_cost plausible_cost(const coppice_task *work);

/* Limits the workers of a task whose blocks have `bytes` in all. */
placement place_task(const coppice_context *context, const coppice_task *work,
                     const coppice_block *first, int64_t bytes, struct starpu_task *submitted);

/* For a task that has a GPU. */
void place_ready_task(placement *where, struct starpu_task *ready);

void note_task_ended(const placement *where, int worker);

/* Whether StarPU must ask the second about each worker. */
bool needs_limits(const placement *where);
bool allows_worker(const placement *where, int worker);

#endif
