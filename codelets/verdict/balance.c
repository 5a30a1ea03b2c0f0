#include "codelets/verdict/balance.h"

static void balanced_sizes_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const balance_arguments *given = arguments;
    const balance_arrays with = balance_arrays_of(data);
    balanced_sizes *results = memset(data[0], 0, (size_t)given->result_bytes);
    for (int64_t column = 0; column < given->columns; column++) {
        balanced_sizes found = {0};
        for (int32_t row = 0; row < given->rows; row++) {
            balance_row(&found, with, row, column * given->rows + row);
        }
        results[column] = found;
    }
}

static void balanced_verdict_cpu(const coppice_worker *self, void *const *data,
                                 const void *arguments)
{
    const balance_arguments *given = arguments;
    for (int32_t column = 0; column < given->columns; column++) {
        verdict found = balanced_verdict(((const balanced_sizes *)data[0])[column], given->factor);
        if (found != X_IS_SOUND) {
            worker_fail(self, found);
        }
    }
}

static const coppice_codelet balanced_sizes_codelet = {
    .name = "measure balance", .cpu = balanced_sizes_cpu, .cuda = IF_CUDA(balanced_sizes_cuda)};
static const coppice_codelet balanced_verdict_codelet = {
    .name = "judge balance", .cpu = balanced_verdict_cpu, .cuda = IF_CUDA(balanced_verdict_cuda)};

void submit_balanced_sizes(coppice_context *context, coppice_block *result, coppice_block *scales,
                           coppice_block *b, array x, coppice_block *residual)
{
    balance_arguments given = {x.rows, x.columns, .result_bytes = coppice_block_bytes(result)};
    submit_task(context, &(coppice_task){&balanced_sizes_codelet,
                                         {{result, COPPICE_WRITE},
                                          {scales, COPPICE_READ},
                                          {b, COPPICE_READ},
                                          {x.data, COPPICE_READ},
                                          {residual, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(given),
                                         .cost = {.bytes = 32.0 * x.rows * x.columns},
                                         .order = {.in_sequence = true}});
}

void submit_balanced_verdict(coppice_context *context, coppice_block *sizes, int32_t columns,
                             trust factor)
{
    balance_arguments given = {.columns = columns, .factor = factor};
    submit_task(context, &(coppice_task){&balanced_verdict_codelet,
                                         {{sizes, COPPICE_READ_WRITE}},
                                         COPPICE_ARGUMENTS(given)});
}
