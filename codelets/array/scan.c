#include "codelets/array/scan.h"

/* One core keeps up with its memory here. */
static void scan_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    int32_t count = *(const int32_t *)arguments;
    int32_t *words = data[1];
    int32_t sum = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t word = words[i];
        words[i] = sum;
        sum += word;
    }
    words[count] = sum;
    add_to_tally(data[0], (tally){.found = (unsigned)sum});
}

static const coppice_codelet scan_codelet = {.name = "scan", scan_cpu, IF_CUDA(scan_cuda)};

void submit_scan(coppice_context *context, coppice_block *counts, coppice_block *words,
                 int32_t count, coppice_block *scratch)
{
    submit_task(context, &(coppice_task){&scan_codelet,
                                         {{counts, COPPICE_READ_WRITE},
                                          {words, COPPICE_READ_WRITE},
                                          {scratch, COPPICE_WRITE}},
                                         COPPICE_ARGUMENTS(count),
                                         .cost = {.bytes = 8.0 * count}});
}
