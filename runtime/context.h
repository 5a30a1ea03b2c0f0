/* The context as the runtime's own files see it. Algorithms use the other headers. */
#ifndef RUNTIME_CONTEXT_H
#define RUNTIME_CONTEXT_H

#include "runtime/machine/layout.h"
#include "runtime/machine/owners.h"
#include "runtime/memory.h"
#include "runtime/ranks/lockstep.h"
#include "runtime/ranks/transport.h"
#include "runtime/tasks/failures.h"

#include <pthread.h>

struct coppice_context {
    coppice_context_options options;
    arena memory;
    transport *transport; /* NULL with one rank */
    int rank;
    int ranks;
    int host;
    void *reduction_buffer;

    owner_info *owners;
    int owner_count;
    int *first_owner; /* by rank */

    bool has_session;
    bool is_awake;
    int host_device; /* the caller's current GPU during a call; else -1 */

    pthread_mutex_t lock;
    pthread_cond_t progress;
    int64_t unfinished; /* tasks and transfers */
    int64_t unfinished_tasks;
    int64_t times_settled;
    failures failures;
    struct sequence *sequence; /* of tasks that are not yet submitted */
    held_tasks held;

    bool in_graph; /* between coppice_begin and coppice_end */

    atomic_llong cpu_tasks;
    atomic_llong cuda_tasks;
    int64_t bytes_sent;
    double created_at;
    int64_t block_count;
    int64_t programs_blocks; /* made by it, or lent to it */
    int64_t promised_bytes;  /* of host memory, to the program's blocks that are still unused */
    int64_t traced_count;
    bool trace_has_gap;           /* for want of memory */
    _Atomic(struct job *) traced; /* the latest task to end */
    struct traced_transfer *transfers;
    int64_t transfer_count;
};

/* Collective. Takes over `ranks`, which may be NULL. */
coppice_status context_create(transport *ranks, job_scope scope,
                              const coppice_context_options *options, coppice_context **created);

coppice_status owners_discover(coppice_context *context);

/* Before any use of StarPU: the workers may be paused. */
void context_wake(coppice_context *context);

void context_note_started(coppice_context *context);
void context_note_finished(void *finished);
/* The same for tasks, of which only so many wait in memory: starting one more blocks. That cannot
 * deadlock, since no task depends on anything that any rank submits after it. */
enum { TASK_WINDOW = 1 << 15 };
void context_note_task_started(coppice_context *context);
void context_note_task_finished(void *finished);

bool context_is_idle(coppice_context *context);
void context_drain(coppice_context *context);

#endif
