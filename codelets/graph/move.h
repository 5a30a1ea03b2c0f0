/* Copy a run of elements into a block of its own, or out to the caller. */
#ifndef CODELETS_GRAPH_MOVE_H
#define CODELETS_GRAPH_MOVE_H

#include "runtime/task.h"

#include <coppice/arrays.h>

/* `piece` gets `bytes` of `whole`, from `start` on, so that only they travel. */
void submit_slice(coppice_context *context, coppice_block *piece, coppice_block *whole,
                  int64_t start, int64_t bytes);

/* Copy `bytes` of a local block, from `start` on, to memory of the host. */
void submit_read_out(coppice_context *context, coppice_block *whole, int64_t start, int64_t bytes,
                     void *host);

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

ON_HOST_AND_DEVICE static inline void export_integer(const integer_export *what,
                                                     const int32_t *source, void *to, int64_t i)
{
    int32_t value = source[what->at + i] + what->addend;
    if (what->bits == 64) {
        ((int64_t *)to)[i] = value;
    } else {
        ((int32_t *)to)[i] = value;
    }
}

typedef struct slice_arguments {
    int64_t start;
    int64_t bytes;
    void *host; /* if NULL, the first block */
} slice_arguments;

coppice_task_function slice_cuda, export_cuda;

#endif
