/* sparse/ has the tasks on a band of a matrix: converting it, inspecting it and multiplying with
 * it. A band is consecutive rows in CMRS form (Koza, Matyka, Szkoda and Miroslaw, 2014).
 *
 * Rows are grouped in strips of 1 to 32. The values keep their CSR order, and each entry has one
 * word: its row within the strip in the top bits, and its column below. A strip is one strip_piece
 * of work, or several if it is long. A piece whose columns lie in a few windows has narrow words:
 *
 *   wide, 32 bits     row | column
 *   narrow, 16 bits   row | window | offset, after a table of the windows' first columns
 */
#ifndef CODELETS_SPARSE_CMRS_H
#define CODELETS_SPARSE_CMRS_H

#include "codelets/array/array.h"

enum { MOST_ROW_BITS = 5, TALLEST_STRIP = 1 << MOST_ROW_BITS, MOST_WINDOWS = 16 };

/* In entries. A regular strip must fit shared memory, and no piece should outlast the rest. */
enum { LONGEST_REGULAR_STRIP = 512, LONGEST_PIECE = 2048 };

/* Their elements of x fit the shared memory of a data-centre GPU. */
enum { MOST_CACHED_COLUMNS = 16384 };

/* A piece's words start at a multiple of this, for wide loads. */
enum { UNIT_BYTES = 16 };

/* The band numbers only the columns that it can use, in their order: those of one part of x, which
 * it reads in place, and around them its halo, which is gathered from the other parts. */
typedef struct column_numbering {
    int32_t own_first; /* in the whole matrix */
    int32_t own_count;
    int32_t halo_below;
    int32_t halo_count;
} column_numbering;

typedef struct strip_piece {
    int32_t first_entry;
    int32_t first_unit; /* counted in UNIT_BYTES */
    int32_t strip;
    uint16_t entries;
    uint16_t is_narrow;
} strip_piece;

/* The pieces are listed in this order: inner strips, which need no halo; border strips; and the
 * pieces of split strips. */
typedef struct piece_counts {
    int32_t inner;
    int32_t border;
    int32_t split;
    int32_t split_strips;
    int32_t units;
} piece_counts;

typedef struct cmrs_shape {
    int64_t first_row; /* in the whole matrix */
    int32_t rows;
    int32_t entries;
    int32_t row_bits;      /* a strip has 2^row_bits rows */
    int32_t longest_whole; /* longer strips are split, and their pieces are never regular */
    bool is_regular;       /* the rows of a strip are short and about equally long */
    bool caches_halo;      /* the halo is not other parts' columns, but its most popular own ones */
    column_numbering columns;
    piece_counts count;
} cmrs_shape;

typedef struct cmrs {
    cmrs_shape shape;
    coppice_block *pattern;      /* see cmrs_pattern */
    coppice_block *values;       /* with room for an even number */
    coppice_block *halo_columns; /* int32, ascending, as in the whole matrix */
    coppice_block *partial_sums; /* for each row of each split piece; NULL without any */
} cmrs;

typedef struct cmrs_pattern {
    strip_piece *pieces;
    int32_t *split_starts; /* each split strip's first piece, then the end of the last */
    char *units;
} cmrs_pattern;

ON_HOST_AND_DEVICE static inline int32_t strip_count(const cmrs_shape *shape)
{
    return ((shape->rows - 1) >> shape->row_bits) + 1;
}

ON_HOST_AND_DEVICE static inline int32_t rows_of_strip(const cmrs_shape *shape, int32_t strip)
{
    int32_t left = shape->rows - (strip << shape->row_bits);
    return left < 1 << shape->row_bits ? left : 1 << shape->row_bits;
}

ON_HOST_AND_DEVICE static inline int32_t first_split_piece(const cmrs_shape *shape)
{
    return shape->count.inner + shape->count.border;
}

ON_HOST_AND_DEVICE static inline int32_t piece_count(const cmrs_shape *shape)
{
    return first_split_piece(shape) + shape->count.split;
}

ON_HOST_AND_DEVICE static inline int32_t units_for(int32_t bytes)
{
    return (bytes + UNIT_BYTES - 1) / UNIT_BYTES;
}

/* A strip_piece is one unit, and four of the split starts are another. */
ON_HOST_AND_DEVICE static inline int64_t bytes_before_units(const cmrs_shape *shape)
{
    return (int64_t)UNIT_BYTES * (piece_count(shape) + shape->count.split_strips / 4 + 1);
}

/* A core's last load may pass the last unit. */
static inline int64_t pattern_bytes(const cmrs_shape *shape)
{
    return bytes_before_units(shape) + (int64_t)UNIT_BYTES * (shape->count.units + 1);
}

ON_HOST_AND_DEVICE static inline cmrs_pattern pattern_in(const cmrs_shape *shape, void *data)
{
    cmrs_pattern parts = {(strip_piece *)data,
                          (int32_t *)((strip_piece *)data + piece_count(shape)),
                          (char *)data + bytes_before_units(shape)};
    return parts;
}

/* The pieces of a split strip are consecutive. */
ON_HOST_AND_DEVICE static inline bool starts_strip(const cmrs_pattern *pattern, int32_t p)
{
    return p == 0 || pattern->pieces[p - 1].strip != pattern->pieces[p].strip;
}

ON_HOST_AND_DEVICE static inline char *units_of(const cmrs_pattern *pattern, strip_piece of)
{
    return pattern->units + (int64_t)of.first_unit * UNIT_BYTES;
}

ON_HOST_AND_DEVICE static inline int window_count(int row_bits)
{
    return row_bits == MOST_ROW_BITS ? MOST_WINDOWS / 2 : MOST_WINDOWS;
}

/* What 16 bits leave beside the row and the window. The tallest strips give up half their windows
 * to keep 8. */
ON_HOST_AND_DEVICE static inline int offset_bits(int row_bits)
{
    return row_bits == MOST_ROW_BITS ? 8 : 12 - row_bits;
}

ON_HOST_AND_DEVICE static inline int32_t units_of_words(int row_bits, int32_t entries,
                                                        bool is_narrow)
{
    return units_for(is_narrow ? 4 * window_count(row_bits) + 2 * entries : 4 * entries);
}

/* `units` are the piece's. */
ON_HOST_AND_DEVICE static inline uint32_t word_at(const void *units, int row_bits, bool is_narrow,
                                                  int32_t e)
{
    return is_narrow ? ((const uint16_t *)units)[2 * window_count(row_bits) + e]
                     : ((const uint32_t *)units)[e];
}

ON_HOST_AND_DEVICE static inline int32_t row_in(uint32_t word, int row_bits, bool is_narrow)
{
    /* In two steps, as a shift by 32 is undefined. */
    return (int32_t)(is_narrow ? word >> (16 - row_bits) : word >> 1 >> (31 - row_bits));
}

ON_HOST_AND_DEVICE static inline int32_t column_in(uint32_t word, const void *units, int row_bits,
                                                   bool is_narrow)
{
    if (!is_narrow) {
        return (int32_t)(word & UINT32_MAX >> row_bits);
    }
    int bits = offset_bits(row_bits);
    return ((const int32_t *)units)[word >> bits & (uint32_t)(window_count(row_bits) - 1)] +
           (int32_t)(word & ((1U << bits) - 1));
}

/* How many entries of a piece belong to rows before `row`. */
ON_HOST_AND_DEVICE static inline int32_t
entries_before(const void *units, int row_bits, bool is_narrow, int32_t entries, int32_t row)
{
    int32_t low = 0;
    while (low < entries) {
        int32_t middle = (low + entries) >> 1;
        if (row_in(word_at(units, row_bits, is_narrow, middle), row_bits, is_narrow) < row) {
            low = middle + 1;
        } else {
            entries = middle;
        }
    }
    return low;
}

/* `local` is in the band's numbering. One below the own columns wraps around to a high number. */
ON_HOST_AND_DEVICE static inline bool is_own(const column_numbering *columns, int32_t local)
{
    return (uint32_t)(local - columns->halo_below) < (uint32_t)columns->own_count;
}

ON_HOST_AND_DEVICE static inline int32_t place_in_halo(const column_numbering *columns,
                                                       int32_t local)
{
    return local < columns->halo_below ? local : local - columns->own_count;
}

#endif
