#include "codelets/verdict/verdict.h"

static void verdict_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    const evidence with = evidence_of(arguments, data);
    for (int32_t column = 0; column < with.given.columns; column++) {
        verdict found = verdict_on(&with, column);
        if (found != X_IS_SOUND) {
            worker_fail(self, found);
        }
    }
}

static const coppice_codelet verdict_codelet = {
    .name = "judge solution", .cpu = verdict_cpu, .cuda = IF_CUDA(verdict_cuda)};

/* It joins no sequence, which could outlast its stage. */
void submit_verdict(coppice_context *context, const verdict_blocks *blocks, verdict_arguments given)
{
    submit_task(context,
                &(coppice_task){&verdict_codelet,
                                {{blocks->sizes, COPPICE_READ_WRITE},
                                 {blocks->drift, COPPICE_READ},
                                 {blocks->energy, COPPICE_READ},
                                 {blocks->correction_energy, COPPICE_READ},
                                 {blocks->least_pivot, COPPICE_READ},
                                 {blocks->component_count, COPPICE_READ}},
                                COPPICE_ARGUMENTS(given),
                                .cost = {.bytes = (double)coppice_block_bytes(blocks->sizes)}});
}
