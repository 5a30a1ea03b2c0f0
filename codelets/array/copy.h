/* Copy between an array and memory of the caller's, on the host or on a GPU. That memory is no
 * block, so StarPU orders nothing on it, and it must last until the task has run. These tasks run
 * even after a failure. */
#ifndef CODELETS_ARRAY_COPY_H
#define CODELETS_ARRAY_COPY_H

#include "codelets/array/array.h"

#include <coppice/arrays.h>

/* The caller's side, and the rows of the array that it stands for. */
typedef struct caller_rows {
    double *values;
    int64_t stride;
    coppice_memory memory;
    int32_t first;
    int32_t count;
} caller_rows;

/* The array is local. Its other rows keep their values. */
void submit_copy_in(coppice_context *context, array target, caller_rows from);
void submit_copy_out(coppice_context *context, array source, caller_rows to);

/* The first `bytes` of a local block. Copying in leaves the rest of it undefined. */
void submit_bytes_in(coppice_context *context, coppice_block *target, const void *from,
                     coppice_memory memory, int64_t bytes);

/* `bytes` of a local block, from `start` on. */
void submit_bytes_out(coppice_context *context, coppice_block *source, int64_t start, void *to,
                      coppice_memory memory, int64_t bytes);

/* Check a caller's array, and wait for the work that the caller queued on it. */
coppice_status accept_caller_array(const void *values, coppice_memory memory, void *stream);

/* Copy between the host and a caller's array in `memory`, either way, and wait. */
coppice_status copy_now(void *to, const void *from, coppice_memory memory, int64_t bytes);

typedef struct byte_copy {
    void *to;
    const void *from;
    size_t bytes; /* may be 0 */
} byte_copy;

/* Within a task, between a block and a caller's array in `memory`. False after a fault. */
bool copy_on_core(const coppice_worker *self, byte_copy copy, coppice_memory memory);
void copy_on_gpu(const coppice_worker *self, byte_copy copy);

/* `runs` runs of bytes; ours start at `our_start` in the block. */
typedef struct copy_arguments {
    char *theirs;
    coppice_memory memory;
    bool inward;
    int32_t runs;
    int64_t run_bytes;
    int64_t our_start;
    int64_t our_stride;
    int64_t their_stride;
} copy_arguments;

byte_copy copy_of_run(const copy_arguments *copy, void *data, int64_t run);
coppice_task_function copy_cuda;

#endif
