/* Write a run of a block's integers to a caller's array, in its width and base. */
#ifndef CODELETS_ARRAY_EXPORT_H
#define CODELETS_ARRAY_EXPORT_H

#include "runtime/tasks/task.h"

#include <coppice/arrays.h>

/* `count` 32-bit integers of a block, from element `at` on, go to `values` with `addend` added. */
typedef struct integer_export {
    int64_t at;
    int64_t count;
    int32_t addend;
    int bits;
    coppice_memory memory;
    void *values;
} integer_export;

/* `staged` is local, and has room for the caller's form of them. */
void submit_export(coppice_context *context, coppice_block *staged, coppice_block *source,
                   integer_export what);

coppice_task_function export_cuda;

#endif
