/* A submitted task, from submission until it ends or its trace is freed. */
#ifndef RUNTIME_TASKS_JOB_H
#define RUNTIME_TASKS_JOB_H

#include "runtime/tasks/task.h"
#include "runtime/tasks/trace.h"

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
    int64_t position;      /* within its stage */
    int gpu;               /* that it is pinned to, or -1 */
    int worker;            /* that it was given to */
    job_history *history;  /* in the room, behind the arguments; NULL without a trace */
    const void *arguments; /* in the room; or the submitter's own, if it waits for the task */
    alignas(max_align_t) char room[];
} job;

/* Keep what the trace shows of a task that is being submitted. */
void trace_submission(job *record, const coppice_task *work);

/* The same for a block that is being sent to `peer`, or received from it. */
void trace_transfer(const coppice_block *data, int peer, bool is_sent);

#endif
