/* The life of a call into the library: its stages, and waiting for its tasks.
 *
 * A public call enters, checks its arguments, submits tasks and finishes. Finishing *settles*: it
 * waits for the tasks, and gives every rank the earliest failure. Between coppice_begin and
 * coppice_end, which is a *task graph*, or graph for short, finishing does not wait, and a failure
 * comes out later.
 *
 * A function that is marked collective must be called by every rank, in the same order. */
#ifndef RUNTIME_CALL_H
#define RUNTIME_CALL_H

#include "runtime/tasks/stage.h"

#include <coppice/context.h>

#include <stdbool.h>

/* Collective. A public call does this before it uses a block, waits or sends anything; agree,
 * allocate_object, require_memory and settle start with it. It submits the program's tasks that
 * were held, and fails only in a forked process. */
coppice_status enter_call(coppice_context *context);

/* For a submission that names no context; coppice_end repeats it. `cause` is static text. */
coppice_status refuse_without_context(const char *cause);

/* Collective. The tasks submitted from now on may fail, and failures are `object`'s to explain. */
void open_stage(coppice_context *context, stage_outcome *outcome, void *object);

/* Collective. Wait for this context's tasks and transfers, and agree on their earliest failure.
 * Within a graph that then becomes the fault. */
coppice_status settle(coppice_context *context);

/* Whether the runtime has failed on this rank, so that finished tasks may have been skipped. */
coppice_status fault_so_far(const coppice_context *context);

/* Collective. End a public call whose agreed status so far is `status`. Outside coppice_begin and
 * coppice_end this settles, and gives the cores and the BLAS back to the host. */
coppice_status finish_call(coppice_context *context, coppice_status status);

/* Collective. Around the freeing of an object, which has no status to give: the first waits for all
 * tasks, and a failure is left for the next call that has one. */
void start_freeing(coppice_context *context);
void finish_freeing(coppice_context *context);

/* Wait for this rank's tasks and transfers. Their failures stay until the ranks settle. */
void wait_for_tasks(coppice_context *context);

/* Let idle workers sleep, as before a long serial step; the next task wakes them. */
void rest_workers(coppice_context *context);

/* Once this has risen, all that was submitted before has finished. */
int64_t times_settled(const coppice_context *context);

/* Whether this call is within a graph, and so should not wait for its results. */
bool only_submitting(const coppice_context *context);

/* To the program's log function, if it gave one. */
void log_warning(const coppice_context *context, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Submit the tasks that were joined so far (tasks/sequence.h), so that the next start a new
 * sequence. Anything else that uses a block or waits does this by itself. */
void end_sequence(coppice_context *context);

#endif
