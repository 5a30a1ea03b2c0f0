#include "codelets/graph/move.h"

#include "runtime/device.h"

#include <string.h>

static void slice_cpu(const worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const slice_arguments *slice = arguments;
    const char *whole = data[slice->host == NULL];
    memcpy(slice->host != NULL ? slice->host : data[0], whole + slice->start, (size_t)slice->bytes);
}

static const codelet slice_codelet = {"slice", slice_cpu, IF_CUDA(slice_cuda),
                                      .never_skipped = true};

void submit_slice(coppice_context *context, block *piece, block *whole, int64_t start,
                  int64_t bytes)
{
    slice_arguments slice = {start, bytes, NULL};
    submit(context, &(task){&slice_codelet,
                            {{piece, WRITE}, {whole, READ}},
                            ARGUMENTS(slice),
                            .cost = {.bytes = 2.0 * (double)bytes}});
}

void submit_read_out(coppice_context *context, block *whole, int64_t start, int64_t bytes,
                     void *host)
{
    slice_arguments slice = {start, bytes, host};
    submit(context, &(task){&slice_codelet,
                            {{whole, READ}},
                            ARGUMENTS(slice),
                            .cost = {.bytes = 2.0 * (double)bytes}});
}

static void export_cpu(const worker *self, void *const *data, const void *arguments)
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

static const codelet export_codelet = {.name = "export", export_cpu, IF_CUDA(export_cuda)};

void submit_export(coppice_context *context, block *staged, block *source, integer_export what)
{
    submit(context, &(task){&export_codelet,
                            {{staged, WRITE}, {source, READ}},
                            ARGUMENTS(what),
                            .cost = {.bytes = 16.0 * (double)what.count}});
}
