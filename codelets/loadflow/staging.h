/* Copying a batch's rows between the caller's arrays and blocks, on rank 0. */
#ifndef CODELETS_LOADFLOW_STAGING_H
#define CODELETS_LOADFLOW_STAGING_H

#include "codelets/array/copy.h"
#include "codelets/loadflow/scenarios.h"

/* Without `results` it fills `inputs` from the caller's rows. With them it returns those, and only
 * counts as writing `inputs`, so that it runs where they are, and before their next batch. */
void submit_staging(coppice_context *context, coppice_block *inputs, coppice_block *results,
                    const flow_batch *batch);

/* Nothing for an array of the other direction. The task has `inputs`, and perhaps `results`. */
static inline byte_copy copy_of_rows(const flow_batch *batch, void *const *data, int a)
{
    const flow_array *rows = &batch->arrays[a];
    bool returns = data[1] != NULL;
    byte_copy copy = {NULL, NULL, 0};
    if (rows->row_bytes > 0 && rows->staged_at >= 0 && returns == (a >= FIRST_RESULT)) {
        char *staged = (char *)data[returns] + rows->staged_at;
        copy.to = returns ? rows->caller : staged;
        copy.from = returns ? staged : rows->caller;
        copy.bytes = (size_t)(rows->row_bytes * batch->count);
    }
    return copy;
}

coppice_task_function stage_rows_cuda;

#endif
