/* StarPU is one per process, so all contexts share it: the first starts it, or joins the host's,
 * and the last stops it. */
#ifndef RUNTIME_MACHINE_SESSION_H
#define RUNTIME_MACHINE_SESSION_H

#include "runtime/machine/layout.h"

#include <stdatomic.h>

typedef struct session_gpu {
    int device;
    int64_t memory;
    int stream_count;
    int streams[MAX_STREAMS]; /* their workers */
} session_gpu;

typedef struct session {
    const char *scheduler;
    bool pins_host_teams;
    bool place_anywhere;
    int cores;
    int cpu_workers;
    int gpu_count;
    session_gpu gpus[MAX_GPUS];
    struct {
        device_worker device;
        atomic_llong load; /* microseconds of the ready tasks pinned to it */
    } workers[STARPU_NMAXWORKERS];
} session;

session *session_get(void);

/* A process that was forked from one with a context has its memory, but no workers, and locks that
 * nobody will release. There calls fail before they touch StarPU, MPI or a lock. */
bool session_is_forked(void);
coppice_status refuse_if_forked(void);

/* `ranks` may be NULL. */
coppice_status session_join(const coppice_context_options *options, const layout *share,
                            transport *ranks);

/* Closes `ranks` whether or not it has joined. */
void session_leave(transport *ranks, bool has_joined);

/* While any context is awake the workers run, and the BLAS has one thread. */
void session_wake(void);
void session_rest(void);

#endif
