#include "runtime/tasks/backlog.h"

/* Waking for every task would cost the workers more than the window saves. */
enum { WINDOW_REOPENS_AT = TASK_WINDOW - TASK_WINDOW / 8 };

void backlog_add(backlog *work, work_kind kind)
{
    pthread_mutex_lock(&work->lock);
    bool is_full = kind == TASK_WORK && work->tasks >= TASK_WINDOW;
    while (is_full && work->tasks > WINDOW_REOPENS_AT) {
        pthread_cond_wait(&work->has_shrunk, &work->lock);
    }
    work->count++;
    work->tasks += kind == TASK_WORK;
    pthread_mutex_unlock(&work->lock);
}

void backlog_remove(backlog *work, work_kind kind)
{
    pthread_mutex_lock(&work->lock);
    bool reopens = kind == TASK_WORK && --work->tasks == WINDOW_REOPENS_AT;
    if (--work->count == 0 || reopens) {
        pthread_cond_broadcast(&work->has_shrunk);
    }
    pthread_mutex_unlock(&work->lock);
}

bool backlog_is_empty(backlog *work)
{
    pthread_mutex_lock(&work->lock);
    bool is_empty = work->count == 0;
    pthread_mutex_unlock(&work->lock);
    return is_empty;
}

void backlog_await_empty(backlog *work)
{
    pthread_mutex_lock(&work->lock);
    while (work->count > 0) {
        pthread_cond_wait(&work->has_shrunk, &work->lock);
    }
    pthread_mutex_unlock(&work->lock);
}
