#include "runtime/idle.h"

#include <starpu.h>
#include <time.h>

/* A worker passes through its loop a few times between two tasks. */
enum { PASSES_BEFORE_SLEEP = 8, SHORTEST_SLEEP_NS = 10000, LONGEST_SLEEP_NS = 500000 };

static int hook = -1;
static _Thread_local long idle_passes;

void note_worker_busy(void)
{
    idle_passes = 0;
}

static unsigned sleep_if_idle(void *unused)
{
    (void)unused;
    int id = starpu_worker_get_id();
    if (id >= 0 && ++idle_passes > PASSES_BEFORE_SLEEP) {
        long nanoseconds = SHORTEST_SLEEP_NS * (idle_passes - PASSES_BEFORE_SLEEP);
        /* A GPU's thread is never idle for certain: it also watches for kernels that end. */
        long longest =
            starpu_worker_get_type(id) == STARPU_CPU_WORKER ? LONGEST_SLEEP_NS : SHORTEST_SLEEP_NS;
        nanosleep(&(struct timespec){.tv_nsec = nanoseconds < longest ? nanoseconds : longest},
                  NULL);
    }
    return 1;
}

void idle_workers_sleep(void)
{
    hook = starpu_progression_hook_register(sleep_if_idle, NULL);
}

void idle_workers_spin(void)
{
    if (hook >= 0) {
        starpu_progression_hook_deregister(hook);
        hook = -1;
    }
}
