/* From CMRS back to CSR, with the whole matrix's column numbers. The values need no work. */
#ifndef CODELETS_SPARSE_DECODE_H
#define CODELETS_SPARSE_DECODE_H

#include "codelets/sparse/csr.h"

/* Into blocks. */
void submit_decode(coppice_context *context, const csr *wanted, const cmrs *band);

/* Waits. The row and the column, in the whole matrix, of a local band's entry. */
void locate_entry(const cmrs *band, int32_t entry, int64_t *row, int64_t *column);

typedef struct decoder {
    cmrs_shape shape;
    csr_arrays a;
    cmrs_pattern pattern;
    const int32_t *halo_columns;
} decoder;

static inline decoder decoder_of(const csr_arguments *given, void *const *data)
{
    decoder all = {given->shape, arrays_among(&given->arrays, data),
                   pattern_in(&given->shape, data[2]), (const int32_t *)data[3]};
    return all;
}

ON_HOST_AND_DEVICE static inline int32_t row_within_strip(const decoder *with, strip_piece of,
                                                          int32_t e)
{
    int row_bits = with->shape.row_bits;
    return row_in(word_at(units_of(&with->pattern, of), row_bits, of.is_narrow, e), row_bits,
                  of.is_narrow);
}

ON_HOST_AND_DEVICE static inline int32_t last_row_of(const decoder *with, strip_piece of)
{
    return row_within_strip(with, of, of.entries - 1);
}

ON_HOST_AND_DEVICE static inline int32_t whole_column(const decoder *with, strip_piece of,
                                                      int32_t e)
{
    const column_numbering *columns = &with->shape.columns;
    int row_bits = with->shape.row_bits;
    const void *units = units_of(&with->pattern, of);
    int32_t local =
        column_in(word_at(units, row_bits, of.is_narrow, e), units, row_bits, of.is_narrow);
    return is_own(columns, local) ? local - columns->halo_below + columns->own_first
                                  : with->halo_columns[place_in_halo(columns, local)];
}

/* One of `lanes` shares of piece p. In a split strip, a row ends in the first piece that has a
 * later row, or else in the last. */
ON_HOST_AND_DEVICE static inline void decode_piece(const decoder *with, int32_t p, int lane,
                                                   int lanes)
{
    const cmrs_shape *shape = &with->shape;
    const strip_piece *pieces = with->pattern.pieces;
    strip_piece of = pieces[p];
    const void *units = units_of(&with->pattern, of);
    bool follows = p > first_split_piece(shape) && pieces[p - 1].strip == of.strip;
    bool goes_on = p + 1 < piece_count(shape) && pieces[p + 1].strip == of.strip;
    int32_t end = goes_on ? last_row_of(with, of) : rows_of_strip(shape, of.strip);
    csr_form form = with->a.form;
    if (p == 0 && lane == 0) {
        put_integer(with->a.offsets, form.offset_bits, 0, form.first_offset);
    }
    for (int32_t r = (follows ? last_row_of(with, pieces[p - 1]) : 0) + lane; r < end; r += lanes) {
        put_integer(with->a.offsets, form.offset_bits, (of.strip << shape->row_bits) + r + 1,
                    form.first_offset + of.first_entry +
                        entries_before(units, shape->row_bits, of.is_narrow, of.entries, r + 1));
    }
    for (int32_t e = lane; e < of.entries; e += lanes) {
        put_integer(with->a.columns, form.column_bits, of.first_entry + e,
                    whole_column(with, of, e) + form.first_column);
    }
}

coppice_task_function decode_cuda;

#endif
