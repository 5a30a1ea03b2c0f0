#include "codelets/sparse/inspect.h"

static void inspect_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    const inspect_arguments *given = arguments;
    const inspector with = inspector_of(given, data, false);
    band_digest digest = {0};
    for (int32_t row = 0; row < with.shape.rows; row++) {
        double sum = 0;
        double diagonal = 0;
        for (int32_t e = with.offsets[row]; e < with.offsets[row + 1]; e++) {
            sum += fabs(with.values[e]);
            diagonal += if_diagonal(&with, row, e);
            digest = sum_of_digests(digest, digest_of(&with, row, e));
            if (!isfinite(with.values[e])) {
                worker_fail(self, given->first_entry + e);
            }
        }
        with.row_sums[row] = sum;
        with.roundings[row] = coarse_unit(diagonal);
    }
    *(band_digest *)data[0] = digest;
}

static void compare_mirrors_cpu(const coppice_worker *self, void *const *data,
                                const void *arguments)
{
    const inspect_arguments *given = arguments;
    const inspector with = inspector_of(given, data, true);
    for (int32_t row = 0; row < with.shape.rows; row++) {
        for (int32_t e = with.offsets[row]; e < with.offsets[row + 1]; e++) {
            if (differs_from_mirror(&with, row, e)) {
                worker_fail(self, ASYMMETRY_POSITION + given->first_entry + e);
            }
        }
    }
}

static const coppice_codelet inspect_codelet = {
    .name = "inspect", .cpu = inspect_cpu, .cuda = IF_CUDA(inspect_cuda)};

static const coppice_codelet compare_mirrors_codelet = {
    .name = "compare mirrors", .cpu = compare_mirrors_cpu, .cuda = IF_CUDA(compare_mirrors_cuda)};

/* `work` comes with its codelet and its own operands. */
static void submit_on_band(coppice_context *context, coppice_task work, const cmrs *band,
                           const csr *pattern, int64_t first_entry)
{
    inspect_arguments given = {band->shape, first_entry};
    work.operands[1] = (coppice_operand){pattern->offsets, COPPICE_READ};
    work.operands[2] = (coppice_operand){pattern->columns, COPPICE_READ};
    work.operands[3] = (coppice_operand){band->values, COPPICE_READ};
    work.arguments = &given;
    work.argument_bytes = sizeof given;
    work.cost.bytes = 20.0 * band->shape.entries;
    work.order.position = first_entry;
    submit_task(context, &work);
}

void submit_inspect(coppice_context *context, coppice_block *digest, coppice_block *row_sums,
                    coppice_block *roundings, const cmrs *band, const csr *pattern,
                    int64_t first_entry)
{
    coppice_task work = {&inspect_codelet, .operands = {{digest, COPPICE_WRITE},
                                                        [4] = {row_sums, COPPICE_CONCURRENT},
                                                        {roundings, COPPICE_CONCURRENT}}};
    submit_on_band(context, work, band, pattern, first_entry);
}

void submit_compare_mirrors(coppice_context *context, const cmrs *band, const csr *pattern,
                            int64_t first_entry, const mirror_images *mirrors)
{
    coppice_task work = {&compare_mirrors_codelet,
                         .operands = {{mirrors->values, COPPICE_READ_WRITE},
                                      [4] = {mirrors->own_diagonal, COPPICE_READ},
                                      {band->halo_columns, COPPICE_READ},
                                      {mirrors->halo_diagonal, COPPICE_READ}}};
    submit_on_band(context, work, band, pattern, first_entry);
}
