#include "codelets/loadflow/staging.h"

static void stage_rows_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    const flow_batch *batch = arguments;
    for (int a = 0; a < FLOW_ARRAYS; a++) {
        copy_on_core(self, copy_of_rows(batch, data, a), batch->arrays[a].memory);
    }
}

static const coppice_codelet staging_codelet = {
    .name = "load flow rows", .cpu = stage_rows_cpu, .cuda = IF_CUDA(stage_rows_cuda)};

void submit_staging(coppice_context *context, coppice_block *inputs, coppice_block *results,
                    const flow_batch *batch)
{
    submit_task(context,
                &(coppice_task){&staging_codelet,
                                {{inputs, COPPICE_WRITE}, {results, COPPICE_READ}},
                                COPPICE_ARGUMENTS(*batch),
                                .cost = {.bytes = 2.0 * (double)coppice_block_bytes(
                                                            results != NULL ? results : inputs)},
                                .order = {.priority = 1}});
}
