/* Reading and checking a caller's entries, in any format and from any place on. */
#include "algorithms/matrix/entries.h"

#include "algorithms/caller/description.h"
#include "codelets/integers.h"
#include "codelets/vectorised.h"
#include "runtime/status.h"

#include <string.h>

/* The row and the column are in the caller's base. */
static coppice_status check_entry(const coppice_sparse *a, int64_t row, int64_t column)
{
    int base = a->index_base;
    if (row < base || row - base >= a->rows || column < base || column - base >= a->columns) {
        return FAIL(
            COPPICE_INVALID_ARGUMENT,
            "entry (%lld, %lld) is outside the %lld x %lld matrix, whose indices start at %d",
            (long long)row, (long long)column, (long long)a->rows, (long long)a->columns, base);
    }
    if ((a->storage == COPPICE_LOWER && row < column) ||
        (a->storage == COPPICE_UPPER && row > column)) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "entry (%lld, %lld) is not in the %s triangle",
                    (long long)row, (long long)column,
                    a->storage == COPPICE_LOWER ? "lower" : "upper");
    }
    return COPPICE_OK;
}

static const void *offsets_of(const entry_stream *entries)
{
    coppice_format format = entries->described->format;
    return format == COPPICE_CSR ? entries->rows : format == COPPICE_CSC ? entries->columns : NULL;
}

coppice_status open_entries(const coppice_sparse *described, int64_t first_source, arena *memory,
                            entry_stream *entries)
{
    const coppice_sparse *a = described;
    *entries = (entry_stream){a->entries, a->storage != COPPICE_GENERAL, .described = a,
                              .first_source = first_source};
    if (a->entries == 0) {
        return COPPICE_OK;
    }
    TRY(indices_on_host(a, a->row_index, a->format == COPPICE_CSR ? a->count + 1 : a->entries,
                        memory, &entries->rows));
    TRY(indices_on_host(a, a->column_index, a->format == COPPICE_CSC ? a->count + 1 : a->entries,
                        memory, &entries->columns));
    return offsets_of(entries) != NULL ? check_offsets(a, offsets_of(entries)) : COPPICE_OK;
}

/* The indices of those entries, counted from 0. Arrays of offsets have been checked. */
SHARED_RULE void read_indices(const entry_stream *entries, const void *indices, bool are_offsets,
                              int64_t first, int64_t count, int64_t *read)
{
    const coppice_sparse *a = entries->described;
    int bits = a->index_bits;
    int base = a->index_base;
    if (!are_offsets) {
        for (int64_t k = 0; k < count; k++) {
            /* It wraps, so that the lowest integer is out of range too. */
            read[k] = (int64_t)((uint64_t)integer_at(indices, bits, first + k) - (uint64_t)base);
        }
        return;
    }
    for (int64_t line = line_holding(a, indices, first), k = 0; k < count; line++) {
        int64_t end = smaller(integer_at(indices, bits, line + 1) - base - first, count);
        for (int64_t index = a->first + line; k < end; k++) {
            read[k] = index;
        }
    }
}

/* Returns whether all may be in the matrix. */
VECTORISED static bool read_batch(const entry_stream *entries, int64_t first, int64_t count,
                                  entry *restrict batch, int64_t *restrict rows,
                                  int64_t *restrict columns)
{
    const coppice_sparse a = *entries->described;
    read_indices(entries, entries->rows, a.format == COPPICE_CSR, first, count, rows);
    read_indices(entries, entries->columns, a.format == COPPICE_CSC, first, count, columns);
    int64_t lower = -(int64_t)(a.storage == COPPICE_LOWER);
    int64_t upper = -(int64_t)(a.storage == COPPICE_UPPER);
    int doubling = width_of_scalar(a.scalar) - 1;
    int64_t source = entries->first_source + first;
    /* Any fault sets the top bit. */
    uint64_t faults = 0;
    for (int64_t k = 0; k < count; k++) {
        uint64_t row = (uint64_t)rows[k];
        uint64_t column = (uint64_t)columns[k];
        faults |= row | column | ((uint64_t)a.rows - 1 - row) | ((uint64_t)a.columns - 1 - column) |
                  ((row - column) & (uint64_t)lower) | ((column - row) & (uint64_t)upper);
        batch[k] = (entry){(int32_t)(row << doubling), (int32_t)(column << doubling),
                           (source + k) << doubling};
    }
    return faults >> 63U == 0;
}

coppice_status read_entries(const entry_stream *entries, int64_t first, int64_t count, entry *batch)
{
    if (entries->listed != NULL) {
        memcpy(batch, entries->listed + first, (size_t)count * sizeof *batch);
        return COPPICE_OK;
    }
    int64_t rows[LONGEST_BATCH];
    int64_t columns[LONGEST_BATCH];
    bool is_sound = read_batch(entries, first, count, batch, rows, columns);
    uint64_t base = (uint64_t)entries->described->index_base;
    for (int64_t k = 0; k < count && !is_sound; k++) {
        TRY(check_entry(entries->described, (int64_t)((uint64_t)rows[k] + base),
                        (int64_t)((uint64_t)columns[k] + base)));
    }
    return COPPICE_OK;
}
