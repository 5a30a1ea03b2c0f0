#include "codelets/array/fill.h"

static void fill_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const fill_arguments *fill = arguments;
    double *target = data[0];
    for (int64_t i = 0; i < fill->count; i++) {
        target[i] = fill->value;
    }
}

static const coppice_codelet fill_codelet = {"fill", fill_cpu, IF_CUDA(fill_cuda),
                                             .never_skipped = true};

void submit_fill(coppice_context *context, array target, double value)
{
    fill_arguments fill = {(int64_t)target.rows * target.columns, value};
    submit_task(context, &(coppice_task){&fill_codelet,
                                         {{target.data, COPPICE_WRITE}},
                                         COPPICE_ARGUMENTS(fill),
                                         .cost = {.bytes = 8.0 * (double)fill.count}});
}
