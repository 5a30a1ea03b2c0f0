/* The second step from CSR to CMRS: find the halo, and where each strip's pieces and words go. */
#ifndef CODELETS_SPARSE_MEASURE_H
#define CODELETS_SPARSE_MEASURE_H

#include "codelets/array/scan.h"
#include "codelets/sparse/csr.h"

/* What the last two steps share. The halo lies among the `mark_words` times 32 columns from
 * `first_marked` on. */
typedef struct conversion {
    cmrs_shape shape;
    csr_arrays arrays;
    int32_t first_marked;
    int32_t mark_words;
    uint32_t least_count; /* if not 0, the halo is the own columns that were counted so often */
} conversion;

/* `measures` gets all but the scan's own space; `completed` gets the shape with its counts and its
 * halo. The survey has found the offsets and the range of the columns sound. `counts` is NULL
 * without a least count. */
void submit_measure(coppice_context *context, coppice_block *measures, coppice_block *completed,
                    const conversion *plan, const csr *given, coppice_block *counts);

typedef struct band_measures {
    piece_counts *before_strip; /* and after the last */
    uint32_t *marks;            /* a bit for each column of the halo */
    int32_t *marks_before;      /* each word, and after the last */
    char *scan_space;
} band_measures;

static inline int64_t scan_space_bytes(const conversion *plan)
{
    return strip_count(&plan->shape) + scan_scratch_bytes(plan->mark_words);
}

static inline int64_t measures_bytes(const conversion *plan)
{
    return (int64_t)sizeof(piece_counts) * (strip_count(&plan->shape) + 1) +
           8 * (int64_t)plan->mark_words + 4 + scan_space_bytes(plan);
}

ON_HOST_AND_DEVICE static inline band_measures measures_in(const conversion *plan, void *data)
{
    band_measures parts;
    parts.before_strip = (piece_counts *)data;
    parts.marks = (uint32_t *)(parts.before_strip + strip_count(&plan->shape) + 1);
    parts.marks_before = (int32_t *)(parts.marks + plan->mark_words);
    parts.scan_space = (char *)(parts.marks_before + plan->mark_words + 1);
    return parts;
}

/* `column` is any of the whole matrix's. */
ON_HOST_AND_DEVICE static inline int32_t halo_before(const conversion *plan,
                                                     const band_measures *found, int32_t column)
{
    int32_t bit = column - plan->first_marked;
    if (bit < 0 || bit / 32 >= plan->mark_words) {
        return bit < 0 ? 0 : found->marks_before[plan->mark_words];
    }
    return found->marks_before[bit / 32] +
           count_bits(found->marks[bit / 32] & ((1U << bit % 32) - 1));
}

ON_HOST_AND_DEVICE static inline bool is_in_halo(const column_numbering *columns, int32_t column)
{
    return (uint32_t)(column - columns->own_first) >= (uint32_t)columns->own_count;
}

ON_HOST_AND_DEVICE static inline int32_t start_of_strip(const cmrs_shape *shape,
                                                        const csr_arrays *a, int32_t strip)
{
    int32_t row = strip << shape->row_bits;
    return (int32_t)offset_at(a, row < shape->rows ? row : shape->rows);
}

ON_HOST_AND_DEVICE static inline bool narrow_is_smaller(int row_bits, int32_t entries)
{
    return units_of_words(row_bits, entries, true) < units_of_words(row_bits, entries, false);
}

ON_HOST_AND_DEVICE static inline piece_counts counts_of_whole(int row_bits, int32_t entries,
                                                              bool is_narrow, bool needs_halo)
{
    piece_counts count = {!needs_halo, needs_halo, 0, 0,
                          units_of_words(row_bits, entries, is_narrow)};
    return count;
}

/* Of a split strip. */
ON_HOST_AND_DEVICE static inline int32_t longest_piece(const cmrs_shape *shape)
{
    return shape->is_regular ? (int32_t)LONGEST_PIECE : shape->longest_whole;
}

/* Its pieces are wide, and all but the last are full: a whole number of units. */
ON_HOST_AND_DEVICE static inline piece_counts counts_of_split(const cmrs_shape *shape,
                                                              int32_t entries)
{
    piece_counts count = {0, 0, (entries - 1) / longest_piece(shape) + 1, 1,
                          units_of_words(shape->row_bits, entries, false)};
    return count;
}

ON_HOST_AND_DEVICE static inline piece_counts sum_of_counts(piece_counts a, piece_counts b)
{
    piece_counts sum = {a.inner + b.inner, a.border + b.border, a.split + b.split,
                        a.split_strips + b.split_strips, a.units + b.units};
    return sum;
}

ON_HOST_AND_DEVICE static inline cmrs_shape completed_shape(const conversion *plan,
                                                            const band_measures *found)
{
    cmrs_shape shape = plan->shape;
    shape.count = found->before_strip[strip_count(&shape)];
    shape.columns.halo_count = found->marks_before[plan->mark_words];
    shape.columns.halo_below = shape.caches_halo
                                   ? shape.columns.halo_count
                                   : halo_before(plan, found, shape.columns.own_first);
    return shape;
}

ON_HOST_AND_DEVICE static inline uint32_t popular_marks(const conversion *plan,
                                                        const uint32_t *counts, int32_t word)
{
    uint32_t marks = 0;
    for (int32_t c = 32 * word; c < 32 * (word + 1) && c < plan->shape.columns.own_count; c++) {
        marks |= (uint32_t)(counts[c] >= plan->least_count) << c % 32;
    }
    return marks;
}

/* The operands are the measures, the shape, the counts if there are any, and the arrays. */
static inline csr_arrays arrays_to_measure(const conversion *plan, void *const *data)
{
    return arrays_among(&plan->arrays, data + 2 + plan->shape.caches_halo);
}

/* Cover the columns of entries `first` to `end` with windows, from the lowest on. Returns how many
 * that takes, or more than a piece can have. */
int find_windows(const csr_arrays *a, int row_bits, int32_t first, int32_t end, int32_t *windows);

coppice_task_function measure_cuda;

#endif
