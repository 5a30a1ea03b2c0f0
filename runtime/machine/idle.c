#include "runtime/machine/idle.h"

#include "runtime/machine/borrowed.h"

#include <math.h>
#include <sched.h>
#include <starpu.h>
#include <time.h>

/* Nothing wakes a sleeper, so it sleeps for a small part of the time that it has been idle: the
 * next task is late by no more than that. Linux sleeps no less than about 50 us. */
static const double SLEEP_PER_IDLE_TIME = 1.0 / 32;
enum { SHORTEST_SLEEP_US = 10, LONGEST_SLEEP_US = 500 };

/* A GPU's thread passes through its loop a few times between two tasks. */
enum { PASSES_BEFORE_SLEEP = 8 };

static int cpu_hook = -1;
static int gpu_hook = -1;
static _Atomic double resumed_at;
static _Thread_local long idle_passes;
static _Thread_local double idle_since;

void note_worker_busy(void)
{
    idle_passes = 0;
}

void note_workers_resumed(void)
{
    resumed_at = starpu_timing_now();
}

static void sleep_for(double microseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = (long)(1e3 * microseconds)}, NULL);
}

void rest_after(double idle_microseconds)
{
    double sleep = idle_microseconds * SLEEP_PER_IDLE_TIME;
    if (sleep < SHORTEST_SLEEP_US) {
        sched_yield();
    } else {
        sleep_for(sleep < LONGEST_SLEEP_US ? sleep : LONGEST_SLEEP_US);
    }
}

static unsigned rest_cpu_worker(void *unused)
{
    (void)unused;
    double now = starpu_timing_now();
    idle_since = idle_passes++ == 0 ? now : idle_since;
    int worker = starpu_worker_get_id();
    if (is_borrowed_worker(worker) &&
        (now - idle_since) * SLEEP_PER_IDLE_TIME >= SHORTEST_SLEEP_US) {
        await_borrowed_task(worker);
        idle_passes = 0;
    } else {
        rest_after(now - fmax(idle_since, resumed_at));
    }
    return 1;
}

static unsigned rest_gpu_thread(void *unused)
{
    (void)unused;
    int id = starpu_worker_get_id();
    if (id >= 0 && starpu_worker_get_type(id) == STARPU_CUDA_WORKER &&
        ++idle_passes > PASSES_BEFORE_SLEEP) {
        sleep_for(SHORTEST_SLEEP_US);
    }
    return 1;
}

void idle_workers_sleep(bool cores_are_short)
{
    cpu_hook = starpu_idle_hook_register(rest_cpu_worker, NULL);
    if (cores_are_short && starpu_cuda_worker_get_count() > 0) {
        gpu_hook = starpu_progression_hook_register(rest_gpu_thread, NULL);
    }
}

void idle_workers_spin(void)
{
    if (cpu_hook >= 0) {
        starpu_idle_hook_deregister(cpu_hook);
    }
    if (gpu_hook >= 0) {
        starpu_progression_hook_deregister(gpu_hook);
    }
    cpu_hook = gpu_hook = -1;
}
