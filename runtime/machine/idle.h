/* Putting idle workers to sleep during a call. StarPU's spin, which starves any thread that has
 * work and no core of its own. It applies only to a StarPU that the library started. */
#ifndef RUNTIME_MACHINE_IDLE_H
#define RUNTIME_MACHINE_IDLE_H

#include <stdbool.h>

/* Between these two, a CPU worker that finds nothing to do gives way, and soon sleeps. A GPU's
 * thread also watches for kernels that end, so it sleeps only where threads outnumber cores. */
void idle_workers_sleep(bool cores_are_short);
void idle_workers_spin(void);

/* For a thread that has polled in vain for that long: give way, or sleep for a small part of it. */
void rest_after(double idle_microseconds);

/* Called by a worker that has found a task. */
void note_worker_busy(void);

/* A pause between two calls does not count as idle time. */
void note_workers_resumed(void);

#endif
