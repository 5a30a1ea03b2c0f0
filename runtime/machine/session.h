/* machine/ finds this rank's share of the host's cores and GPUs, starts StarPU on it, and leaves
 * the program's own settings as they were. layout.h divides the host, startup.h starts StarPU, and
 * owners.h gives algorithms the result.
 *
 * The session is the running StarPU. That is one per process, so all contexts share it: the first
 * starts it, or joins the program's, and the last stops it. Only the first context's layout and
 * settings count. While the session lasts, workers read its description without a lock. */
#ifndef RUNTIME_MACHINE_SESSION_H
#define RUNTIME_MACHINE_SESSION_H

#include "runtime/machine/layout.h"
#include "runtime/speed/cost.h"

#include <stdatomic.h>

typedef struct session_gpu {
    int device;     /* CUDA's number */
    int64_t memory; /* the budget, in bytes */
    uint32_t model;
    speed speed;
    atomic_llong load; /* microseconds of its ready tasks */
    int stream_count;
    int streams[MAX_STREAMS]; /* their workers */
} session_gpu;

typedef struct session {
    const char *scheduler;
    bool pins_host_teams; /* the policy would not spread them over the cores by itself */
    bool place_anywhere;
    bool always_shares;
    bool mpi_reaches_gpus; /* by the user's word */
    int cores;
    int lent_cores; /* in the layout that it was started for */
    int cpu_workers;
    speed core; /* zeros until it is measured */
    int gpu_count;
    session_gpu gpus[MAX_GPUS];
    device_worker launcher; /* for the calling threads, if there is just one GPU */
    atomic_bool has_free_launcher;
    struct {
        device_worker device;
        atomic_llong load; /* microseconds of the ready tasks pinned to it */
    } workers[STARPU_NMAXWORKERS];
} session;

session *session_get(void);

/* Measured at the first call: only a context with a GPU needs it. */
speed session_core_speed(void);

/* A process that was forked from one with a context has its memory, but no workers, and locks that
 * nobody will release. There calls fail before they touch StarPU, MPI or a lock. */
bool session_is_forked(void);
coppice_status refuse_if_forked(void);

/* `ranks` may be NULL. It fails on each rank by itself, so the caller agrees on the status. */
coppice_status session_join(const coppice_context_options *options, const layout *share,
                            transport *ranks);

/* Closes `ranks` whether or not it has joined. */
void session_leave(transport *ranks, bool has_joined);

/* While any context is awake the workers run. The two calls come in pairs. A StarPU that the
 * program started is never paused. */
void session_wake(void);
void session_rest(void);

/* Likewise, the BLAS has one thread while any context holds it. */
void session_hold_blas(void);
void session_release_blas(void);

/* Between these, no context wakes or pauses the workers. */
void session_lock(void);
void session_unlock(void);

/* Ready this thread to launch kernels. False if there is no launcher, if another thread has it, or
 * if the program's own CUDA state is in the way. */
bool session_take_launcher(void);
void session_return_launcher(void);

#endif
