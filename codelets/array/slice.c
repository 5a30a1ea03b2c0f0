#include "codelets/array/slice.h"

#include <string.h>

static void slice_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const slice_arguments *run = arguments;
    memcpy((char *)data[0] + run->to, (const char *)data[1] + run->from, (size_t)run->bytes);
}

static const coppice_codelet slice_codelet = {"slice", slice_cpu, IF_CUDA(slice_cuda),
                                              .never_skipped = true};
static const coppice_codelet paste_codelet = {.name = "paste", slice_cpu, IF_CUDA(slice_cuda)};

void submit_slice(coppice_context *context, coppice_block *piece, coppice_block *whole,
                  int64_t start, int64_t bytes)
{
    slice_arguments slice = {.from = start, .bytes = bytes};
    submit_task(context, &(coppice_task){&slice_codelet,
                                         {{piece, COPPICE_WRITE}, {whole, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(slice),
                                         .cost = {.bytes = 2.0 * (double)bytes}});
}

void submit_paste(coppice_context *context, coppice_block *whole, int64_t start,
                  coppice_block *piece, int64_t bytes)
{
    slice_arguments slice = {.to = start, .bytes = bytes};
    submit_task(context, &(coppice_task){&paste_codelet,
                                         {{whole, COPPICE_CONCURRENT}, {piece, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(slice),
                                         .cost = {.bytes = 2.0 * (double)bytes}});
}
