#include "codelets/factor/pivots.h"

static void pivots_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const pivot_run *run = arguments;
    pivot_summary summary = no_pivots();
    for (int32_t j = 0; j < run->columns; j++) {
        pivot_summary one = pivot_at(run, (pivot_sources){{data[1], data[2], data[3]}}, j);
        merge_pivots(&summary, &one);
    }
    merge_pivots(data[0], &summary);
}

static const coppice_codelet pivots_codelet = {
    .name = "pivots", .cpu = pivots_cpu, .cuda = IF_CUDA(pivots_cuda)};

void submit_pivots(coppice_context *context, coppice_block *summary, const pivot_run *run)
{
    bool is_pivoted = run->signs.turns != NULL;
    submit_task(context,
                &(coppice_task){&pivots_codelet,
                                {{summary, COPPICE_READ_WRITE},
                                 {is_pivoted ? run->signs.turns : run->factor, COPPICE_READ},
                                 {is_pivoted ? run->signs.scales : run->indices, COPPICE_READ},
                                 {is_pivoted ? NULL : run->values, COPPICE_READ}},
                                COPPICE_ARGUMENTS(*run),
                                .cost = {.bytes = 256.0 * run->columns}});
}
