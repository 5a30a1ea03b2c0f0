/* Steps of host work, each shared out among a team of tasks on this rank's cores. They work on
 * host memory outside blocks, and so have no CUDA implementation. For one step, see loop.h. */
#ifndef RUNTIME_CREW_H
#define RUNTIME_CREW_H

#include "runtime/block.h"
#include "runtime/codelet.h"
#include "runtime/status.h"

#include <stdatomic.h>

typedef void crew_chore(void *object, int item);

/* The CPU function of every codelet that a crew runs. */
coppice_task_function do_chores;

#define CREW_CODELET(title)                                                                        \
    {                                                                                              \
        .name = (title), .cpu = do_chores, .never_skipped = true                                   \
    }

enum { MOST_CREW_STEPS = 2 };

typedef struct crew_step {
    crew_chore *chore;
    void *object;
    int items;
    atomic_int taken;
    const struct crew_step *before;
} crew_step;

typedef struct crew {
    store blocks;
    coppice_block *turn; /* holds nothing; it orders the steps */
    int cores;
    double item_bytes;
    int step_count;
    crew_step steps[MOST_CREW_STEPS];
} crew;

/* `item_bytes` is the cost of an item, for the policy. Close the crew even if this fails. */
coppice_status crew_open(crew *team, coppice_context *context, double item_bytes);
void crew_close(crew *team);

/* After the step before it, do the chore for the items 0 .. `items` - 1. Returns at once. */
void crew_submit(crew *team, const coppice_codelet *kind, crew_chore *chore, void *object,
                 int items);
coppice_status crew_wait(crew *team);

/* A message belongs to its thread, and a failure must wait for those of earlier items. */
typedef struct kept_failure {
    coppice_status status;
    char message[MESSAGE_CAPACITY];
} kept_failure;

void keep_failure(kept_failure *failure, coppice_status status);

/* Gives the status, and sets this thread's message. */
coppice_status recall_failure(const kept_failure *failure);

#endif
