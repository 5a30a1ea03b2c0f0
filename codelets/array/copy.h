/* Copy between an array and memory of the caller's, on the host or on a GPU. */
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
void submit_bytes_out(coppice_context *context, coppice_block *source, void *to,
                      coppice_memory memory, int64_t bytes);

/* Check a caller's array, and wait for the work that the caller queued on it. */
coppice_status accept_caller_array(const void *values, coppice_memory memory, void *stream);

/* Copy from either kind of memory to the host at once, as index arrays need. */
coppice_status copy_to_host(void *to, const void *from, coppice_memory memory, int64_t bytes);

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

/* The two ends of a copy, with strides in bytes. */
typedef struct copy_ends {
    char *to;
    size_t to_stride;
    const char *from;
    size_t from_stride;
    size_t run_bytes;
} copy_ends;

copy_ends ends_of_copy(const copy_arguments *copy, void *data);
coppice_task_function copy_cuda;

#endif
