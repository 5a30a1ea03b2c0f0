#include "algorithms/matrix/entries.h"

#include "codelets/array/copy.h"
#include "codelets/integers.h"
#include "runtime/status.h"

#include <string.h>

coppice_status check_index_form(int bits, int base)
{
    if ((bits != 32 && bits != 64) || (unsigned)base > 1) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "index_bits is %d and index_base %d; they are 32 or 64, and 0 or 1", bits,
                    base);
    }
    return COPPICE_OK;
}

coppice_status read_description(const coppice_sparse *given, coppice_sparse *described)
{
    TRY(read_sized(described, sizeof *described, given, "coppice_sparse"));
    coppice_sparse *a = described;
    a->index_bits = a->index_bits == 0 ? 32 : a->index_bits;
    if ((unsigned)a->format > COPPICE_CSC || (unsigned)a->storage > COPPICE_EITHER_TRIANGLE ||
        (unsigned)a->memory > COPPICE_DEVICE || (unsigned)a->access > COPPICE_BORROW) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the format, storage, memory or access is unknown");
    }
    TRY(check_index_form(a->index_bits, a->index_base));
    if (a->rows < 0 || a->columns < 0 || a->entries < 0) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the matrix has a negative size");
    }
    if (a->rows >= INT32_MAX || a->columns >= INT32_MAX) {
        return FAIL(COPPICE_LIMIT_EXCEEDED,
                    "the matrix is %lld x %lld; rows and columns number under 2^31",
                    (long long)a->rows, (long long)a->columns);
    }
    if (a->storage != COPPICE_GENERAL && a->rows != a->columns) {
        return FAIL(COPPICE_NOT_SQUARE,
                    "a matrix of %lld x %lld is not square, so it cannot be symmetric",
                    (long long)a->rows, (long long)a->columns);
    }
    int64_t lines = a->format == COPPICE_CSC ? a->columns : a->rows;
    a->count = a->count == 0 ? lines - a->first : a->count;
    if (a->format != COPPICE_TRIPLETS &&
        (a->first < 0 || a->count < 0 || a->first > lines - a->count)) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "first and count, %lld and %lld, do not fit in %lld",
                    (long long)a->first, (long long)a->count, (long long)lines);
    }
    return COPPICE_OK;
}

coppice_status indices_on_host(const coppice_sparse *a, const void *indices, int64_t count,
                               arena *memory, const void **on_host)
{
    TRY(accept_caller_array(indices, a->memory, a->stream));
    *on_host = indices;
    if (a->memory == COPPICE_HOST) {
        return COPPICE_OK;
    }
    void *copy = arena_allocate(memory, count, (size_t)a->index_bits / 8);
    *on_host = copy;
    return copy == NULL ? COPPICE_OUT_OF_MEMORY
                        : copy_now(copy, indices, a->memory, count * (a->index_bits / 8));
}

coppice_status check_offsets(const coppice_sparse *a, const void *offsets)
{
    int64_t previous = a->index_base;
    for (int64_t i = 0; i <= a->count; i++) {
        int64_t offset = integer_at(offsets, a->index_bits, i);
        if (offset < previous || (i == 0 && offset != previous) ||
            (i == a->count && offset - a->index_base != a->entries)) {
            return FAIL(
                COPPICE_INVALID_ARGUMENT,
                "offset %lld is %lld; the offsets must rise from %d to %lld, for %lld entries",
                (long long)i, (long long)offset, a->index_base,
                (long long)(a->entries + a->index_base), (long long)a->entries);
        }
        previous = offset;
    }
    return COPPICE_OK;
}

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

/* Of CSR or CSC: the row or column, counted from the caller's first, that has entry e. */
static int64_t line_holding(const coppice_sparse *a, const void *offsets, int64_t e)
{
    int64_t low = 0;
    for (int64_t high = a->count; high - low > 1;) {
        int64_t middle = low + (high - low) / 2;
        *(integer_at(offsets, a->index_bits, middle) - a->index_base > e ? &high : &low) = middle;
    }
    return low;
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
    int64_t line = offsets != NULL ? line_holding(&a, offsets, first) : 0;
    for (int64_t e = first; e < first + count; e++) {
        while (offsets != NULL && integer_at(offsets, a.index_bits, line + 1) - a.index_base <= e) {
            line++;
        }
        int64_t named = a.first + line + a.index_base;
        int64_t row = a.format == COPPICE_CSR ? named : integer_at(from.rows, a.index_bits, e);
        int64_t column =
            a.format == COPPICE_CSC ? named : integer_at(from.columns, a.index_bits, e);
        TRY(check_entry(&a, row, column));
        *batch++ = (entry){(int32_t)(row - a.index_base), (int32_t)(column - a.index_base),
                           from.first_source + e};
    }
    return COPPICE_OK;
}
