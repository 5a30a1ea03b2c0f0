/* A *stage* is the tasks of one step of a call that can find that the input has no answer, such as
 * a factorisation. A task has no message to give, only a *position* in the algorithm's own order,
 * such as a column. The stage's outcome function turns the lowest position into a message. */
#ifndef RUNTIME_TASKS_STAGE_H
#define RUNTIME_TASKS_STAGE_H

#include <coppice/status.h>

#include <stdint.h>

#define STAGE_SKIPPED ((int64_t)-1)

/* Tells `object`, on every rank, that its stage did not succeed: a task failed at `position`, and
 * the function returns the status and sets the message; or it was STAGE_SKIPPED after an earlier
 * failure, and the result is ignored. It may be collective, but submits nothing. */
typedef coppice_status stage_outcome(void *object, int64_t position);

#endif
