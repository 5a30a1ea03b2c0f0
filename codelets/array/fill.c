#include "codelets/array/fill.h"

static void fill_cpu(const worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const fill_arguments *fill = arguments;
    double *target = data[0];
    for (int64_t i = 0; i < fill->count; i++) {
        target[i] = fill->value;
    }
}

static const codelet fill_codelet = {"fill", fill_cpu, IF_CUDA(fill_cuda), .never_skipped = true};

void submit_fill(coppice_context *context, array target, double value)
{
    fill_arguments fill = {(int64_t)target.rows * target.columns, value};
    submit(context, &(task){&fill_codelet,
                            {{target.data, WRITE}},
                            ARGUMENTS(fill),
                            .cost = {.bytes = 8.0 * (double)fill.count}});
}
