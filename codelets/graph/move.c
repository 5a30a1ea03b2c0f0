#include "codelets/graph/move.h"

#include "runtime/device.h"

#include <string.h>

static void slice_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const slice_arguments *slice = arguments;
    const char *whole = data[slice->host == NULL];
    memcpy(slice->host != NULL ? slice->host : data[0], whole + slice->start, (size_t)slice->bytes);
}

static const coppice_codelet slice_codelet = {"slice", slice_cpu, IF_CUDA(slice_cuda),
                                              .never_skipped = true};

void submit_slice(coppice_context *context, coppice_block *piece, coppice_block *whole,
                  int64_t start, int64_t bytes)
{
    slice_arguments slice = {start, bytes, NULL};
    coppice_submit(context, &(coppice_task){&slice_codelet,
                                            {{piece, COPPICE_WRITE}, {whole, COPPICE_READ}},
                                            COPPICE_ARGUMENTS(slice),
                                            .cost = {.bytes = 2.0 * (double)bytes}});
}

void submit_read_out(coppice_context *context, coppice_block *whole, int64_t start, int64_t bytes,
                     void *host)
{
    slice_arguments slice = {start, bytes, host};
    coppice_submit(context, &(coppice_task){&slice_codelet,
                                            {{whole, COPPICE_READ}},
                                            COPPICE_ARGUMENTS(slice),
                                            .cost = {.bytes = 2.0 * (double)bytes}});
}

static void export_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    const integer_export what = *(const integer_export *)arguments;
    void *to = what.memory == COPPICE_HOST ? what.values : data[0];
    for (int64_t i = 0; i < what.count; i++) {
        export_integer(&what, data[1], to, i);
    }
    if (to != what.values &&
        !device_copy(what.values, 0, to, 0, (size_t)(what.count * what.bits / 8), 1)) {
        worker_fault(self, "cannot copy to the caller's device array");
    }
}

static const coppice_codelet export_codelet = {.name = "export", export_cpu, IF_CUDA(export_cuda)};

void submit_export(coppice_context *context, coppice_block *staged, coppice_block *source,
                   integer_export what)
{
    coppice_submit(context, &(coppice_task){&export_codelet,
                                            {{staged, COPPICE_WRITE}, {source, COPPICE_READ}},
                                            COPPICE_ARGUMENTS(what),
                                            .cost = {.bytes = 16.0 * (double)what.count}});
}
