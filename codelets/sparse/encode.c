#include "codelets/sparse/encode.h"

#include "codelets/hashes.h"

#include <string.h>

static void encode_piece(const encoder *with, strip_piece of, encoding_report *report)
{
    int row_bits = with->plan.shape.row_bits;
    void *units = units_of(&with->pattern, of);
    int32_t *table = units;
    uint16_t *narrow = (uint16_t *)(table + window_count(row_bits));
    memset(units, 0, (size_t)UNIT_BYTES * units_of_words(row_bits, of.entries, of.is_narrow));
    int32_t windows[MOST_WINDOWS];
    int used = of.is_narrow ? find_windows(&with->a, row_bits, of.first_entry,
                                           of.first_entry + of.entries, windows)
                            : 0;
    for (int w = 0; w < used; w++) {
        table[w] = local_column(with, windows[w]);
    }
    int32_t first_row = of.strip << row_bits;
    for (int32_t i = 0, row = 0; i < of.entries; i++) {
        int32_t e = of.first_entry + i;
        while (offset_at(&with->a, first_row + row + 1) <= e) {
            row++;
        }
        int32_t column = (int32_t)column_at(&with->a, e);
        report->disorder +=
            e > offset_at(&with->a, first_row + row) && column <= column_at(&with->a, e - 1);
        report->fingerprint += hash_of_place(with->plan.shape.first_row + first_row + row, column);
        int32_t local = local_column(with, column);
        if (of.is_narrow) {
            int window = 0;
            for (int w = 1; w < used; w++) {
                window += windows[w] <= column;
            }
            narrow[i] = narrow_word(row_bits, row, window, local - table[window]);
        } else {
            ((uint32_t *)units)[i] = wide_word(row_bits, row, local);
        }
    }
}

static void encode_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const encoder with = encoder_of(arguments, data);
    for (int32_t w = 0; w < with.plan.mark_words; w++) {
        list_halo_word(&with, w);
    }
    for (int32_t s = 0; s < strip_count(&with.plan.shape); s++) {
        list_pieces(&with, s);
    }
    encoding_report report = {0};
    for (int32_t p = 0; p < piece_count(&with.plan.shape); p++) {
        encode_piece(&with, with.pattern.pieces[p], &report);
    }
    *(encoding_report *)data[ENCODE_REPORT] = report;
}

static const coppice_codelet encode_codelet = {"encode strips", encode_cpu, IF_CUDA(encode_cuda),
                                               .never_skipped = true};

void submit_encode(coppice_context *context, const cmrs *band, coppice_block *report,
                   const conversion *plan, coppice_block *measures, const csr *given)
{
    submit_task(context, &(coppice_task){&encode_codelet,
                                         {[ENCODE_PATTERN] = {band->pattern, COPPICE_WRITE},
                                          [ENCODE_HALO] = {band->halo_columns, COPPICE_WRITE},
                                          [ENCODE_REPORT] = {report, COPPICE_WRITE},
                                          [ENCODE_MEASURES] = {measures, COPPICE_READ},
                                          [ENCODE_OFFSETS] = {given->offsets, COPPICE_READ},
                                          [ENCODE_COLUMNS] = {given->columns, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(*plan),
                                         .cost = {.bytes = 24.0 * plan->shape.entries},
                                         .order = {.stays_at_owner = given->offsets == NULL}});
}
