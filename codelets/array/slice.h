/* Copy a run of bytes from one block to another. */
#ifndef CODELETS_ARRAY_SLICE_H
#define CODELETS_ARRAY_SLICE_H

#include "runtime/tasks/task.h"

/* `piece` gets `bytes` of `whole`, from `start` on, so that only they travel. */
void submit_slice(coppice_context *context, coppice_block *piece, coppice_block *whole,
                  int64_t start, int64_t bytes);

/* `bytes` of `piece` replace those of `whole` from `start` on. These tasks form a team. */
void submit_paste(coppice_context *context, coppice_block *whole, int64_t start,
                  coppice_block *piece, int64_t bytes);

typedef struct slice_arguments {
    int64_t to;
    int64_t from;
    int64_t bytes;
} slice_arguments;

coppice_task_function slice_cuda;

#endif
