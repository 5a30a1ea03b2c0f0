#include "codelets/verdict/ties.h"

static void tie_step_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    const tie_arrays with = tie_arrays_of(arguments, data);
    bool is_sound = true;
    for (int32_t row = 0; row < with.given.rows; row++) {
        is_sound &= take_tie_step(&with, row);
    }
    if (!is_sound) {
        worker_fail(self, 0);
    }
}

static const coppice_codelet tie_step_codelet = {
    .name = "find ties", .cpu = tie_step_cpu, .cuda = IF_CUDA(tie_step_cuda)};

/* It joins no sequence, which could outlast its stage. */
void submit_tie_step(coppice_context *context, const tie_blocks *blocks, tie_arguments given)
{
    submit_task(context, &(coppice_task){&tie_step_codelet,
                                         {{blocks->v, COPPICE_READ_WRITE},
                                          {blocks->row_sums, COPPICE_READ},
                                          {blocks->least_pivot, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(given),
                                         .cost = {.bytes = 24.0 * given.rows}});
}
