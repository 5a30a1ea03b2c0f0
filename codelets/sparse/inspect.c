#include "codelets/sparse/inspect.h"

static void inspect_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    const inspect_arguments *given = arguments;
    const inspector with = inspector_of(given, data);
    band_findings found = {0};
    for (int32_t row = 0; row < with.shape.rows; row++) {
        double sum = 0;
        for (int32_t e = with.offsets[row]; e < with.offsets[row + 1]; e++) {
            sum += fabs(with.values[e]);
            found.imbalance += imbalance_of(&with, row, e);
            int64_t fault = fault_of(&with, row, e);
            if (fault != INT64_MAX) {
                worker_fail(self, given->first_entry + fault);
            }
        }
        found.norm = sum > found.norm ? sum : found.norm;
    }
    *(band_findings *)data[0] = found;
}

static const coppice_codelet inspect_codelet = {
    .name = "inspect", .cpu = inspect_cpu, .cuda = IF_CUDA(inspect_cuda)};

void submit_inspect(coppice_context *context, coppice_block *findings, const cmrs *band,
                    const csr *pattern, int64_t first_entry, const mirror_images *mirrors)
{
    inspect_arguments given = {band->shape, first_entry, mirrors != NULL};
    mirror_images images = mirrors != NULL ? *mirrors : (mirror_images){0};
    coppice_submit(context, &(coppice_task){&inspect_codelet,
                                            {{findings, COPPICE_WRITE},
                                             {pattern->offsets, COPPICE_READ},
                                             {pattern->columns, COPPICE_READ},
                                             {band->values, COPPICE_READ},
                                             {images.values, COPPICE_READ},
                                             {images.own_diagonal, COPPICE_READ},
                                             {images.halo_diagonal, COPPICE_READ},
                                             {band->halo_columns, COPPICE_READ}},
                                            COPPICE_ARGUMENTS(given),
                                            .cost = {.bytes = 20.0 * band->shape.entries},
                                            .order = {.position = first_entry}});
}
