/* Reading and checking a caller's entries, in any format and from any place on. */
#include "algorithms/matrix/entries.h"

#include "algorithms/caller/description.h"
#include "codelets/integers.h"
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

coppice_status read_entries(const entry_stream *entries, int64_t first, int64_t count, entry *batch)
{
    if (entries->listed != NULL) {
        memcpy(batch, entries->listed + first, (size_t)count * sizeof *batch);
        return COPPICE_OK;
    }
    const entry_stream from = *entries;
    const coppice_sparse a = *entries->described;
    const void *offsets = offsets_of(entries);
    int width = width_of_scalar(a.scalar);
    int64_t line = offsets != NULL ? line_holding(&a, offsets, first) : 0;
    for (int64_t e = first; e < first + count; e++) {
        /* Lines may be empty. */
        while (offsets != NULL && integer_at(offsets, a.index_bits, line + 1) - a.index_base <= e) {
            line++;
        }
        int64_t named = a.first + line + a.index_base;
        int64_t row = a.format == COPPICE_CSR ? named : integer_at(from.rows, a.index_bits, e);
        int64_t column =
            a.format == COPPICE_CSC ? named : integer_at(from.columns, a.index_bits, e);
        TRY(check_entry(&a, row, column));
        *batch++ =
            (entry){width * (int32_t)(row - a.index_base), width * (int32_t)(column - a.index_base),
                    width * (from.first_source + e)};
    }
    return COPPICE_OK;
}
