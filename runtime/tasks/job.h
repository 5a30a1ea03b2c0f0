/* A job is a task of this rank as StarPU has it, from submission until it ends or its trace is
 * freed. StarPU sees the same codelet for all of them. That skips the task after an earlier
 * failure, or else calls the task's own function. */
#ifndef RUNTIME_TASKS_JOB_H
#define RUNTIME_TASKS_JOB_H

#include "runtime/tasks/codelet.h"
#include "runtime/tasks/placement.h"
#include "runtime/tasks/traced.h"

#include <stdalign.h>

/* What only a traced task keeps. */
typedef struct job_history {
    struct job *previous; /* the task that ended before it */
    double start;
    double end;
    traced_task task;
} job_history;

/* It is kept small: allocating it is most of what a task costs beyond StarPU's own work. */
typedef struct job {
    coppice_context *context;
    const coppice_codelet *codelet;
    coppice_cost cost;
    unsigned long long failure_key;
    int64_t position; /* within its stage */
    placement where;
    int worker;            /* that it was given to */
    job_history *history;  /* in the room, behind the arguments; NULL without a trace */
    const void *arguments; /* in the room; or the submitter's own, if it waits for the task */
    alignas(max_align_t) char room[];
} job;

/* The most operands of a sequence or a long task. */
enum { LONGEST_TASK = 512 };

/* Hand a task of this rank to StarPU, with `operands` instead of its own. It has been checked,
 * and its inputs are here or on their way. The call waits while TASK_WINDOW tasks are unfinished.
 */
void submit_job(coppice_context *context, const coppice_task *work, const coppice_operand *operands,
                int count);

#endif
