#include "codelets/loadflow/staging.h"

#include "runtime/device.h"

#include <string.h>

static void stage_rows_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    const flow_batch *batch = arguments;
    for (int a = 0; a < FLOW_ARRAYS; a++) {
        row_copy copy = copy_of_rows(batch, data, a);
        if (copy.bytes > 0 && batch->arrays[a].memory == COPPICE_HOST) {
            memcpy(copy.to, copy.from, copy.bytes);
        } else if (copy.bytes > 0 &&
                   !device_copy(copy.to, copy.bytes, copy.from, copy.bytes, copy.bytes, 1)) {
            worker_fault(self, "copying a device array failed");
        }
    }
}

static const coppice_codelet staging_codelet = {
    .name = "load flow rows", .cpu = stage_rows_cpu, .cuda = IF_CUDA(stage_rows_cuda)};

static void submit_staging(coppice_context *context, coppice_block *inputs, coppice_block *results,
                           const flow_batch *batch)
{
    coppice_submit(context,
                   &(coppice_task){&staging_codelet,
                                   {{inputs, COPPICE_WRITE}, {results, COPPICE_READ}},
                                   COPPICE_ARGUMENTS(*batch),
                                   .cost = {.bytes = 2.0 * (double)coppice_block_bytes(
                                                               results != NULL ? results : inputs)},
                                   .order = {.priority = 1}});
}

void submit_stage_inputs(coppice_context *context, coppice_block *inputs, const flow_batch *batch)
{
    submit_staging(context, inputs, NULL, batch);
}

void submit_return_results(coppice_context *context, coppice_block *inputs, coppice_block *results,
                           const flow_batch *batch)
{
    submit_staging(context, inputs, results, batch);
}
