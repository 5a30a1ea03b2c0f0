/* A count of the work that has been submitted and has not ended. A call waits on its context's
 * count, since StarPU would also wait for other contexts' tasks and for the program's own.
 *
 * Work is added before StarPU gets it, and removed by its callback. The removal is the callback's
 * last use of the context, which may be freed as soon as the count is zero. */
#ifndef RUNTIME_TASKS_BACKLOG_H
#define RUNTIME_TASKS_BACKLOG_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* Only so many tasks wait in memory: adding one more blocks. That cannot deadlock, since no task
 * depends on anything that any rank submits after it. */
enum { TASK_WINDOW = 1 << 15 };

/* Other work is a transfer between ranks, or a barrier or an eviction on a block. */
typedef enum work_kind { TASK_WORK, OTHER_WORK } work_kind;

typedef struct backlog {
    pthread_mutex_t lock;
    pthread_cond_t has_shrunk;
    int64_t count;
    int64_t tasks; /* among them */
} backlog;

#define EMPTY_BACKLOG                                                                              \
    {                                                                                              \
        PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0, 0                                  \
    }

void backlog_add(backlog *work, work_kind kind);
void backlog_remove(backlog *work, work_kind kind);
bool backlog_is_empty(backlog *work);
void backlog_await_empty(backlog *work);

#endif
