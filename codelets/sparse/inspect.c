#include "codelets/sparse/inspect.h"

#include "codelets/vectorised.h"

/* The places of a piece's entries. */
typedef struct unpacked_piece {
    int32_t rows[LONGEST_PIECE]; /* within the strip */
    int32_t columns[LONGEST_PIECE];
} unpacked_piece;

VECTORISED static band_digest digest_piece(const unpacked_piece *places, int64_t first_row,
                                           const double *values, int32_t count)
{
    band_digest sum = {0};
    for (int32_t e = 0; e < count; e++) {
        sum = sum_of_digests(sum,
                             digest_of(values[e], first_row + places->rows[e], places->columns[e]));
    }
    return sum;
}

/* What look_over_row finds, but for all of the strip's rows in one pass over a piece. */
static band_digest inspect_piece(const inspector *with, strip_piece of, findings *rows)
{
    unpacked_piece places;
    const double *values = with->values + of.first_entry;
    int64_t first_row = with->band.shape.first_row + (of.strip << with->band.shape.row_bits);
    for (int32_t e = 0; e < of.entries; e++) {
        places.rows[e] = row_within_strip(&with->band, of, e);
        places.columns[e] = whole_column(&with->band, of, e);
    }
    for (int32_t e = 0; e < of.entries;) {
        int32_t r = places.rows[e];
        findings *found = &rows[r];
        double sum = found->sum;
        double least = found->least;
        for (; e < of.entries && places.rows[e] == r; e++) {
            double size = fabs(values[e]);
            sum += size;
            least = size != 0 && size < least ? size : least;
            if (places.columns[e] == first_row + r) {
                found->diagonal += values[e];
            }
            if (!isfinite(size) && found->first_fault == INT32_MAX) {
                found->first_fault = of.first_entry + e;
            }
        }
        found->sum = sum;
        found->least = least;
    }
    return digest_piece(&places, first_row, values, of.entries);
}

static void inspect_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    const inspect_arguments *given = arguments;
    const inspector with = inspector_of(given, data);
    const cmrs_pattern *pattern = &with.band.pattern;
    band_digest digest = {0};
    findings rows[TALLEST_STRIP];
    for (int32_t p = 0; p < piece_count(&with.band.shape);) {
        int32_t first = p;
        int32_t count = rows_of_strip(&with.band.shape, pattern->pieces[p].strip);
        for (int32_t r = 0; r < count; r++) {
            rows[r] = (findings){.least = DBL_MAX, .first_fault = INT32_MAX};
        }
        do {
            digest = sum_of_digests(digest, inspect_piece(&with, pattern->pieces[p], rows));
        } while (++p < piece_count(&with.band.shape) && !starts_strip(pattern, p));
        for (int32_t r = 0; r < count; r++) {
            if (rows[r].first_fault != INT32_MAX) {
                worker_fail(self, given->first_entry + rows[r].first_fault);
            }
            digest.positive += rows[r].diagonal > 0;
            digest.negative += rows[r].diagonal < 0;
            digest.weak += note_row(&with, first, r, rows[r]);
        }
    }
    *(band_digest *)data[0] = digest;
}

static void compare_mirrors_cpu(const coppice_worker *self, void *const *data,
                                const void *arguments)
{
    const inspect_arguments *given = arguments;
    const inspector with = inspector_of(given, data);
    const cmrs_pattern *pattern = &with.band.pattern;
    for (int32_t p = 0; p < piece_count(&with.band.shape); p++) {
        int32_t rows = starts_strip(pattern, p)
                           ? rows_of_strip(&with.band.shape, pattern->pieces[p].strip)
                           : 0;
        for (int32_t r = 0; r < rows; r++) {
            int32_t fault = look_over_row(&with, true, p, r, 0, 1).first_fault;
            if (fault != INT32_MAX) {
                worker_fail(self, ASYMMETRY_POSITION + given->first_entry + fault);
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
