/* Steps of host work, each shared out among a team of tasks on this rank's cores. They work on
 * host memory outside blocks, and so have no CUDA implementation. For one step, see loop.h.
 *
 * A step has *items*, which its tasks take in order until none is left. A rank without CPU workers
 * does them on the calling thread. No call is collective. */
#ifndef RUNTIME_TASKS_HOST_TEAM_H
#define RUNTIME_TASKS_HOST_TEAM_H

#include "runtime/data/block.h"
#include "runtime/status.h"
#include "runtime/tasks/codelet.h"

#include <stdatomic.h>

typedef void team_chore(void *object, int item);

/* The CPU function of every codelet that a host team runs. */
coppice_task_function do_chores;

#define HOST_TEAM_CODELET(title)                                                                   \
    {                                                                                              \
        .name = (title), .cpu = do_chores, .never_skipped = true                                   \
    }

enum { MOST_TEAM_STEPS = 2 };

typedef struct team_step {
    team_chore *chore;
    void *object;
    int items;
    atomic_int taken;
    const struct team_step *before;
} team_step;

typedef struct host_team {
    store blocks;
    coppice_block *turn; /* holds nothing; it orders the steps */
    int cores;
    double item_bytes;
    int step_count;
    team_step steps[MOST_TEAM_STEPS];
} host_team;

/* `item_bytes` is the cost of an item, for the policy. Close the team even if this fails. */
coppice_status host_team_open(host_team *team, coppice_context *context, double item_bytes);
void host_team_close(host_team *team);

/* After the step before it, do the chore for the items 0 .. `items` - 1. Returns at once. At
 * most MOST_TEAM_STEPS come between two waits, and the team must not move until the wait. */
void host_team_submit(host_team *team, const coppice_codelet *kind, team_chore *chore, void *object,
                      int items);
coppice_status host_team_wait(host_team *team);

#endif
