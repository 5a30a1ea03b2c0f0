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

static void needed_step_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const step_arguments *given = arguments;
    const solution_sizes *sizes = data[2];
    for (int32_t column = 0; column < given->columns; column++) {
        double *x = (double *)data[0] + (int64_t)column * given->rows;
        const double *step = (const double *)data[1] + (int64_t)column * given->rows;
        int32_t rows = needs_step(&sizes[column]) ? given->rows : 0;
        for (int32_t row = 0; row < rows; row++) {
            x[row] += step[row];
        }
    }
}

static const coppice_codelet needed_step_codelet = {
    .name = "add needed step", .cpu = needed_step_cpu, .cuda = IF_CUDA(needed_step_cuda)};

void submit_needed_step(coppice_context *context, array x, coppice_block *step,
                        coppice_block *sizes)
{
    step_arguments given = {x.rows, x.columns};
    submit_task(
        context,
        &(coppice_task){&needed_step_codelet,
                        {{x.data, COPPICE_READ_WRITE}, {step, COPPICE_READ}, {sizes, COPPICE_READ}},
                        COPPICE_ARGUMENTS(given),
                        .cost = {.bytes = 24.0 * x.rows * x.columns},
                        .order = {.in_sequence = true}});
}
