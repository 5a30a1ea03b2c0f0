/* The failures of tasks, kept so that the earliest is found whatever the schedule was.
 * A failure is a key: the number of its stage, then its position within the stage. */
#ifndef RUNTIME_FAILURES_H
#define RUNTIME_FAILURES_H

#include "runtime/call.h"
#include "runtime/status.h"

#include <stdatomic.h>

#define NO_FAILURE (~0ULL)

/* A longer graph is settled in parts, which also bounds the tasks that wait in memory. */
enum { MAX_STAGES = 256 };

typedef struct failures {
    unsigned long long *slots; /* one per worker */
    int slot_count;
    bool slots_on_device;
    struct {
        stage_outcome *outcome;
        void *object;
    } stages[MAX_STAGES];
    int stage_count;
    /* A fault of the runtime comes before every other failure. */
    atomic_int fault;
    char fault_message[MESSAGE_CAPACITY];
} failures;

coppice_status failures_create(failures *record, int workers, bool for_gpus);
void failures_free(failures *record);

unsigned long long *failure_slot(failures *record, int worker_id);
unsigned long long current_failure_base(const failures *record);
unsigned long long earliest_failure(const failures *record);
void note_fault(failures *record, coppice_status status, const char *message);

/* Once all tasks have ended and `earliest` is agreed: tell each stage its outcome, forget the
 * stages, and return the status of the failure. */
coppice_status close_stages(failures *record, unsigned long long earliest, bool faulted);

#endif
