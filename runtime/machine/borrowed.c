#include "runtime/machine/borrowed.h"

#include <pthread.h>
#include <starpu.h>
#include <stdatomic.h>

static atomic_int count;
static atomic_int first; /* a type's workers have consecutive numbers */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_changed = PTHREAD_COND_INITIALIZER;
static int on_their_way[STARPU_NMAXWORKERS];

void set_workers_aside(int workers)
{
    pthread_mutex_lock(&lock);
    first =
        starpu_worker_get_by_type(STARPU_CPU_WORKER, (int)starpu_cpu_worker_get_count() - workers);
    count = workers;
    pthread_cond_broadcast(&has_changed);
    pthread_mutex_unlock(&lock);
}

int borrowed_worker_count(void)
{
    return count;
}

bool is_borrowed_worker(int worker)
{
    return worker >= first && worker < first + count;
}

void count_borrowed_task(int worker, int change)
{
    pthread_mutex_lock(&lock);
    on_their_way[worker] += change;
    if (change > 0) {
        pthread_cond_broadcast(&has_changed);
    }
    pthread_mutex_unlock(&lock);
}

void await_borrowed_task(int worker)
{
    pthread_mutex_lock(&lock);
    while (is_borrowed_worker(worker) && on_their_way[worker] == 0) {
        pthread_cond_wait(&has_changed, &lock);
    }
    pthread_mutex_unlock(&lock);
}
