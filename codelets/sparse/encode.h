/* The last step from CSR to CMRS: list the pieces and the halo, and write the words. */
#ifndef CODELETS_SPARSE_ENCODE_H
#define CODELETS_SPARSE_ENCODE_H

#include "codelets/sparse/measure.h"

typedef struct encoding_report {
    unsigned long long fingerprint; /* the sum of the entries' hash_of_place */
    unsigned long long disorder;    /* entries whose column is not above the one before */
} encoding_report;

/* Fills the pattern and the halo's columns. `plan` has the completed shape. */
void submit_encode(coppice_context *context, const cmrs *band, coppice_block *report,
                   const conversion *plan, coppice_block *measures, const csr *given);

enum {
    ENCODE_PATTERN,
    ENCODE_HALO,
    ENCODE_REPORT,
    ENCODE_MEASURES,
    ENCODE_OFFSETS,
    ENCODE_COLUMNS
};

typedef struct encoder {
    conversion plan;
    band_measures found;
    csr_arrays a;
    cmrs_pattern pattern;
    int32_t *halo_columns;
} encoder;

static inline encoder encoder_of(const conversion *plan, void *const *data)
{
    encoder all = {*plan, measures_in(plan, data[ENCODE_MEASURES]),
                   arrays_among(&plan->arrays, data + ENCODE_OFFSETS),
                   pattern_in(&plan->shape, data[ENCODE_PATTERN]), (int32_t *)data[ENCODE_HALO]};
    return all;
}

ON_HOST_AND_DEVICE static inline void list_halo_word(const encoder *with, int32_t word)
{
    int32_t *next = with->halo_columns + with->found.marks_before[word];
    for (uint32_t left = with->found.marks[word]; left != 0; left &= left - 1) {
        /* It counts the zeros below the lowest mark. */
        *next++ = with->plan.first_marked + 32 * word + count_bits(~left & (left - 1));
    }
}

ON_HOST_AND_DEVICE static inline void list_pieces(const encoder *with, int32_t strip)
{
    const cmrs_shape *shape = &with->plan.shape;
    piece_counts before = with->found.before_strip[strip];
    piece_counts after = with->found.before_strip[strip + 1];
    int32_t first = start_of_strip(shape, &with->a, strip);
    int32_t entries = start_of_strip(shape, &with->a, strip + 1) - first;
    if (strip == 0) {
        with->pattern.split_starts[shape->count.split_strips] = piece_count(shape);
    }
    if (after.split == before.split) {
        /* Words are narrow only where that is smaller, so the number of units tells. */
        strip_piece whole = {first, before.units, strip, (uint16_t)entries,
                             after.units - before.units < units_for(4 * entries)};
        with->pattern.pieces[after.inner > before.inner ? before.inner
                                                        : shape->count.inner + before.border] =
            whole;
        return;
    }
    int32_t next = first_split_piece(shape) + before.split;
    with->pattern.split_starts[before.split_strips] = next;
    int32_t longest = longest_piece(shape);
    for (int32_t done = 0; done < entries; done += longest) {
        int32_t left = entries - done;
        strip_piece some = {first + done, before.units + units_for(4 * done), strip,
                            (uint16_t)(left < longest ? left : longest), 0};
        with->pattern.pieces[next++] = some;
    }
}

ON_HOST_AND_DEVICE static inline int32_t local_column(const encoder *with, int32_t column)
{
    const column_numbering *columns = &with->plan.shape.columns;
    uint32_t bit = (uint32_t)(column - with->plan.first_marked);
    if (with->plan.shape.caches_halo && (with->found.marks[bit / 32] >> bit % 32 & 1)) {
        return halo_before(&with->plan, &with->found, column);
    }
    if (!is_in_halo(columns, column)) {
        return column - columns->own_first + columns->halo_below;
    }
    return halo_before(&with->plan, &with->found, column) +
           (column < columns->own_first ? 0 : columns->own_count);
}

ON_HOST_AND_DEVICE static inline uint32_t wide_word(int row_bits, int32_t row, int32_t local)
{
    return (uint32_t)row << 1 << (31 - row_bits) | (uint32_t)local;
}

/* Windows are found among the whole matrix's columns, and still fit the band's, which are closer.
 */
ON_HOST_AND_DEVICE static inline uint16_t narrow_word(int row_bits, int32_t row, int window,
                                                      int32_t offset)
{
    return (uint16_t)(row << (16 - row_bits) | window << offset_bits(row_bits) | offset);
}

coppice_task_function encode_cuda;

#endif
