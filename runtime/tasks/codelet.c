#include "runtime/tasks/codelet.h"

#include "runtime/context.h"

#include <stdarg.h>
#include <stdio.h>

void coppice_fail(const coppice_worker *self, const char *format, ...)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    failures *record = &self->context->failures;
    pthread_mutex_lock(&lock);
    if (self->failure_key < record->reported_key) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(record->report, sizeof record->report, format, arguments);
        va_end(arguments);
        record->reported_key = self->failure_key;
    }
    pthread_mutex_unlock(&lock);
}

/* The slot is this worker's own, so the comparison needs no lock. Others only read it. */
void worker_fail(const coppice_worker *self, int64_t position)
{
    unsigned long long key = self->failure_key + (unsigned long long)position;
    if (key < *self->failure) {
        __atomic_store_n(self->failure, key, __ATOMIC_RELAXED);
    }
}

void worker_fault(const coppice_worker *self, const char *cause)
{
    note_fault(&self->context->failures, COPPICE_RUNTIME_FAULT, cause);
}
