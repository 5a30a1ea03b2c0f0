#include "codelets/cholesky/pivots.h"

#include <math.h>

static void pivots_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const pivot_run *run = arguments;
    const double *factor = data[1];
    const int32_t *indices = data[2];
    const double *values = (const double *)data[3] + run->values.first;
    pivot_summary summary = {.min_ratio = INFINITY};
    for (int32_t j = 0; j < run->columns; j++) {
        int32_t entry = indices[run->diagonal + j];
        double root = factor[indices[run->entry_places + entry]];
        merge_pivots(&summary, &(pivot_summary){root / values[entry] * root,
                                                (double)(run->first_column + j), 2 * log(root)});
    }
    merge_pivots(data[0], &summary);
}

static const coppice_codelet pivots_codelet = {
    .name = "pivots", .cpu = pivots_cpu, .cuda = IF_CUDA(pivots_cuda)};

void submit_pivots(coppice_context *context, coppice_block *summary, const pivot_run *run)
{
    submit_task(context, &(coppice_task){&pivots_codelet,
                                         {{summary, COPPICE_READ_WRITE},
                                          {run->factor, COPPICE_READ},
                                          {run->indices, COPPICE_READ},
                                          {run->values.data, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(*run),
                                         .cost = {.bytes = 256.0 * run->columns}});
}
