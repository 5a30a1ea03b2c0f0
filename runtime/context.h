/* The runtime runs tasks on blocks of data, over StarPU, and knows no algorithm. This folder has
 * the context and the life of a call. Below it are machine/ (cores, GPUs, starting StarPU), speed/
 * (rates and shares), data/ (blocks and their memory), tasks/ (submitting and running) and ranks/
 * (several processes). docs/runtime.md shows how they work together.
 *
 * This header is the context as the runtime's own files see it; algorithms use the other headers.
 * One thread at a time makes calls on a context, and changes it without a lock. Other threads
 * change only `unfinished`, `failures` and the atomic fields. */
#ifndef RUNTIME_CONTEXT_H
#define RUNTIME_CONTEXT_H

#include "runtime/memory.h"
#include "runtime/ranks/transport.h"
#include "runtime/tasks/failures.h"

/* The program's tasks that wait until the ranks have compared them; see ranks/lockstep.h. */
typedef struct held_tasks {
    struct held_task *tasks;
    int count;
    arena arguments;
    int64_t released; /* since coppice_begin */
    /* The ranks are out of step: they drop their tasks, and compare none until all have settled. */
    bool has_diverged;
} held_tasks;

enum { MOST_HELD_BLOCKS = 64 };

/* See data/at_hand.h. */
typedef struct blocks_at_hand {
    bool is_allowed;   /* by the settings, and by having one rank and no trace */
    bool is_at_rest;   /* never unless it is allowed */
    bool has_launcher; /* the session's, on whose stream kernels may be using the held blocks */
    unsigned node;     /* StarPU's, where they are held */
    int64_t held_bytes;
    int held_count;
    coppice_block *held[MOST_HELD_BLOCKS];
} blocks_at_hand;

struct coppice_context {
    coppice_context_options options;
    arena memory;
    transport *transport; /* NULL with one rank */
    int rank;
    int ranks;
    int host; /* the lowest rank on this one's host */
    /* See ranks/leads.h. A lead also borrows the cores of ranks that have no share of any work. */
    int borrowed_workers;
    bool always_borrows;
    bool is_among_leads;
    /* REDUCTION_LIMIT bytes for each rank, so that small collectives cannot run out of memory. */
    void *reduction_buffer;

    struct owner_info *owners;
    int owner_count;
    int *first_owner; /* by rank */
    int64_t least_gpu_memory;

    bool has_session;
    bool is_awake;   /* it keeps the workers running */
    bool holds_blas; /* to one thread */
    int host_device; /* the caller's current GPU during a call; else -1 */

    backlog unfinished;
    int64_t times_settled;
    failures failures;
    struct sequence *sequences; /* by owner: tasks that are not yet submitted */
    /* Set while those have any. Through it blocks end them without depending on tasks. */
    void (*submit_sequences)(coppice_context *context);
    held_tasks held;

    /* See tasks/calling_thread.h. The last two start anew with every call or graph. */
    blocks_at_hand at_hand;
    bool is_announced;
    double allowance_used;

    bool in_graph; /* between coppice_begin and coppice_end */

    atomic_llong cpu_tasks;
    atomic_llong cuda_tasks;
    int64_t bytes_sent;
    int64_t bytes_landing; /* received straight on a GPU, since the tasks last settled */
    double created_at;
    int64_t block_count;     /* ever made */
    int64_t programs_blocks; /* made by the program, or lent to it */
    int64_t promised_bytes;  /* of host memory, to the program's blocks that are still unused */
    int64_t traced_count;    /* tasks submitted */
    bool trace_has_gap;      /* for want of memory */
    _Atomic(struct job *) traced; /* the latest task to end */
    struct traced_transfer *transfers;
    int64_t transfer_count;
};

/* Before any use of StarPU: the workers may be paused. */
void context_wake(coppice_context *context);

/* The parts of that which the calling thread needs before it calls the BLAS, or selects a GPU. */
void context_hold_blas(coppice_context *context);
void context_note_device(coppice_context *context);

/* Submit the open sequences, if there are any. StarPU does not know their tasks until then, so
 * whatever uses a block or waits does this first. */
void context_end_sequence(coppice_context *context);

#endif
