#include "codelets/sparse/verdict.h"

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
void submit_verdict(coppice_context *context, coppice_block *sizes, coppice_block *energy,
                    coppice_block *correction_energy, verdict_arguments given)
{
    submit_task(context, &(coppice_task){&verdict_codelet,
                                         {{sizes, COPPICE_READ_WRITE},
                                          {energy, COPPICE_READ},
                                          {correction_energy, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(given),
                                         .cost = {.bytes = (double)coppice_block_bytes(sizes)}});
}
