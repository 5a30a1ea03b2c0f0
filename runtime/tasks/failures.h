/* The failures of tasks, kept so that the earliest is found whatever the schedule was.
 *
 * A failure is a key: the number of its stage, then its position within the stage. Tasks that come
 * after a stage's call has ended, such as the program's, get positions above all of its own. Keys
 * mean the same on all ranks. A task is skipped only after a failure with a lower key than its own,
 * so the task with the lowest of all always runs.
 *
 * A *fault* is a failure of the runtime, or a refused task. The first is kept, and has the key 0.
 */
#ifndef RUNTIME_TASKS_FAILURES_H
#define RUNTIME_TASKS_FAILURES_H

#include "runtime/status.h"
#include "runtime/tasks/stage.h"

#include <coppice/task.h>

#include <stdatomic.h>

#define NO_FAILURE (~0ULL)

/* A longer graph is settled in parts, which also bounds the tasks that wait in memory. */
enum { MAX_STAGES = 256 };

typedef struct failures {
    unsigned long long *slots; /* for each worker, the lowest key at which it has failed */
    int slot_count;
    bool slots_on_device; /* they are host memory that kernels can write */
    struct {
        stage_outcome *outcome;
        void *object;
    } stages[MAX_STAGES];
    int stage_count;
    bool stage_is_open;
    unsigned long long loose_count; /* for the positions of tasks outside a stage */
    atomic_ullong reported_key;     /* the earliest of those to fail with a message */
    char report[MESSAGE_CAPACITY];
    atomic_int fault;
    char fault_message[MESSAGE_CAPACITY];
} failures;

coppice_status failures_create(failures *record, int workers, bool for_gpus);
void failures_free(failures *record);

/* On this rank; NO_FAILURE without one. Any thread may call these two. */
unsigned long long earliest_failure(const failures *record);
void note_fault(failures *record, coppice_status status, const char *message);

/* The fault's status, with its message set on this thread; COPPICE_OK if there is none. */
coppice_status recall_fault(const failures *record);

/* Makes a failure, with this thread's message, the fault. Returns `status`. */
coppice_status keep_as_fault(failures *record, coppice_status status);

/* For the task that is being submitted: what it adds a failure's position to. */
unsigned long long next_failure_key(failures *record);
bool is_outside_stage(unsigned long long key);

/* Whether a task with that key, and that position in its order, comes after a failure. */
bool is_skipped(const failures *record, const coppice_codelet *codelet, unsigned long long key,
                int64_t position);

/* Collective: a public call has ended, and with it its stage. */
void leave_stage(failures *record);

/* The status and message of a task outside any stage, if it failed on this rank. */
coppice_status reported_failure(const failures *record, unsigned long long key);

/* Once all tasks have ended and `earliest` is agreed: tell each stage its outcome, forget the
 * stages, and return the status of a failure within one. */
coppice_status close_stages(failures *record, unsigned long long earliest);

#endif
