#include "codelets/sparse/inspect.h"

/* Inlined, so that each task keeps only its own work. */
__attribute__((always_inline)) static inline band_digest
look_over_band(const coppice_worker *self, void *const *data, const inspect_arguments *given,
               bool compares)
{
    const inspector with = inspector_of(given, data);
    const cmrs_pattern *pattern = &with.band.pattern;
    band_digest digest = {0};
    for (int32_t p = 0; p < piece_count(&with.band.shape); p++) {
        int32_t rows = starts_strip(pattern, p)
                           ? rows_of_strip(&with.band.shape, pattern->pieces[p].strip)
                           : 0;
        for (int32_t r = 0; r < rows; r++) {
            findings found = look_over_row(&with, compares, p, r, 0, 1);
            digest = sum_of_digests(digest, found.digest);
            if (found.first_fault != INT32_MAX) {
                worker_fail(self, (compares ? ASYMMETRY_POSITION : 0) + given->first_entry +
                                      found.first_fault);
            }
            if (!compares) {
                digest.weak += note_row(&with, p, r, found);
            }
        }
    }
    return digest;
}

static void inspect_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    *(band_digest *)data[0] = look_over_band(self, data, arguments, false);
}

static void compare_mirrors_cpu(const coppice_worker *self, void *const *data,
                                const void *arguments)
{
    look_over_band(self, data, arguments, true);
}

static const coppice_codelet inspect_codelet = {
    .name = "inspect", .cpu = inspect_cpu, .cuda = IF_CUDA(inspect_cuda)};

static const coppice_codelet compare_mirrors_codelet = {
    .name = "compare mirrors", .cpu = compare_mirrors_cpu, .cuda = IF_CUDA(compare_mirrors_cuda)};

/* `work` comes with its codelet and its own operands. */
static void submit_on_band(coppice_context *context, coppice_task work, const cmrs *band,
                           int64_t first_entry, symmetry_kind kind)
{
    inspect_arguments given = {{.shape = band->shape}, first_entry, kind};
    work.operands[1] = (coppice_operand){band->values, COPPICE_READ};
    work.operands[2] = (coppice_operand){band->pattern, COPPICE_READ};
    work.operands[3] = (coppice_operand){band->halo_columns, COPPICE_READ};
    work.arguments = &given;
    work.argument_bytes = sizeof given;
    work.cost.bytes = 20.0 * band->shape.entries;
    work.order.position = first_entry;
    submit_task(context, &work);
}

void submit_inspect(coppice_context *context, coppice_block *digest, const cmrs *band,
                    int64_t first_entry, const row_measures *rows)
{
    coppice_task work = {&inspect_codelet, .operands = {{digest, COPPICE_WRITE},
                                                        [4] = {rows->diagonal, COPPICE_CONCURRENT},
                                                        {rows->sums, COPPICE_CONCURRENT},
                                                        {rows->roundings, COPPICE_CONCURRENT}}};
    submit_on_band(context, work, band, first_entry, REAL_SYMMETRY);
}

void submit_compare_mirrors(coppice_context *context, const cmrs *band, int64_t first_entry,
                            const mirror_images *mirrors)
{
    coppice_task work = {&compare_mirrors_codelet,
                         .operands = {{mirrors->values, COPPICE_READ_WRITE},
                                      [4] = {mirrors->own_diagonal, COPPICE_READ},
                                      {mirrors->own_sums, COPPICE_READ},
                                      {mirrors->halo_diagonal, COPPICE_READ},
                                      {mirrors->halo_sums, COPPICE_READ}}};
    submit_on_band(context, work, band, first_entry, mirrors->kind);
}
