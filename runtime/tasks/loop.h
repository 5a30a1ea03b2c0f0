/* A loop over host memory, shared among a team of tasks on this rank's cores. It is for irregular
 * work on arrays outside blocks. The range is cut into *portions*, and each *member* of the team
 * takes the next one that is left. Which member gets a portion depends on the schedule. */
#ifndef RUNTIME_TASKS_LOOP_H
#define RUNTIME_TASKS_LOOP_H

#include "runtime/tasks/host_team.h"

typedef struct portion {
    int64_t number;
    int64_t first;
    int64_t end;
    int member; /* below loop_members; a member takes its portions one by one, in order */
    struct loop_scratch *scratch;
} portion;

/* The member's own memory until the loop ends; NULL on failure. It starts as zeros, and keeps its
 * content from portion to portion unless more is asked for. */
void *portion_scratch(portion part, int64_t count, size_t size);

/* It may allocate, but not from an arena that others use, and touches no block or store. */
typedef coppice_status loop_body(void *object, portion part);

/* Static, because a trace keeps its name. */
typedef struct host_loop {
    coppice_codelet kind;
    loop_body *body;
} host_loop;

#define HOST_LOOP(title, function)                                                                 \
    {                                                                                              \
        HOST_TEAM_CODELET(title), function                                                         \
    }

/* Waits; not collective. Cut [0, count) into portions of `grain`, and start them in order. The
 * result and the message are those of the first portion that fails; later ones may be left out.
 *
 * The calling thread does it all if there is one portion or one core, or if `context` is NULL, as
 * it must be within a task. Workers that were at rest are so again afterwards. */
coppice_status run_loop(coppice_context *context, const host_loop *loop, void *object,
                        int64_t count, int64_t grain);

/* The same, but the calling thread calls `chore` while the team works, or else before the loop. */
coppice_status run_loop_beside(coppice_context *context, const host_loop *loop, void *object,
                               int64_t count, int64_t grain, void chore(void *object));

/* At least 1. */
int loop_members(const coppice_context *context);

/* For a loop whose result does not depend on its portions, and which reads or writes `work` array
 * elements in all: a grain that gives each core several portions, but none too short to pay. */
int64_t loop_grain(const coppice_context *context, int64_t count, int64_t work);

#endif
