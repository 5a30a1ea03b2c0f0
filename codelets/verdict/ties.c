#include "codelets/verdict/ties.h"

static void coupling_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    const coupling_arrays with = coupling_arrays_of(arguments, data);
    bool is_sound = true;
    for (int32_t row = 0; row < with.rows; row++) {
        is_sound &= weigh_coupling(&with, row);
    }
    if (!is_sound) {
        worker_fail(self, 0);
    }
}

static const coppice_codelet coupling_codelet = {
    .name = "find couplings", .cpu = coupling_cpu, .cuda = IF_CUDA(coupling_cuda)};

/* It joins no sequence, which could outlast its stage. */
void submit_coupling(coppice_context *context, const coupling_blocks *blocks, int32_t rows)
{
    submit_task(context, &(coppice_task){&coupling_codelet,
                                         {{blocks->v, COPPICE_READ_WRITE},
                                          {blocks->row_sums, COPPICE_READ},
                                          {blocks->random, COPPICE_READ},
                                          {blocks->sizes, COPPICE_READ},
                                          {blocks->least_pivot, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(rows),
                                         .cost = {.bytes = 32.0 * rows}});
}

static void weighing_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const motion_arrays with = motion_arrays_of(arguments, data);
    for (int32_t row = 0; row < with.given.rows; row++) {
        with.v[row] = weight_of_row(&with, row);
    }
}

static const coppice_codelet weighing_codelet = {
    .name = "weigh motion", .cpu = weighing_cpu, .cuda = IF_CUDA(weighing_cuda)};

void submit_weighing(coppice_context *context, const motion_blocks *blocks, motion_arguments given)
{
    submit_task(context, &(coppice_task){&weighing_codelet,
                                         {{blocks->v, COPPICE_READ_WRITE},
                                          {blocks->row_sums, COPPICE_READ},
                                          {blocks->z, COPPICE_READ},
                                          {blocks->y, COPPICE_READ},
                                          {blocks->terms, COPPICE_READ},
                                          {blocks->forces, COPPICE_READ},
                                          {blocks->diagonal, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(given),
                                         .cost = {.bytes = 64.0 * given.rows}});
}
